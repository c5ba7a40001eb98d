import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { type Checkout, PATIENT } from './git.ts';
import { withCheckoutHooks } from './hooks.ts';

/** Where git-crypt looks for them, in the git directory that each working tree has to itself. */
const KEYS = 'git-crypt/keys';

/** `git worktree add`. An unlocked git-crypt is unlocked there too. */
export async function addTree(source: Checkout, path: string, branch: string): Promise<void> {
  const add = (...more: string[]) =>
    source.with(PATIENT).read('worktree', 'add', '--quiet', ...more, '--', path, branch);
  const keys = await source.gitPath(KEYS);
  if (!existsSync(keys)) return void (await add());
  await add('--no-checkout');
  const tree = await withCheckoutHooks(source.at(path), source.path);
  // Not a link, through which `git-crypt lock` in the tree would delete the person's keys.
  await cp(keys, await tree.gitPath(KEYS), { recursive: true, dereference: true });
  await tree.with(PATIENT).read('checkout', '--quiet', '--force', '--no-recurse-submodules');
}
