/** What removing a worktree and its branch would lose. */
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { plural } from '../../model/format.ts';
import { describeError } from '../../model/problem.ts';
import type { Worktree } from '../../model/work.ts';
import { namesIn, readText } from '../../system/files.ts';
import { underWayIn } from '../commit.ts';
import type { Checkout } from '../git.ts';
import { worktreesOf } from '../repository.ts';
import { isMergedByContent } from './merged.ts';
import { whyKeepCheckedOut, whyKeepClones } from './submodules.ts';

export interface Removable extends Pick<Worktree, 'path' | 'branch' | 'source' | 'target'> {
  /** Further commits that are safe, with all that they hold: what landed, or a pull request that was merged. */
  merged?: string[];
}

/** Null if it would lose nothing. Whatever git cannot tell means keep. */
export async function whyKeep(source: Checkout, worktree: Removable): Promise<string | null> {
  try {
    const { common, record } = await recordOf(source, worktree.path);
    return (
      (await whyUntouchable(source, worktree)) ??
      (existsSync(worktree.path) ? await whyKeepFiles(source.at(worktree.path)) : null) ??
      (record && (await whyKeepClones(source, record, common))) ??
      (await whyKeepCommits(source, worktree))
    );
  } catch (error) {
    return reasonIn(error);
  }
}

export function reasonIn(error: unknown): string {
  return describeError(error).replace(/\.$/, '');
}

/** git's own folder, and in that the worktree's, with its head, its index and its submodules. */
export async function recordOf(source: Checkout, path: string) {
  const common = await source.read('rev-parse', '--path-format=absolute', '--git-common-dir');
  const records = namesIn(join(common, 'worktrees')).map((name) => join(common, 'worktrees', name));
  const rootOf = (record: string) =>
    dirname(resolve(record, readText(join(record, 'gitdir'))?.trimEnd() ?? ''));
  return { common, record: records.find((record) => rootOf(record) === path) ?? null };
}

/** Why it stays even if its work is to be discarded. */
export async function whyUntouchable(source: Checkout, { path, branch }: Removable): Promise<string | null> {
  const { record } = await recordOf(source, path);
  if (existsSync(path) && (!record || (await source.at(path).read('rev-parse', '--show-toplevel')) !== path))
    return 'it is no longer a worktree';
  if (record && existsSync(join(record, 'locked'))) return 'it is locked, until `git worktree unlock`';
  const others = (await worktreesOf(source)).filter((other) => other.path !== path);
  const holder = others.find((other) => other.branch === branch);
  if (holder) return `its branch is checked out in ${holder.path}`;
  const inner = others.find((other) => other.path.startsWith(`${path}/`) && existsSync(other.path));
  return inner ? `the worktree ${inner.path} is inside it` : null;
}

async function whyKeepFiles(own: Checkout): Promise<string | null> {
  const operation = await underWayIn(own);
  if (operation) return `a ${operation} is under way in it`;
  const [uncommitted, entries] = await Promise.all([own.uncommitted(), own.list('ls-files', '-v', '-z')]);
  if (uncommitted.length > 0) return `it has uncommitted changes to ${plural(uncommitted.length, 'file')}`;
  const isHidden = (entry: string) => /^[a-zS]/.test(entry) && existsSync(join(own.path, entry.slice(2)));
  if (entries.some(isHidden)) return 'git is told not to look at some of its files, which may have changed';
  return whyKeepCheckedOut(own, whyKeepFiles);
}

async function whyKeepCommits(source: Checkout, worktree: Removable): Promise<string | null> {
  const { path, branch, target, merged = [] } = worktree;
  const tip = await source.commitOf(`refs/heads/${branch}`);
  const head = (await worktreesOf(source)).find((known) => known.path === path)?.head;
  const targetTip = target && (await source.commitOf(`refs/heads/${target}`));
  // A detached head is no safe place, as when the person only looks at the work.
  const current = await source.branch();
  const names = [
    ...(targetTip ? [targetTip, `${target}@{upstream}`] : []),
    ...(current && current !== branch ? ['HEAD'] : []),
    ...merged,
  ];
  const tips = await Promise.all(names.map((name) => source.commitOf(name)));
  const places = [...new Set(tips.flatMap((found) => found ?? []))];
  // Nor is another session's branch: it may be removed next.
  const anyOther = targetTip ? [] : ['--exclude=reeve/*', `--exclude=${branch}`, '--branches', '--tags'];
  for (const commit of new Set([tip, head].flatMap((found) => found ?? []))) {
    const count = Number(
      await source.read('rev-list', '--count', commit, '--not', ...places, ...anyOther, '--'),
    );
    if (count === 0 || (await isMergedIntoAny(source, commit, places))) continue;
    const where = commit === tip ? `its branch ${branch}` : 'its head';
    return `${where} has ${plural(count, 'commit')} not merged${targetTip ? ` into ${target}` : ''}`;
  }
  return null;
}

async function isMergedIntoAny(source: Checkout, commit: string, places: string[]): Promise<boolean> {
  for (const place of places) if (await isMergedByContent(source, commit, place)) return true;
  return false;
}
