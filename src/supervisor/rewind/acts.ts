/** Finds what was done in a session's directory during one of its turns: by its agent, and by anyone else. */
import { join, relative, resolve } from 'node:path';
import { filesMergedBetween } from '../../git/merge.ts';
import { pathsOf } from '../../model/file-change.ts';
import type { Item } from '../../model/item.ts';
import type { Session } from '../../model/session.ts';
import type { TurnRecord } from '../../model/turn-record.ts';
import { isAtOrInside, realPath } from '../../system/real-path.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import type { Acts, Command } from './authors.ts';
import { mayWrite } from './command-reach.ts';

/** A turn, with the commits at which its checkpoints were taken. */
export type TurnWithHeads = TurnRecord & { heads: { before: string | null; after: string | null } };

const LEAVES_PROCESS = /(?<![&>|])&(?![&>])|\b(nohup|setsid|disown)\b/;

const real = (path: string) => realPath(path) ?? path;

/** The other sessions that can reach its files without leaving their directory or their working tree. */
export function neighboursOf({ record: { session }, services }: LiveSession): Session[] {
  const here = real(session.cwd);
  return services.sessions().filter(({ id, cwd, work }) => {
    if (id === session.id) return false;
    if (work && session.work) return work.root === session.work.root;
    return isAtOrInside(real(cwd), here) || isAtOrInside(here, real(cwd));
  });
}

/** Paths are relative to the session's directory. */
export async function actsDuring(
  live: LiveSession,
  turn: TurnWithHeads,
  neighbours: Session[],
): Promise<Acts> {
  const { store, clock } = live.services;
  const { session } = live.record;
  const here = real(session.cwd);
  const start = turn.startedAt;
  const end = turn.endedAt ?? clock.now();
  // Sub-agents may outlast their turn, and its closing checkpoint waits for them.
  const ownItems = store.items.during(session.id, start, end);
  const lasted = ownItems.filter(({ item }) => item.kind === 'subagent').map(({ endedAt }) => endedAt);
  const next = store.turns.byNumber(session.id, turn.number + 1)?.startedAt ?? clock.now();
  const until = Math.max(end, Math.min(next, Math.max(end, ...lasted)));
  const acts: Acts = { edits: [], commands: [] };

  for (const { id, cwd } of [session, ...neighbours]) {
    const local = (path: string) => relative(here, real(resolve(cwd, path)));
    const found = store.items.during(id, start, until);
    const speakers = new Set(found.map(({ item }) => item.subagent));
    for (const { item, endedAt: to } of found) {
      const isOwn = id === session.id && !(item.kind === 'command' && item.byPerson);
      const from = Math.min(item.at, to - ((item.kind === 'command' && item.durationMs) || 0));
      if (item.kind === 'edit')
        acts.edits.push(...editsOf(item, local).map((edit) => ({ ...edit, isOwn, from, to })));
      else if (couldWrite(item) && !speakers.has(item.id))
        acts.commands.push({ isOwn, from, ...commandOf(item, to) });
    }
    for (const { at, files } of id === session.id ? [] : store.rewinds.of(id)) {
      const paths = at >= start && at <= until ? (files?.paths ?? []) : [];
      for (const path of paths)
        acts.edits.push({ isOwn: false, from: at, to: until, path: local(path), lines: null });
    }
  }

  const { before, after } = turn.heads;
  const root = session.work?.root;
  if (root && before && after && before !== after) {
    for (const path of await filesMergedBetween(live.checkout(), before, after))
      acts.edits.push({
        isOwn: false,
        from: start,
        to: until,
        path: relative(here, join(root, path)),
        lines: null,
      });
  }
  return acts;
}

function editsOf({ status, files }: Extract<Item, { kind: 'edit' }>, local: (path: string) => string) {
  if (status === 'denied' || status === 'failed') return [];
  return files.flatMap((file) => {
    const lines = file.change === 'update' && !file.movedTo ? file.added + file.removed || null : null;
    return pathsOf([file]).map((path) => ({ path: local(path), lines }));
  });
}

function commandOf({ kind, text }: Item, endedAt: number): Pick<Command, 'text' | 'to'> {
  if (kind !== 'command') return { text: null, to: endedAt };
  return { text, to: LEAVES_PROCESS.test(text) ? Number.POSITIVE_INFINITY : endedAt };
}

function couldWrite(item: Item): boolean {
  if (item.status === 'denied') return false;
  if (item.kind === 'command') return mayWrite(item.text) && !(item.retrievals && !item.text.includes('>'));
  return item.kind === 'subagent' || (item.kind === 'tool' && !item.retrievals);
}
