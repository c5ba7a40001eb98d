/** Marked sessions, on which a key acts together. */
import type { SessionRecord } from '../../model/overview.ts';
import { recordOf, type Scene } from '../core/scene.ts';

declare module '../core/view.ts' {
  interface View {
    /** Session ids, in the order of marking. */
    marked: readonly string[];
  }
}

/** The marked sessions while the list has the keys, or else the selected one. */
export function chosenRecords(scene: Scene): SessionRecord[] {
  const { marked, selected, pane } = scene.view;
  const present = pane === 'list' ? marked.flatMap((id) => recordOf(scene, id) ?? []) : [];
  return present.length > 0 ? present : [recordOf(scene, selected) ?? []].flat();
}
