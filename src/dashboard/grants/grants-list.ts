/** All grants, those in force first. A deny grant or a directory's may bear on any session, so none is left out. */

import { type Grant, grantState } from '../../model/grant.ts';
import { perScene, type Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';
import type { Suggestion } from './suggestions.ts';

export const listedGrants = perScene(({ source, now }): Grant[] => {
  const hasEnded = (grant: Grant) => Number(grantState(grant, now) !== 'active');
  return (source.overview?.grants ?? []).toSorted(
    (a, b) => hasEnded(a) - hasEnded(b) || b.createdAt - a.createdAt,
  );
});

export type Entry = Grant | Suggestion;

/** Suggestions come after the grants in force, and before those that have ended. */
export function entriesOf(scene: Scene, { suggestions = [] }: FocusOn<'grants'>): Entry[] {
  const grants: Entry[] = listedGrants(scene);
  const active = listedGrants(scene).filter((grant) => grantState(grant, scene.now) === 'active');
  return grants.toSpliced(active.length, 0, ...suggestions);
}

export function pickedEntry(scene: Scene, focus: FocusOn<'grants'>): Entry | undefined {
  const entries = entriesOf(scene, focus);
  return entries.find(({ id }) => id === focus.grant) ?? entries[0];
}

export function isSuggestion(entry: Entry | undefined): entry is Suggestion {
  return entry !== undefined && 'saved' in entry;
}

export function isAtSuggestion(scene: Scene): boolean {
  const { focus } = scene.view;
  return focus.type === 'grants' && isSuggestion(pickedEntry(scene, focus));
}

export function firstSuggestion({ view: { focus } }: Scene): Suggestion | undefined {
  return focus.type === 'grants' ? focus.suggestions?.[0] : undefined;
}
