/**
 * A relative `core.hooksPath` names another folder in each working tree. A session's worktree may lack it, or hold
 * what the agent has written there, and hooks run with the person's rights.
 */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Checkout } from './git.ts';
import { gitDirectoriesOf, repositoryOf } from './layout.ts';

/** The tree, running the hooks of the person's checkout. `source` is the root of the one that it was made from. */
export async function withCheckoutHooks(tree: Checkout, source: string): Promise<Checkout> {
  const named = await tree.find('config', '--type=path', '--get', 'core.hooksPath');
  if (!named) return tree;
  // The main checkout goes first, as the source may be another session's worktree.
  const main = repositoryOf(tree.path);
  const isThere = gitDirectoriesOf(main)?.root === main && existsSync(resolve(main, named));
  return tree.with({ hooks: resolve(isThere ? main : source, named) });
}
