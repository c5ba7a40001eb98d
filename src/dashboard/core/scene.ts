import type { SourceState } from '../../api/source.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Size } from '../../terminal/terminal.ts';
import type { WindowLayout } from './layout.ts';
import { oncePer } from './memo.ts';
import type { View } from './view.ts';

/** A host's name, or null for this machine. */
export type Machine = string | null;

export type Purpose =
  | { type: 'manage' }
  /** Changes nothing. With a session, it shows only that one. With `wall`, it opens on the wall, of those sessions if any. */
  | { type: 'watch'; session: string | null; wall?: readonly string[] }
  /** Shows only the inbox, and leaves once that is empty. */
  | { type: 'answer' };

/** What stays the same for as long as the dashboard runs. */
export interface SceneSetup {
  purpose: Purpose;
  cwd: string;
  /** What `~` means to the supervisor. */
  home: string;
  /** The screen is read aloud, row by row. */
  spoken: boolean;
  banner: string | null;
}

/**
 * One moment of the dashboard. A frame is a function of it, and so is the meaning of a key.
 * action.ts and page.ts add the tables of actions and of pages, whose entries take a scene in turn.
 */
export interface Scene extends SceneSetup {
  view: View;
  source: SourceState;
  size: Size;
  now: number;
  /** The shell's, since only that knows every part of the window. */
  layOut(scene: Scene): WindowLayout;
  /** In a frame for which only text has streamed: the scene before that. Whatever shows no such text still holds. */
  settled?: Scene;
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

export const perScene: <T>(derive: (scene: Scene) => T) => (scene: Scene) => T = oncePer;

export function layoutOf(scene: Scene): WindowLayout {
  return scene.layOut(scene.settled ?? scene);
}
