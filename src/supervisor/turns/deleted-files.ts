/** Git cannot show that a file is gone which it never had. The turns' checkpoints can. */

import { join, relative } from 'node:path';
import { pathsOf } from '../../model/file-change.ts';
import type { TurnRecord } from '../../model/turn-record.ts';
import type { DiffFile } from '../../model/work.ts';
import { statsOf } from '../../system/files.ts';
import { realPath } from '../../system/real-path.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { filesOf } from './spans.ts';

/** Those that the session did not make, that are still gone, and that are not `shown`. Paths are relative to `root`. */
export async function filesDeletedByTurns(
  live: LiveSession,
  root: string,
  shown: DiffFile[],
): Promise<DiffFile[]> {
  const { cwd } = live.record.session;
  const folder = relative(root, realPath(cwd) ?? cwd);
  const known = new Set(pathsOf(shown));
  const isMissed = (path: string) => !known.has(join(folder, path)) && !statsOf(join(cwd, path));
  const deleted: DiffFile[] = [];
  for (const [{ number, before, after }, all] of await deletionsOf(live)) {
    const paths = new Set(all.filter(isMissed));
    if (!before || !after || paths.size === 0) continue;
    for (const file of await live.services.checkpoints.diff({ before, after })) {
      if (!paths.has(file.path)) continue;
      const note = [`${file.movedTo ? 'moved' : 'deleted'} in turn ${number}`, file.note]
        .filter(Boolean)
        .join(', ');
      deleted.push({
        ...file,
        path: join(folder, file.path),
        movedTo: file.movedTo && join(folder, file.movedTo),
        note,
      });
    }
  }
  return deleted;
}

/** By the turn that deleted them last. */
async function deletionsOf(live: LiveSession): Promise<Map<TurnRecord, string[]>> {
  const fates = new Map<string, 'made' | 'kept' | TurnRecord>();
  for (const turn of live.services.store.turns.of(live.record.session.id)) {
    if (turn.cwd !== live.record.session.cwd || turn.rewound === 'both' || turn.rewound === 'files') continue;
    for (const { path, change } of await filesOf(live, turn)) {
      const isMade = (fates.get(path) ?? (change === 'add' && 'made')) === 'made';
      fates.set(path, isMade ? 'made' : change === 'delete' ? turn : 'kept');
    }
  }
  const byTurn = new Map<TurnRecord, string[]>();
  for (const [path, fate] of fates) {
    if (typeof fate === 'string') continue;
    const paths = byTurn.get(fate) ?? [];
    paths.push(path);
    byTurn.set(fate, paths);
  }
  return byTurn;
}
