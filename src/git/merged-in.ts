/** Others' work that was merged, landed or pulled into a checkout, and so is no work of a session in it. */
import type { Checkout } from './git.ts';
import { withLook } from './look.ts';
import { tryMerge } from './merge.ts';
import { withScratchIndex } from './scratch-index.ts';

const REFLOG_READ = 2000;
/** By Reeve, by hand from a session's branch, or from the remote, where a pull request may have landed. */
const BRINGS_IN = /^(reeve (merge|land)|merge reeve[/-]|pull\b[^:]*: (Fast-forward|Merge made))/;
const NOBODY = ['-c', 'user.name=Reeve', '-c', 'user.email=reeve@invalid'];

export interface Move {
  from: string;
  to: string;
}

export interface Base {
  /** Null compares with nothing, before the first commit. */
  base: string | null;
  /** What these have brought in since counts as part of the base. Oldest first. */
  mergedIn?: Move[];
}

/** Those that follow one another are joined. */
export async function mergedInSince(root: Checkout, base: string | null): Promise<Move[]> {
  const gained = new Set(
    (await root.find('rev-list', 'HEAD', ...(base ? [`^${base}`] : []), '--'))?.split('\n'),
  );
  gained.delete('');
  if (gained.size === 0) return [];
  // The head's own log misses a move that was made from another working tree.
  const branch = await root.branch();
  const flags = ['--no-show-signature', '--format=%H %gs', `--max-count=${REFLOG_READ}`];
  const log = await root.find('reflog', 'show', ...flags, branch ? `refs/heads/${branch}` : 'HEAD', '--');
  const moves: Move[] = [];
  let from: string | undefined;
  for (const entry of log?.split('\n').reverse() ?? []) {
    const [to = ''] = entry.split(' ');
    if (from && gained.has(to) && BRINGS_IN.test(entry.slice(to.length + 1))) {
      const last = moves.at(-1);
      if (last?.to === from) last.to = to;
      else moves.push({ from, to });
    }
    from = to;
  }
  return moves;
}

/** Lends a look, and the tree to compare with, which may exist only there. */
export function withBase<T>(
  root: Checkout,
  { base, mergedIn = [] }: Base,
  use: (look: Checkout, tree: string) => Promise<T>,
): Promise<T> {
  return withLook(root, async (look) => {
    let tree = base ?? (await look.emptyTree());
    for (const move of mergedIn) tree = tree === move.from ? move.to : await replay(look, tree, move);
    return use(look, tree);
  });
}

/** The move's changes alone, without the commits that were made in the checkout before it. */
async function replay(look: Checkout, onto: string, { from, to }: Move): Promise<string> {
  const flags = ['--no-gpg-sign', '-p', from, '-m', 'Base'];
  const ours = await look.read(...NOBODY, 'commit-tree', ...flags, `${onto}^{tree}`);
  // An old git cannot tell, and too much is shown rather than too little.
  const { tree, conflicts } = await tryMerge(look, ours, to).catch(() => ({ tree: onto, conflicts: [] }));
  if (conflicts.length === 0) return tree;
  // Where it has changed those commits' own lines, the file counts from the move on.
  return withScratchIndex(look, async (scratch) => {
    await scratch.read('read-tree', tree);
    await scratch.read('--literal-pathspecs', 'reset', '--quiet', to, '--', ...conflicts);
    return scratch.read('write-tree');
  });
}
