/**
 * The wall stands in the place of the list, with the selected session under its cursor. So the keys of a session
 * need to know nothing of it, and whatever leads back to the list leads back to the wall.
 */

import type { SessionRecord } from '../../model/overview.ts';
import type { Change } from '../core/change.ts';
import { type Purpose, recordOf, recordsOf, type Scene } from '../core/scene.ts';
import { recordsById } from '../list/order.ts';

declare module '../core/view.ts' {
  interface View {
    /** Kept while one of its sessions is being read. */
    wall: Wall | null;
  }
}

/** The session of each tile, row by row. One that has gone leaves a null, so that no other moves. */
export type Places = readonly (string | null)[];

export interface Wall {
  /** The sessions that were marked or named. With none, it shows those that work or need the person. */
  chosen: readonly string[];
  places: Places;
  /** How many tiles the window holds. */
  capacity: number;
  /** The places before the window became too small for them. They return with its size, as when tmux zooms a pane. */
  beforeShrinking: Places | null;
}

function wallOf(chosen: readonly string[]): Wall {
  return { chosen: [...new Set(chosen)], places: [], capacity: 0, beforeShrinking: null };
}

export function firstWall(purpose: Purpose): Wall | null {
  return purpose.type === 'watch' && purpose.wall ? wallOf(purpose.wall) : null;
}

/** Null while a session has been opened from it. */
export function wallInFront({ view }: Scene): Wall | null {
  return view.pane === 'list' ? view.wall : null;
}

/** Also while one of them is being read, so that the others need not load again on the way back. */
export function tiledRecords(scene: Scene): SessionRecord[] {
  const byId = recordsById(recordsOf(scene));
  return scene.view.wall?.places.flatMap((id) => byId.get(id ?? '') ?? []) ?? [];
}

/** It holds the marks while it is open, so that a key acts on one tile and not on all. */
export function openWall({ view, purpose }: Scene): Change {
  const wall = firstWall(purpose) ?? wallOf(view.marked);
  return { wall, marked: [], archive: null, pane: 'list' };
}

export function closeWall(scene: Scene): Change {
  const { wall, marked } = scene.view;
  const held = scene.purpose.type === 'manage' ? (wall?.chosen ?? []) : [];
  const kept = held.filter((id) => !recordOf(scene, id)?.session.archived);
  return { wall: null, marked: [...new Set([...kept, ...marked])] };
}
