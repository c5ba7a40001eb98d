/** git's lock files, which the person's own git may hold at any moment. */
import { existsSync, rmSync, statSync } from 'node:fs';
import { Problem } from '../model/problem.ts';
import { sleep, systemClock } from '../system/clock.ts';
import { findPrograms } from '../system/process-table.ts';
import { isAtOrInside } from '../system/real-path.ts';
import { type Checkout, PATIENT } from './git.ts';
import { gitDirectoriesOf, layoutOf } from './layout.ts';

const LOCK_WAIT_MS = 5000;
/** While a git runs that may be its holder, such as a commit in a slow hook. */
const LIVE_WAIT_MS = 30_000;
const POLL_MS = 25;
/** An editor takes the same locks without running git, but not for this long. */
const ABANDONED_MS = 1000;
/** These can run for hours, under an editor or a pager, and lock nothing. */
const READERS = ['cat-file', 'log', 'show', 'fsmonitor--daemon', 'credential-cache--daemon'];

/** Another git holds a lock. Nothing was changed, and a later try may succeed. */
export class Locked extends Problem {
  constructor(lock: string) {
    super(
      'conflict',
      `Another git holds ${lock}. Try again when it has ended. If none is running, delete that file.`,
    );
  }
}

/** Tries until `attempt` gets the lock, which it says by returning true. */
export async function whenFree(root: Checkout, lock: string, attempt: () => Promise<boolean>): Promise<void> {
  const start = systemClock.now();
  while (existsSync(lock) || !(await attempt())) {
    const waited = systemClock.now() - start;
    const isLate = waited > LOCK_WAIT_MS;
    if (waited > LIVE_WAIT_MS || (isLate && !hasLiveGit(root.path) && existsSync(lock)))
      throw new Locked(lock);
    await sleep(systemClock, isLate ? POLL_MS * 10 : POLL_MS);
  }
}

/** Whether a git that still runs may hold the index, as `git commit --all` does for as long as its editor is open. */
export async function isIndexInUse(root: Checkout): Promise<boolean> {
  return existsSync(root.path) && existsSync(`${await root.gitPath('index')}.lock`) && hasLiveGit(root.path);
}

/** Runs a command that writes the index, on these paths, once no other git does. */
export async function writeIndex(root: Checkout, args: string[], paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const git = root.with({ ...PATIENT, input: paths.join('\0'), skipsHooks: true });
  await whenFree(root, `${await root.gitPath('index')}.lock`, () =>
    git.read('--literal-pathspecs', ...args, '--pathspec-from-file=-', '--pathspec-file-nul').then(
      () => true,
      (error) => (String(error).includes('index.lock') ? false : Promise.reject(error)),
    ),
  );
}

/** Gives the paths, in the index, the content that they have in `tree`. */
export function stage(root: Checkout, tree: string, paths: string[]): Promise<void> {
  return writeIndex(root, ['reset', '--quiet', tree], paths);
}

/**
 * Removes the locks, named as for `--git-path`, that a killed git has left since `since`. git does not say whose a
 * lock is, so while any git runs in the repository it stays, and this throws.
 */
export async function clearAbandoned(root: Checkout, names: string[], since: number): Promise<void> {
  for (const name of names) {
    const lock = `${await root.gitPath(name)}.lock`;
    const madeAt = () => statSync(lock, { throwIfNoEntry: false })?.ctimeMs;
    const deadline = systemClock.now() + LOCK_WAIT_MS;
    const first = madeAt();
    if (first === undefined || first < since) continue;
    while (madeAt() === first) {
      if (systemClock.now() - first > ABANDONED_MS && !hasLiveGit(root.path) && madeAt() === first)
        rmSync(lock, { force: true });
      else if (systemClock.now() > deadline) throw new Locked(lock);
      else await sleep(systemClock, POLL_MS * 4);
    }
  }
}

function hasLiveGit(path: string): boolean {
  const places = [...(layoutOf(path)?.roots ?? []), gitDirectoriesOf(path)?.common ?? path];
  return findPrograms(/^git(-|$)/)
    .filter(({ args }) => !READERS.includes(commandIn(args) ?? ''))
    .some(({ cwd, args }) =>
      places.some((place) => !cwd || isAtOrInside(cwd, place) || args.some((arg) => arg.includes(place))),
    );
}

function commandIn(args: string[]): string | undefined {
  return args.find((arg, index) => !arg.startsWith('-') && !/^-[cC]$/.test(args[index - 1] ?? ''));
}
