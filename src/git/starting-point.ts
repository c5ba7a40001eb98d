/** Where a new worktree branches off, and where its work is to go. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeFew } from '../model/format.ts';
import { Problem } from '../model/problem.ts';
import { entriesIn } from '../system/files.ts';
import type { Checkout } from './git.ts';
import { gitDirectoriesOf } from './layout.ts';
import { repositoryAt, worktreesOf } from './repository.ts';

const LOCAL = 'refs/heads/';

export interface StartingPoint {
  /** At its root. */
  source: Checkout;
  /** The way from there to the directory that was asked for. */
  below: string;
  commit: string;
  target: string | null;
}

/** `base` is any name of a commit. By default it is the one that the directory is at. */
export async function startingPoint(directory: Checkout, base?: string): Promise<StartingPoint> {
  const refuse = (cause: string) =>
    new Problem('failed', `${directory.path} ${cause}, or start without a worktree.`);
  const found = await repositoryAt(directory);
  if (!found) {
    const bare = await bareRepositoryAt(directory);
    if (!bare) throw refuse('is not in a git repository. Run `git init` there');
    return startingPoint(await usualWorktreeOf(bare, directory.path), base);
  }
  const source = directory.at(found.root);
  const commit = base === undefined ? found.startCommit : await source.commitOf(base);
  if (!commit && base === undefined) throw refuse('has no commit to branch from. Make one');
  if (!commit)
    throw new Problem(
      'not-found',
      `${found.root} has no branch, tag or commit "${base}". \`git branch --all\` lists its branches, and \`git fetch\` brings new ones.`,
    );
  const [target, below] = await Promise.all([
    base === undefined ? source.branch() : targetFor(source, base, commit),
    directory.read('rev-parse', '--show-prefix'),
  ]);
  return { source, below, commit, target };
}

/** Never a branch that the base is foreign to, since merging would bring all of the base's commits there. */
async function targetFor(source: Checkout, base: string, commit: string): Promise<string | null> {
  const name = await source.find('rev-parse', '--verify', '--symbolic-full-name', '--end-of-options', base);
  if (name?.startsWith(LOCAL)) return name.slice(LOCAL.length);
  const namesake = /^refs\/remotes\/[^/]+\/(.+)$/.exec(name ?? '')?.[1];
  if (namesake && (await source.commitOf(LOCAL + namesake))) return namesake;
  const current = await source.branch();
  const tip = current && (await source.commitOf(LOCAL + current));
  return tip && (await source.isAncestor(commit, tip)) ? current : null;
}

/** The folder is a bare repository, points at one, or holds one beside its worktrees. */
async function bareRepositoryAt(folder: Checkout): Promise<Checkout | null> {
  const shared = entriesIn(folder.path)
    .map(({ name }) => join(folder.path, name))
    .filter((path) => existsSync(join(path, '.git')))
    .flatMap((path) => gitDirectoriesOf(path)?.common ?? []);
  const [only, ...others] = new Set(shared.filter((common) => dirname(common) === folder.path));
  for (const candidate of [folder, ...(only && others.length === 0 ? [folder.at(only)] : [])])
    if ((await candidate.find('rev-parse', '--is-bare-repository')) === 'true') return candidate;
  return null;
}

/** That of its default branch stands for the checkout that a bare repository does not have. */
async function usualWorktreeOf(bare: Checkout, top: string): Promise<Checkout> {
  const branch = await bare.branch();
  const trees = (await worktreesOf(bare)).filter(({ head, path }) => head && existsSync(join(path, '.git')));
  const usual = trees.find((tree) => tree.branch === branch);
  if (usual && (await repositoryAt(bare.at(usual.path)))) return bare.at(usual.path);
  const cure =
    trees.length > 0
      ? `Start in one of its worktrees: ${describeFew(trees.map(({ path }) => path))}`
      : 'Check a branch out with `git worktree add`, and start there';
  throw new Problem(
    'failed',
    `${top} holds a bare repository, and no worktree has its branch ${branch ?? 'HEAD'}. ${cure}.`,
  );
}
