import type { Session } from './session.ts';

/**
 * The main checkout of a session's repository, or outside git its directory.
 * Version 0.1.0 kept no `repo`, but it kept git's own folder, which all worktrees share.
 */
export function repoOf({
  repo,
  work,
  worktree,
  cwd,
}: Pick<Session, 'repo' | 'work' | 'worktree' | 'cwd'>): string {
  if (repo !== undefined) return repo;
  if (work?.repository.endsWith('/.git')) return work.repository.slice(0, -'/.git'.length) || '/';
  const isBare = work?.repository.endsWith('.git');
  // A submodule's folder is inside its superproject's, and says nothing of where it is checked out.
  return (isBare ? work?.repository : (worktree?.source ?? work?.root)) ?? cwd;
}
