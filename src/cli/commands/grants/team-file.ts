/** A grant file that lies in a repository, where a clone leaves it readable by all. */
import { lstatSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { checkPrivate, parseGrantFile } from '../../../config/grant-file.ts';
import { inMainCheckout, layoutOf, repositoryOf } from '../../../git/layout.ts';
import type { GrantDraft } from '../../../model/grant.ts';
import { Problem } from '../../../model/problem.ts';
import { expandHome } from '../../../system/environment.ts';

/**
 * Whoever can commit has written such a file, so it may only speak for its own repository. It is
 * named by its place in the main checkout, so that all worktrees' copies are one list.
 */
export function readTeamOrPrivateFile(path: string): { file: string; drafts: GrantDraft[] } {
  const stat = lstatSync(path, { throwIfNoEntry: false });
  const layout = stat?.isFile() && stat.uid === process.getuid?.() && layoutOf(dirname(path));
  if (!stat || !layout) {
    checkPrivate(path);
    return { file: path, drafts: parseGrantFile(path) };
  }
  const drafts = parseGrantFile(path);
  const isOwn = (repo = '') => isAbsolute(repo) && repositoryOf(repo) === layout.main;
  const stray = drafts.findIndex(({ repo }) => !isOwn(repo && expandHome(repo, process.env)));
  const isPrivate = (stat.mode & 0o077) === 0;
  if (stray >= 0 && isPrivate) return { file: path, drafts };
  if (stray >= 0) {
    throw new Problem(
      'failed',
      `${path} is open to other users, so it may grant only for its own repository. Give grant ${stray + 1} \`repo = "."\`, or run \`chmod 600\` on it if it is yours alone.`,
    );
  }
  // Where each user has a group of their own, files are made writable by it.
  const byOthers = stat.gid === stat.uid ? 0o002 : 0o022;
  if (stat.mode & byOthers)
    throw new Problem(
      'failed',
      `${path} can be changed by other users. Read it, and run \`chmod go-w\` on it.`,
    );
  const folder = inMainCheckout(dirname(path));
  return { file: folder ? join(folder, basename(path)) : path, drafts };
}
