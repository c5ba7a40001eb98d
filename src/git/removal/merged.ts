/** Whether commits are merged, judged by their content: a squash, a rebase or a cherry-pick gives them other ids. */
import type { Checkout } from '../git.ts';

/** Bounds on the search. Past them, work counts as not merged. */
const MOST_CANDIDATES = 50;
const MOST_COMMITS = 50;
const MOST_PATHS = 200;

/** Whether `target` has all that `commit` changed, or had it once and has changed it since. */
export async function isMergedByContent(source: Checkout, commit: string, target: string): Promise<boolean> {
  const base = await source.find('merge-base', commit, target);
  const paths = base ? await source.changedBetween(base, commit) : [];
  // Commits that add up to nothing may still hold something, which no target ever had.
  if (paths.length === 0) return false;
  const touching = await lines(
    source,
    ...['--literal-pathspecs', 'rev-list', '--full-history', '--reverse', target, `^${commit}`, '--'],
    ...paths.slice(0, MOST_PATHS),
  );
  if (touching.length === 0) return false;
  const merge = await mergerIn(source);
  const own = await lines(source, 'rev-list', `--max-count=${MOST_COMMITS}`, commit, `^${target}`, '--');
  for (const candidate of new Set([target, ...touching.slice(0, MOST_CANDIDATES)])) {
    const differing = new Set(await source.changedBetween(candidate, commit));
    const tree = await source.read('rev-parse', `${candidate}^{tree}`);
    const hasAll = !paths.some((path) => differing.has(path)) || (await merge(candidate, commit)) === tree;
    if (hasAll && !(await takesBackSome(source, merge, { commit, own, tree }))) return true;
  }
  return isPickedOneByOne(source, commit, target);
}

type Merge = (ours: string, theirs: string) => Promise<string | null>;

/** Gives the merged tree, or null at a conflict. A driver such as `ours` would drop one side and call that merged. */
async function mergerIn(source: Checkout): Promise<Merge> {
  const drivers = await source.find('config', '--name-only', '--get-regexp', '^merge\\..*\\.driver$');
  const failing = (drivers?.split('\n') ?? []).flatMap((name) => ['-c', `${name}=false`]);
  return (ours, theirs) => source.find(...failing, 'merge-tree', '--write-tree', ours, theirs);
}

/** After a squash, a commit that only takes back part of it adds nothing to the sum, and yet is not merged. */
async function takesBackSome(
  source: Checkout,
  merge: Merge,
  { commit, own, tree }: { commit: string; own: string[]; tree: string },
): Promise<boolean> {
  const nobody = ['-c', 'user.name=Reeve', '-c', 'user.email=reeve@localhost'];
  for (const earlier of own.filter((other) => other !== commit)) {
    const squash = await source.read(...nobody, 'commit-tree', '--no-gpg-sign', '-p', earlier, tree);
    const merged = await merge(squash, commit);
    if (merged !== null && merged !== tree) return true;
  }
  return false;
}

/** The target may have changed the lines of one commit before it took the next. */
async function isPickedOneByOne(source: Checkout, commit: string, target: string): Promise<boolean> {
  const side = (which: string) =>
    lines(source, 'rev-list', '--cherry-mark', which, `${target}...${commit}`, '--');
  const own = await side('--right-only');
  if (own.length > MOST_COMMITS || !own.every((line) => line.startsWith('='))) return false;
  // git's own comparison overlooks white space.
  const picked = await changedLinesOf(source, await side('--left-only'));
  return (await changedLinesOf(source, own)).every((change) => picked.includes(change));
}

async function changedLinesOf(source: Checkout, marked: string[]): Promise<string[]> {
  const changes = [];
  for (const line of marked.filter((each) => each.startsWith('='))) {
    const patch = await source.read('diff-tree', '--no-commit-id', '--binary', '-U0', line.slice(1));
    changes.push(patch.replace(/^(@@|index) .*$/gm, ''));
  }
  return changes;
}

async function lines(source: Checkout, ...args: string[]): Promise<string[]> {
  return (await source.read(...args)).split('\n').filter(Boolean);
}
