/** Where the trees for checks are kept: a folder for each repository and target, with a record of its own. */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { deleteFolder } from '../../git/forget-worktree.ts';
import { DAY } from '../../model/time-units.ts';
import { CheckTree } from '../../model/work.ts';
import type { Environment } from '../../system/environment.ts';
import { namesIn, readJson } from '../../system/files.ts';
import { realPath } from '../../system/real-path.ts';
import type { Services } from '../runtime/live-session.ts';
import { trialPort } from './ports.ts';
import { tearDown } from './tear-down.ts';

const UNUSED_TREE_MS = 14 * DAY;
const RECORD = 'tree.json';

const TrialTree = CheckTree.extend({
  /** The root of the checkout that it was set up from. */
  source: z.string(),
  /** A digest of what the set-up depends on. Null until that has succeeded. */
  inputs: z.string().nullable(),
  /** Of the work that was last tried in it. */
  hadSandbox: z.boolean().optional(),
});
export type TrialTree = z.infer<typeof TrialTree>;

type Places = Pick<Services, 'catalog' | 'worktrees'>;

function parentsOf({ catalog, worktrees }: Places, environment: Environment): string[] {
  const parents = [catalog.worktreesOf('', environment).directory ?? worktrees, worktrees];
  return [...new Set(parents.map((parent) => join(realPath(parent) ?? parent, '.landing')))];
}

export function homeOf(places: Places, repository: string, target: string, environment: Environment): string {
  // Another home of Reeve's may have its worktrees in the same directory.
  const hash = createHash('sha256').update([places.worktrees, repository, target].join('\0'));
  return join(parentsOf(places, environment)[0] ?? '', hash.digest('hex').slice(0, 12));
}

/** Of the queue for a tree's folder, and of the process that runs there. */
export function keyOf(home: string): string {
  return `landing-${basename(home)}`;
}

/** A tree that names a place outside its own folder has been moved or meddled with, and counts as none. */
export function readTree(home: string): TrialTree | undefined {
  const tree = readJson(join(home, RECORD), TrialTree);
  return tree && dirname(dirname(tree.path)) === home ? tree : undefined;
}

export async function writeTree(home: string, tree: TrialTree): Promise<void> {
  await mkdir(home, { recursive: true });
  await writeFile(join(home, `${RECORD}.new`), JSON.stringify(tree));
  await rename(join(home, `${RECORD}.new`), join(home, RECORD));
}

export function environmentIn(home: string, environment: Environment): Environment {
  return { ...environment, REEVE_PORT: String(trialPort(home)) };
}

/** Only from within the queue of `keyOf(home)`. The record goes last, so that what a kill leaves is still found. */
export async function removeTree(services: Services, home: string, environment: Environment): Promise<void> {
  const tree = readTree(home);
  await services.processes.end(keyOf(home));
  if (tree) {
    await writeTree(home, { ...tree, inputs: null });
    const leaving = { worktree: tree, sessions: [], environment: environmentIn(home, environment) };
    const failure = await tearDown(services, leaving);
    if (failure) services.log(`the tree for checks in ${tree.path}: ${failure}`);
  }
  for (const name of namesIn(home)) if (name !== RECORD) await deleteFolder(join(home, name));
  await deleteFolder(home);
}

/** Those of this home of Reeve's. */
function trialTrees(places: Places, environment: Environment): (TrialTree & { home: string })[] {
  const homes = parentsOf(places, environment).flatMap((parent) =>
    namesIn(parent).map((name) => join(parent, name)),
  );
  return homes.flatMap((home) => {
    const tree = readTree(home);
    const isOwn =
      tree && basename(home) === basename(homeOf(places, tree.repository, tree.target, environment));
    return isOwn ? { ...tree, home } : [];
  });
}

export function listTrialTrees(places: Places, environment: Environment): CheckTree[] {
  return trialTrees(places, environment).map((tree) => CheckTree.parse(tree));
}

/** Removes those that have not been used for so long, or whose repository is gone. They hold nobody's work. */
export async function sweepTrialTrees(
  services: Services,
  environment: Environment,
  { unusedMs = UNUSED_TREE_MS, dryRun = false } = {},
): Promise<CheckTree[]> {
  const { clock, queues } = services;
  const removed: CheckTree[] = [];
  for (const { home } of trialTrees(services, environment)) {
    // Read only now, as a landing may have used it while the others were removed.
    const tree = readTree(home);
    if (!tree || queues.isBusy(keyOf(home))) continue;
    if (clock.now() - tree.usedAt < unusedMs && existsSync(tree.repository)) continue;
    if (!dryRun) await queues.run(keyOf(home), () => removeTree(services, home, environment));
    removed.push(CheckTree.parse(tree));
  }
  return removed;
}
