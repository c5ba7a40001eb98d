/** Checkpoints of directories, and restores from them. All paths in and out are relative to the directory. */
import { join } from 'node:path';
import { repositoryOf } from '../git/layout.ts';
import type { ChangedFile } from '../model/past-turn.ts';
import { Problem } from '../model/problem.ts';
import type { DiffFile } from '../model/work.ts';
import type { Environment } from '../system/environment.ts';
import { statsOf } from '../system/files.ts';
import { realPath } from '../system/real-path.ts';
import { applyPlan } from './apply.ts';
import { compare, countLines, describeChange, diffBetween, type Opened } from './compare.ts';
import { discardStep, type Replacement, replacementStep } from './discard.ts';
import { flush, hashOf, look, makePrivateFolder } from './disk.ts';
import { describeGaps, type Gap } from './gaps.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { KeptIndex } from './kept-index.ts';
import { manifestPath, omissionOf, sorted } from './manifest.ts';
import type { Applied, Checkpoint, Pair, RestorePlan } from './model.ts';
import { onDisk, toPath } from './names.ts';
import { planRestore, type Step, stepOf } from './plan.ts';
import { Records, sessionOf } from './records.ts';
import type { Store } from './store.ts';
import { Stores } from './stores.ts';
import { missing, type Take, Taker } from './taker.ts';

/** There must be only one for a folder at a time. */
export class Checkpoints {
  private readonly records: Records;
  private readonly stores: Stores;
  private readonly taker: Taker;

  /** `reserved` are Reeve's other folders, which are never covered. */
  constructor(
    folder: string,
    private readonly environment: Environment,
    reserved: string[] = [],
  ) {
    this.records = new Records(join(folder, 'sessions'));
    this.stores = new Stores(folder, environment, this.records);
    this.taker = new Taker(this.stores, this.records, environment, [folder, ...reserved]);
  }

  /** Throws a `Problem` that says why there is none, such as `TooLarge`. */
  async take(take: Take): Promise<Checkpoint> {
    // A session keeps to one store, so that its checkpoints can be compared even after a `git init`.
    const [first] = await this.records.idsOf(take.session);
    const earlier = first ? await this.records.find(first) : null;
    // Only a directory that has had files can have lost them.
    if (!earlier && !statsOf(take.directory)) throw missing(take.directory);
    return this.taker.takeInto(earlier?.store ?? hashOf(repositoryOf(take.directory)), take);
  }

  /** Null once it has been dropped. */
  find(id: string): Promise<Checkpoint | null> {
    return this.records.find(id);
  }

  /** What any of them leaves out, and a sentence for each kind of that. */
  gaps(ids: string[]): Promise<{ gaps: Gap[]; notes: string[] }> {
    return this.stores.using(ids, async (_, open) => {
      const all = await Promise.all(ids.map(open));
      const omitted = new Map(all.flatMap(({ manifest }) => [...manifest.omitted]));
      const gaps = sorted(omitted).map(([name, reason]) => ({ path: toPath(name), reason }));
      return { gaps, notes: describeGaps(gaps, Math.min(...all.map(({ maxFileBytes }) => maxFileBytes))) };
    });
  }

  /** A moved file is one deleted and one added. */
  changes({ before, after }: Pair): Promise<ChangedFile[]> {
    return this.stores.using([before, after], async (store, open) => {
      const [one, other] = [await open(before), await open(after)];
      const { changes } = await compare(store, one, other);
      if (changes.length === 0) return [];
      const counts = await countLines(store, one.tree, other.tree);
      return changes.map((change) => describeChange(change, counts));
    });
  }

  diff({ before, after }: Pair, withLines = true): Promise<DiffFile[]> {
    return this.stores.using([before, after], async (store, open) =>
      diffBetween(store, await open(before), await open(after), withLines),
    );
  }

  /** Takes back the `pairs`, newest first. A restore is undone by the pair of checkpoints around it. */
  plan(
    pairs: (Pair & { except?: string[] })[],
    present: string,
    only?: (path: string) => boolean,
  ): Promise<RestorePlan> {
    return this.stores.using(
      [present, ...pairs.flatMap(({ before, after }) => [before, after])],
      async (store, open) => {
        const now = await open(present);
        const steps = [];
        for (const { before, after, except = [] } of pairs) {
          const step = await stepOf(store, await open(before), await open(after));
          checkSameDirectory(step, now);
          const left = new Set(except);
          steps.push({ ...step, changes: step.changes.filter(({ name }) => !left.has(toPath(name))) });
        }
        const isPart = pairs.some(({ except }) => except?.length);
        return this.planSteps(store, now, steps, only ?? (isPart ? () => true : undefined));
      },
    );
  }

