import type { SourceState } from '../api/source.ts';
import type { SessionRecord } from '../model/overview.ts';
import type { Size } from '../terminal/terminal.ts';
import type { ActionTable } from './actions/action.ts';
import type { View } from './view.ts';

export type Purpose =
  | { type: 'manage' }
  /** Changes nothing. With a session, it shows only that one. */
  | { type: 'watch'; session: string | null }
  /** Shows only the inbox, and leaves once that is empty. */
  | { type: 'answer' };

/** What stays the same for as long as the dashboard runs. */
export interface Setting {
  purpose: Purpose;
  cwd: string;
  /** What `~` means to the supervisor. */
  home: string;
  /** The screen is read aloud, row by row. */
  spoken: boolean;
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

export function watchesOne({ purpose }: Scene): boolean {
  return purpose.type === 'watch' && purpose.session !== null;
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
