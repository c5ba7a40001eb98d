/**
 * Copilot does not ask about what the person once allowed it "always", and no flag overrules that.
 * So it gets a home of links to everything in theirs but those approvals.
 */
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { entriesIn, namesIn } from '../../../system/files.ts';
import { sha256 } from '../../../system/sha256.ts';

const APPROVALS = 'permissions-config.json';
/** Locks come and go, and SQLite keeps its journals beside the file that a link leads to. */
const PASSING = /(\.lock|\.tmp|-wal|-shm|-journal)$/;

export function homeWithoutApprovals(home: string, files: string): string {
  if (!existsSync(join(home, APPROVALS))) return home;
  const linked = join(files, `copilot-home-${sha256(home).slice(0, 12)}`);
  // Conversations belong in the person's own home, where Copilot finds them without Reeve.
  for (const folder of [linked, join(home, 'session-state')])
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  const links = entriesIn(linked).flatMap((entry) => (entry.isSymbolicLink() ? entry.name : []));
  for (const name of namesIn(home)) {
    if (name === APPROVALS || PASSING.test(name) || links.includes(name)) continue;
    // Copilot replaces a link when it saves that file. The person's own counts.
    rmSync(join(linked, name), { recursive: true, force: true });
    symlinkSync(join(home, name), join(linked, name));
  }
  rmSync(join(linked, APPROVALS), { force: true });
  return linked;
}