  /** Takes back a file of the pair's `diff`, a moved one at both ends, or one hunk of it, given by its `@@` line. */
  planDiscard({ before, after }: Pair, present: string, path: string, hunk?: string): Promise<RestorePlan> {
    return this.stores.using([present, before, after], async (store, open) => {
      const step = await discardStep(store, await open(before), await open(after), path, hunk);
      const now = await open(present);
      checkSameDirectory(step, now);
      return this.planSteps(store, now, [step], () => true);
    });
  }

  /** Gives files content that comes from elsewhere, such as a commit. */
  planContents(present: string, files: Replacement[]): Promise<RestorePlan> {
    return this.stores.using([present], async (store, open) => {
      const now = await open(present);
      return this.planSteps(store, now, [await replacementStep(store, now, files)], () => true);
    });
  }

  /** Applies every file of the plan, in conflict or not, but for the paths to `keep`. After a kill, call it again. */
  async apply(plan: RestorePlan, keep: string[] = []): Promise<Applied> {
    const present = await this.records.get(plan.present);
    const { directory } = present;
    const kept = new Set(keep);
    const files = plan.files.filter(({ path }) => !kept.has(path));
    const store = this.stores.named(present.store);
    return this.stores.inDirectory(directory, store, async () => {
      if (realPath(directory) !== directory) throw missing(directory);
      // Git has done so for the content. Without these, a loss of power could leave no way back to it.
      await flush([...(await this.records.filesOf(present)), manifestPath(store, present.manifest)]);
      if (files.some(({ to }) => to)) await makePrivateFolder(directory);
      const applied = await applyPlan(store, present, { ...plan, files });
      const restored = new Set(applied.restored);
      const written = files.filter(({ path, to }) => to && restored.has(path)).map(({ name }) => name);
      const rules = new IgnoreRules(directory, store, this.environment);
      // The files are in place, whether or not git can still be asked.
      const ignored = await rules.matching(written).catch(() => []);
      await new KeptIndex(store, directory).coverRestored([...ignored]);
      return applied;
    });
  }

  /** Makes what is covered in a directory, such as a fresh worktree, the same as in the checkpoint. */
  async writeInto(id: string, directory: string): Promise<Applied> {
    const { store, maxFileBytes } = await this.records.get(id);
    const session = sessionOf(id);
    const present = (await this.taker.takeInto(store, { session, directory, limits: { maxFileBytes } })).id;
    try {
      const plan = await this.stores.using([id, present], async (store, open) => {
        const now = await open(present);
        return this.planSteps(store, now, [await stepOf(store, await open(id), now)]);
      });
      return await this.apply(plan);
    } finally {
      await this.drop(session, [present]);
    }
  }

  /** Those that have checkpoints. */
  sessions(): Promise<string[]> {
    return this.records.sessions();
  }

  /** All of a session's, or these. `collect` frees their room. */
  drop(session: string, ids?: string[]): Promise<void> {
    return ids ? this.records.drop(session, (id) => ids.includes(id)) : this.records.dropSession(session);
  }

  /** Drops all of a session's but these. */
  keepOnly(session: string, ids: string[]): Promise<void> {
    return this.records.drop(session, (id) => !ids.includes(id));
  }

  /** Frees the room of what has been dropped, and returns how many bytes that was. It can take seconds. */
  collect(): Promise<number> {
    return this.stores.collect();
  }

  /** The bytes that all checkpoints take on disk. */
  size(): Promise<number> {
    return this.stores.size();
  }

  private async planSteps(
    store: Store,
    present: Opened,
    steps: Step[],
    only?: (path: string) => boolean,
  ): Promise<RestorePlan> {
    const { plan, tree } = await planRestore(store, present, steps, only);
    const record = await this.records.get(present.id);
    await this.records.pin(record, tree);
    const isMissing = (name: string) =>
      omissionOf(present.manifest, name) && look(onDisk(present.directory, name)) === null;
    const absent = plan.files.map(({ name }) => name).filter(isMissing);
    if (absent.length > 0)
      await this.records.save({ ...record, absent: [...(record.absent ?? []), ...absent] });
    return plan;
  }
}

/** A link may have taken a directory's place. What it leads to would all pass for added, and be deleted. */
function checkSameDirectory({ before, after }: Step, { directory }: Opened): void {
  const other = [before, after].find((checkpoint) => checkpoint.directory !== directory);
  if (other)
    throw new Problem(
      'conflict',
      `The session's directory is ${directory} now, and was ${other.directory} then, so nothing was changed. \`reeve fork --at N --worktree\` gives the files of a turn a new place.`,
    );
}
