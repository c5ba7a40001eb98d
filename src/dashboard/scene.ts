import type { SourceState } from '../api/source.ts';
import type { SessionRecord } from '../model/overview.ts';
import type { Size } from '../terminal/terminal.ts';
import type { ActionTable } from './actions/action.ts';
import type { View } from './view.ts';

/** What stays the same for as long as the dashboard runs. */
export interface Setting {
  cwd: string;
  home: string;
  banner: string | null;
  actions: ActionTable;
}

/** One moment of the dashboard. A frame is a function of it, and so is the meaning of a key. */
export interface Scene extends Setting {
  view: View;
  source: SourceState;
  size: Size;
  now: number;
}

export function recordsOf({ source }: Scene): readonly SessionRecord[] {
  return source.overview?.records ?? [];
}

export function recordOf(scene: Scene, session: string | null): SessionRecord | undefined {
  return recordsOf(scene).find((record) => record.session.id === session);
}

export function selectedRecord(scene: Scene): SessionRecord | undefined {
  return recordOf(scene, scene.view.selected);
}

export function isConnected({ source }: Scene): boolean {
  return source.reach.status === 'connected';
}

export function hasNoSessions({ source }: Scene): boolean {
  return source.overview?.records.length === 0;
}

/** Computes something once for each scene, however many views and actions ask for it. */
export function perScene<T>(derive: (scene: Scene) => T): (scene: Scene) => T {
  const known = new WeakMap<Scene, { value: T }>();
  return (scene) => {
    const entry = known.get(scene) ?? { value: derive(scene) };
    known.set(scene, entry);
    return entry.value;
  };
}
