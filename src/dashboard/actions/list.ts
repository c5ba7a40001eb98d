import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import { listedRecords, select } from '../list/rows.ts';
import { listWindow } from '../list/window.ts';
import type { Scene } from '../scene.ts';
import { type Action, clamp, type Outcome, withSession } from './action.ts';
import { moves } from './moves.ts';

export function moveSelection(scene: Scene, distance: number): Outcome {
  const ids = listedRecords(scene).map(({ session }) => session.id);
  const index = ids.indexOf(scene.view.selected ?? '');
  return select(scene, ids[clamp(index + distance, 0, ids.length - 1)] ?? null);
}

export const LIST: Action[] = [
  ...moves('list', { unit: 'session', page: (scene) => listWindow(scene).capacity, move: moveSelection }),
  {
    id: 'list.open',
    keys: ['enter', 'right'],
    title: 'Read the transcript',
    hint: 'read',
    run: withSession(() => ({ pane: 'transcript' })),
  },
  {
    id: 'list.unfilter',
    keys: ['escape'],
    title: 'Clear the filter',
    hint: ({ view }) => (editorText(view.filter) === '' ? null : 'show all'),
    run: () => ({ filter: createEditor() }),
  },
];
