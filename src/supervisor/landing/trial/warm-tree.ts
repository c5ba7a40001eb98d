/** Brings a tree to a commit, as if it had been made and set up for just that commit. */
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import type { Checkout } from '../../../git/git.ts';
import type { Environment } from '../../../system/environment.ts';
import { readJson } from '../../../system/files.ts';
import type { Launch } from '../../../system/processes.ts';
import type { Services } from '../../runtime/live-session.ts';
import { shellLaunch } from '../../runtime/run-command.ts';
import { prepareTree } from '../../worktrees/prepare-tree.ts';
import { keyOf, readTree, removeTree, writeTree } from '../../worktrees/trial-trees.ts';
import { listMade, removeLeftovers, type Tracked, trackedOf } from './leftovers.ts';
import { checkOut, renewRepository, type TreePlace } from './own-repository.ts';
import { digestInputs, type Entry, entriesOf, isSubmodule } from './setup-inputs.ts';
import { Reads, watchReads } from './setup-reads.ts';

const MadeFile = z.array(z.tuple([z.string(), z.string()]));

interface Wanted {
  home: string;
  source: Checkout;
  repository: string;
  target: string;
  commit: string;
  /** Whether the work is that of a confined agent. */
  hadSandbox: boolean;
  setupInputs: string[] | undefined;
  environment: Environment;
  signal: AbortSignal;
  /** Runs the set-up command. */
  run(command: string, launch: Launch, limitMs: number, isConfined: boolean): Promise<number | null>;
}

interface Plan {
  /** What the set-up runs on. */
  commit: string;
  entries: Entry[];
  isConfined: boolean;
  /** A tree that was set up from the same can be used again. */
  inputs: string;
}

/**
 * A set-up has the person's rights, so it never runs on a confined agent's work. It runs on what the target has of
 * that, which is as good as a warm tree, or else in the sandbox.
 */
async function planSetUp(
  { catalog }: Services,
  wanted: Wanted,
  entries: Entry[],
  reads: Reads,
): Promise<Plan> {
  const { source, commit, target, environment } = wanted;
  const { setup, copy = [], sandbox } = catalog.worktreesOf(source.path, environment);
  const { setupInputs } = wanted;
  const by = { setup, copy, patterns: setupInputs ?? [], reads: setup && !setupInputs ? reads : [] };
  const inputs = await digestInputs(source, entries, by);
  if (!setup || !sandbox || !wanted.hadSandbox) return { commit, entries, isConfined: false, inputs };
  const base = await source.read('merge-base', `refs/heads/${target}`, commit);
  const ofBase = await entriesOf(source, base);
  return (await digestInputs(source, ofBase, by)) === inputs
    ? { commit: base, entries: ofBase, isConfined: false, inputs }
    : { commit, entries, isConfined: true, inputs: `${inputs} confined` };
}

function trackedIn(entries: Entry[]): Tracked {
  return trackedOf(entries.filter((entry) => !isSubmodule(entry)).map(({ path }) => path));
}

/** Only from within the queue of `keyOf(home)`. Whatever is in doubt is made anew, so a kill or a deletion costs only time. */
export async function readyTree(services: Services, wanted: Wanted): Promise<TreePlace> {
  const { home, source, repository, target, commit, hadSandbox, environment, signal } = wanted;
  // A supervisor that was killed may have left its check running.
  await services.processes.end(keyOf(home));
  const [common, gitDirectory, entries] = await Promise.all([
    source.read('rev-parse', '--path-format=absolute', '--git-common-dir'),
    source.read('rev-parse', '--absolute-git-dir'),
    entriesOf(source, commit),
  ]);
  const known = readTree(home);
  const reads = (known && readJson(readsFileOf(known.path), Reads)) ?? [];
  const tracked = trackedIn(entries);
  const placeAt = (tree: string) => ({
    source,
    common,
    gitDirectory,
    tree,
    index: join(dirname(tree), '.index'),
  });
  const record = { repository, target, source: source.path, hadSandbox, usedAt: services.clock.now() };

  const plan = await planSetUp(services, wanted, entries, reads);
  if (
    known?.inputs === plan.inputs &&
    (await reuse(placeAt(known.path), tracked, commit).catch(() => false))
  ) {
    await writeTree(home, { ...known, ...record });
    return placeAt(known.path);
  }

  async function make(plan: Plan): Promise<TreePlace> {
    signal.throwIfAborted();
    await removeTree(services, home, environment);
    // A new place each time, as the git of a killed supervisor may still write to the last one.
    const path = join(home, services.newId().slice(-8), basename(repository));
    const place = placeAt(path);
    await writeTree(home, { ...record, path, inputs: null });
    const read = await setUp(services, wanted, place, plan);
    const informed = await planSetUp(services, wanted, entries, read);
    // It ran on the target's files, and has turned out to read some that the work changes.
    if (plan.commit !== commit && informed.commit === commit) return make(informed);
    if (plan.commit !== commit) {
      await checkOut(place, commit);
      await renewRepository(place, commit);
    }
    await writeFile(readsFileOf(path), JSON.stringify(read));
    // What a confined set-up made of the work is never taken for the target's.
    const inputs = informed.isConfined === plan.isConfined ? informed.inputs : null;
    await writeTree(home, { ...record, path, inputs });
    return place;
  }
  return make(plan);
}

async function setUp(services: Services, wanted: Wanted, place: TreePlace, plan: Plan): Promise<Reads> {
  const { source, environment, signal } = wanted;
  const path = place.tree;
  const tracked = trackedIn(plan.entries);
  await mkdir(path, { recursive: true });
  await checkOut(place, plan.commit);
  await renewRepository(place, plan.commit);
  let reads: Reads = [];
  await prepareTree(services, {
    path,
    source: source.path,
    environment,
    signal,
    async run(command, variables, limitMs) {
      const readAmong = await watchReads(path);
      const exitCode = await wanted.run(
        command,
        shellLaunch(command, path, variables),
        limitMs,
        plan.isConfined,
      );
      reads = readAmong([...tracked.files]);
      return exitCode;
    },
  });
  // The set-up may have rewritten a lock file.
  await checkOut(place, plan.commit);
  await writeFile(madeFileOf(place), JSON.stringify([...(await listMade(path, tracked))]));
  return reads;
}

/** Fails too while the index is locked, as it is after a kill in the midst of a checkout. */
async function reuse(place: TreePlace, tracked: Tracked, commit: string): Promise<boolean> {
  const made = new Map(MadeFile.parse(JSON.parse(await readFile(madeFileOf(place), 'utf8'))));
  if (!existsSync(place.index) || !(await removeLeftovers(place.tree, tracked, made))) return false;
  await checkOut(place, commit);
  await renewRepository(place, commit);
  return true;
}

function madeFileOf({ tree }: TreePlace): string {
  return join(dirname(tree), '.made.json');
}

function readsFileOf(tree: string): string {
  return join(dirname(tree), '.reads.json');
}
