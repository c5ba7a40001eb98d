/** Brings a tree to a commit, as if it had been made and set up for just that commit. */
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import type { Checkout } from '../../../git/git.ts';
import type { Environment } from '../../../system/environment.ts';
import type { Services } from '../../runtime/live-session.ts';
import { prepareTree } from '../../worktrees/prepare-tree.ts';
import { keyOf, readTree, removeTree, writeTree } from '../../worktrees/trial-trees.ts';
import { listMade, removeLeftovers, type Tracked, trackedOf } from './leftovers.ts';
import { checkOut, renewRepository, type TreePlace } from './own-repository.ts';
import { digestInputs, entriesOf, isSubmodule } from './setup-inputs.ts';

const MadeFile = z.array(z.tuple([z.string(), z.string()]));

interface Wanted {
  home: string;
  source: Checkout;
  repository: string;
  target: string;
  commit: string;
  setupInputs: string[];
  environment: Environment;
  signal: AbortSignal;
  /** Runs the set-up command. */
  run(command: string, cwd: string, environment: Environment, limitMs: number): Promise<number | null>;
}

/** Only from within the queue of `keyOf(home)`. Whatever is in doubt is made anew, so a kill or a deletion costs only time. */
export async function readyTree(services: Services, wanted: Wanted): Promise<TreePlace> {
  const { home, source, repository, target, commit, environment, signal } = wanted;
  // A supervisor that was killed may have left its check running.
  await services.processes.end(keyOf(home));
  const [common, entries] = await Promise.all([
    source.read('rev-parse', '--path-format=absolute', '--git-common-dir'),
    entriesOf(source, commit),
  ]);
  const { setup, copy = [] } = services.catalog.worktreesOf(source.path, environment);
  const inputs = await digestInputs(source, entries, { setup, copy, patterns: wanted.setupInputs });
  const tracked = trackedOf(entries.filter((entry) => !isSubmodule(entry)).map(({ path }) => path));
  const placeAt = (tree: string) => ({ source, common, tree, index: join(dirname(tree), '.index') });
  const record = { repository, target, source: source.path, usedAt: services.clock.now() };

  const known = readTree(home);
  if (known?.inputs === inputs && (await reuse(placeAt(known.path), tracked, commit).catch(() => false))) {
    await writeTree(home, { ...known, ...record });
    return placeAt(known.path);
  }
  signal.throwIfAborted();
  await removeTree(services, home, environment);
  // A new place each time, as the git of a killed supervisor may still write to the last one.
  const path = join(home, services.newId().slice(-8), basename(repository));
  const place = placeAt(path);
  await writeTree(home, { ...record, path, inputs: null });
  await mkdir(path, { recursive: true });
  await checkOut(place, commit);
  await renewRepository(place, commit);
  await prepareTree(services, {
    path,
    source: source.path,
    environment,
    signal,
    run: (command, variables, limitMs) => wanted.run(command, path, variables, limitMs),
  });
  // The set-up may have rewritten a lock file.
  await checkOut(place, commit);
  await writeFile(madeFileOf(place), JSON.stringify([...(await listMade(path, tracked))]));
  await writeTree(home, { ...record, path, inputs });
  return place;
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
