/** The turns of the sessions that were last in sight. They are asked for only when the supervisor has news of them. */

import type { PastTurn } from '../../model/past-turn.ts';
import { turnsById } from '../../model/stretches.ts';
import type { Effect } from '../core/change.ts';
import { type Errand, soon } from '../core/errand.ts';
import { type Scene, selectedRecord } from '../core/scene.ts';
import type { View } from '../core/view.ts';
import { isConnected, selectedMachine } from '../machines/machines.ts';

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

/** An older supervisor gives no `turnsRevision`, and is not asked. */
export function readTurns(scene: Scene): Errand | null {
  const { id = '', turnsRevision } = selectedRecord(scene)?.session ?? {};
  if (turnsRevision === undefined || turnsRevision === turnsOf(scene.view, id).revision) return null;
  if (scene.purpose.type === 'answer' || !isConnected(scene, selectedMachine(scene))) return null;
  return soon(`${id} ${turnsRevision}`, listTurns(id, turnsRevision));
}

function listTurns(session: string, revision: number): Effect {
  return async ({ source }) => {
    const all = await source.call('turn/list', { session });
    return ({ view }) => {
      if (turnsOf(view, session).revision > revision) return {};
      const others = [...view.turns].filter(([id]) => id !== session).slice(-SESSIONS_KEPT);
      return { turns: new Map(others).set(session, { revision, all, byId: turnsById(all) }) };
    };
  };
}
