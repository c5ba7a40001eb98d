import type { Checkout } from './git.ts';

/** The folder from which git takes this working tree's hooks. A relative `core.hooksPath` is another in each. */
export function hooksFolderOf(root: Checkout): Promise<string> {
  return root.at(root.path).gitPath('hooks');
}
