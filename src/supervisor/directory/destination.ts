/** What a directory that the person names means for a session: a new place, or where its old one went. */
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Checkout } from '../../git/git.ts';
import { gitDirectoriesOf, layoutOf, repositoryOf } from '../../git/layout.ts';
import { repositoryAt } from '../../git/repository.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import type { Worktree } from '../../model/work.ts';
import { namesIn, readText } from '../../system/files.ts';
import { isAtOrInside, realPath } from '../../system/real-path.ts';
import { whyCutOff } from '../work/cut-off.ts';

export interface Destination extends Pick<Session, 'cwd' | 'worktree' | 'work'> {
  repo: string;
  /** It has the same files as before, perhaps under another name. */
  isSameFolder: boolean;
}

/** Also mends git's links between a worktree and its repository, which is safe to repeat. */
export async function destinationOf(session: Session, named: Checkout): Promise<Destination> {
  const { cwd, worktree } = session.worktree
    ? await followWorktree(session, session.worktree, named)
    : { cwd: named.path, worktree: undefined };
  const there = named.at(cwd);
  const found = await repositoryAt(there);
  const { work: old } = session;
  const hasItsStart = !old?.startCommit || (await there.commitOf(old.startCommit)) !== null;
  const isRenamed =
    !existsSync(session.cwd) && hasItsStart && Boolean(worktree) === Boolean(session.worktree);
  const isSameFolder = isRenamed || realPath(cwd) === realPath(session.cwd);
  const goesOn = old && found && (isRenamed || worktree || old.root === found.root);
  const work = goesOn ? { ...old, root: found.root, repository: found.repository } : undefined;
  return { cwd, repo: repositoryOf(cwd), worktree, work, isSameFolder };
}

/** `named` may be in the worktree, wherever that is now, or in the repository that has moved away from it. */
async function followWorktree(
  session: Session,
  worktree: Worktree,
  named: Checkout,
): Promise<Pick<Session, 'cwd' | 'worktree'>> {
  // Its path may be another session's by now.
  if (worktree.removed) return { cwd: named.path, worktree: undefined };
  const { path, source, branch } = worktree;
  const layout = layoutOf(named.path);
  const git = gitDirectoriesOf(named.path);
  const sourceIn = (directory: string) => (existsSync(source) ? source : repositoryOf(directory));

  const isItself = layout?.root === path;
  const isMoved =
    git && !existsSync(path) && existsSync(join(git.own, 'gitdir')) && (await named.branch()) === branch;
  if (layout && (isItself || isMoved)) {
    if (isMoved) await named.read('worktree', 'repair');
    return { cwd: named.path, worktree: { ...worktree, path: layout.root, source: sourceIn(named.path) } };
  }

  // One that was kept inside the repository has moved with it.
  const now = layout && !existsSync(path) ? renamed(path, source, layout.root) : path;
  const hasLostRepository = !existsSync(source) || whyCutOff(session) !== null;
  if (layout && git && hasLostRepository && existsSync(now) && isOnRecord(git.common, [path, now])) {
    await named.read('worktree', 'repair', now);
    return {
      cwd: renamed(session.cwd, path, now),
      worktree: { ...worktree, path: now, source: layout.root },
    };
  }

  if (!existsSync(path)) return { cwd: named.path, worktree: undefined };
  throw new Problem(
    'conflict',
    whyCutOff(session)
      ? `${named.path} is not the repository that the worktree ${path} belongs to. Name the folder that ${source} has become.`
      : `${session.name} has its work in the worktree ${path}, and would leave that behind. Name a folder in there, or start another session in ${named.path}.`,
  );
}

/** Read from git's files, as `git worktree repair` would take any repository for the right one. */
function isOnRecord(common: string, roots: string[]): boolean {
  const folder = join(common, 'worktrees');
  return namesIn(folder).some((name) => {
    const dotGit = readText(join(folder, name, 'gitdir'))?.trimEnd();
    return dotGit !== undefined && roots.includes(dirname(resolve(folder, name, dotGit)));
  });
}

/** Where the path is once the folder `from` is called `to`. */
export function renamed(path: string, from: string, to: string): string {
  return isAtOrInside(path, from) ? to + path.slice(from.length) : path;
}
