/** The turns of the sessions that were last in sight. They are asked for only when the supervisor has news of them. */

import { hostOf } from '../../model/host.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { PastTurn } from '../../model/past-turn.ts';
import { turnsById } from '../../model/stretches.ts';
import type { Effect } from '../core/change.ts';
import { type Errand, soon } from '../core/errand.ts';
import { type Scene, selectedRecord } from '../core/scene.ts';
import type { View } from '../core/view.ts';
import { isConnected } from '../machines/machines.ts';

declare module '../core/view.ts' {
  interface View {
    /** By session, the latest read last. */
    turns: ReadonlyMap<string, KnownTurns>;
  }
}

interface KnownTurns {
  revision: number;
  /** Oldest first. */
  all: readonly PastTurn[];
  byId: ReadonlyMap<string, PastTurn>;
}

export const NO_TURNS: KnownTurns = { revision: -1, all: [], byId: new Map() };
const SESSIONS_KEPT = 20;

export function turnsOf({ turns }: View, session: string): KnownTurns {
  return turns.get(session) ?? NO_TURNS;
}

/** Of the selected session and the `others` in sight, one at a time. An older supervisor gives no `turnsRevision`, and is not asked. */
export function readTurns(scene: Scene, others: readonly SessionRecord[]): Errand | null {
  if (scene.purpose.type === 'answer') return null;
  for (const record of [selectedRecord(scene), ...others]) {
    const { id = '', turnsRevision } = record?.session ?? {};
    if (turnsRevision === undefined || turnsRevision === turnsOf(scene.view, id).revision) continue;
    if (!isConnected(scene, hostOf(id))) continue;
    return soon(`${id} ${turnsRevision}`, listTurns(id, turnsRevision, SESSIONS_KEPT + others.length));
  }
  return null;
}

function listTurns(session: string, revision: number, kept: number): Effect {
  return async ({ source }) => {
    const all = await source.call('turn/list', { session });
    return ({ view }) => {
      if (turnsOf(view, session).revision > revision) return {};
      const others = [...view.turns].filter(([id]) => id !== session).slice(-kept);
      return { turns: new Map(others).set(session, { revision, all, byId: turnsById(all) }) };
    };
  };
}
