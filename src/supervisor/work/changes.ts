import { existsSync } from 'node:fs';
import { diffOf } from '../../git/diff.ts';
import { Checkout } from '../../git/git.ts';
import { repositoryAt } from '../../git/repository.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import type { Work } from '../../model/work.ts';
import type { Environment } from '../../system/environment.ts';
import { pathsOf } from '../grants/policy/guarded-paths.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { type DiffRange, diffRangeOf } from './diff-range.ts';

/** Keeps count of what each session has changed, with one git at a time so that many sessions cannot swamp the machine. */
export class Tally {
  private counting = Promise.resolve();
  private readonly due = new Set<LiveSession>();
  private readonly landings = new Map<string | undefined, Promise<unknown>>();

  constructor(private readonly sessions: () => Session[]) {}

  async scope(live: LiveSession, environment: Environment): Promise<DiffRange> {
    const { cwd, worktree } = live.record.session;
    if (!existsSync(worktree?.path ?? cwd)) {
      const rest = worktree
        ? `What it committed is on the branch ${worktree.branch}, and can still be merged.`
        : 'Restore it.';
      throw new Problem('not-found', `${worktree?.path ?? cwd} is gone. ${rest}`);
    }
    const work = await this.begin(live, environment);
    const { session } = live.record;
    if (work) return diffRangeOf(session, work, this.sessions(), environment);
    throw new Problem('failed', `${session.cwd} is not in a git repository. Run \`git init\` there.`);
  }

  /** Resolves when the session's counts are current. */
  refresh(live: LiveSession): Promise<void> {
    if (this.due.has(live)) return this.counting;
    this.due.add(live);
    this.counting = this.counting.then(() => {
      this.due.delete(live);
      // Where git fails, the last counts stay. Opening the diff says why.
      return this.count(live).catch(() => {});
    });
    return this.counting;
  }

  /** Runs what commits or merges after all else that does so in the repository, and counts again. */
  async alone<T>(live: LiveSession, act: () => Promise<T>): Promise<T> {
    const repository = (await this.begin(live))?.repository;
    const result = (this.landings.get(repository) ?? Promise.resolve())
      .then(act)
      .finally(() => this.refresh(live));
    this.landings.set(
      repository,
      result.catch(() => {}),
    );
    return result;
  }

  /** Notes where the session's work starts from, the first time that its directory is found in a repository. */
  async begin(live: LiveSession, environment = live.environment()): Promise<Work | undefined> {
    const { work, cwd } = live.record.session;
    const found = work ? null : await repositoryAt(new Checkout(cwd, environment));
    const fresh = found && { ...found, edited: [], files: [], added: 0, removed: 0 };
    if (fresh) live.applyInTurn((step) => step.update({ work: step.session.work ?? fresh }));
    return live.record.session.work;
  }

  private async count(live: LiveSession): Promise<void> {
    const scope = await this.scope(live, live.environment());
    const files = await diffOf(scope.root, scope, false);
    const counts = {
      files: pathsOf(files).slice(0, LIMITS.listedFiles),
      added: files.reduce((sum, { added }) => sum + added, 0),
      removed: files.reduce((sum, { removed }) => sum + removed, 0),
    };
    live.applyInTurn((step) =>
      step.update({ work: step.session.work && { ...step.session.work, ...counts } }),
    );
  }
}
