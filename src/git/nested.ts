import type { Checkout } from './git.ts';

const NEW_LINK = /^:(?!160000)\d+ 160000 /;

/** Folders that `tree` has gained as a bare pointer to a commit, with no submodule that says where to get that. */
export async function undeclaredRepositories(root: Checkout, base: string, tree: string): Promise<string[]> {
  const fields = await root.list('diff-tree', '-r', '--raw', '-z', '--ignore-submodules=none', base, tree);
  const linked = fields.filter((_, index) => index % 2 === 1 && NEW_LINK.test(fields[index - 1] ?? ''));
  if (linked.length === 0) return [];
  const paths = ['--get-regexp', '^submodule\\..*\\.path$'];
  const entries = (await root.find('config', '-z', '--blob', `${tree}:.gitmodules`, ...paths)) ?? '';
  const declared = entries.split('\0').map((entry) => entry.slice(entry.indexOf('\n') + 1));
  return linked.filter((path) => !declared.includes(path));
}
