import { existsSync } from 'node:fs';
import { layoutOf } from '../../git/layout.ts';
import type { Session } from '../../model/session.ts';

/** Why git cannot work in the session's worktree, which knows its repository only by that one's path. */
export function whyCutOff({ name, worktree }: Pick<Session, 'name' | 'worktree'>): string | null {
  if (!worktree || layoutOf(worktree.path)?.root === worktree.path) return null;
  const { path, source } = worktree;
  if (!existsSync(source))
    return `Its repository ${source} is gone. If it was moved or renamed, say where to with \`reeve set ${name} --cwd DIR\`.`;
  if (!existsSync(path)) return null;
  return `The repository in ${source} no longer knows the worktree ${path}, whose files are still there. If its own repository was moved, say where to with \`reeve set ${name} --cwd DIR\`.`;
}
