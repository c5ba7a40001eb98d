import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import { cursorRow, listRows, select } from '../list/rows.ts';
import { listWindow } from '../list/window.ts';
import type { Scene } from '../scene.ts';
import { clamp } from '../steps.ts';
import { type Action, type Outcome, withSession } from './action.ts';
import { motions } from './motions.ts';

export function moveSelection(scene: Scene, distance: number): Outcome {
  const rows = listRows(scene);
  const row = rows[clamp(cursorRow(scene) + distance, 0, rows.length - 1)];
  return select(scene, row?.record.session.id ?? null, row?.subagent);
}

export const LIST: Action[] = [
  ...motions('list', {
    unit: 'session or sub-agent',
    page: (scene) => listWindow(scene).shown.length,
    move: moveSelection,
  }),
  {
    id: 'list.open',
    keys: ['enter', 'right'],
    title: 'Read the transcript',
    hint: 'read',
    run: withSession(() => ({ pane: 'transcript' })),
  },
  {
    id: 'list.dismiss',
    keys: ['escape'],
    title: 'Dismiss the summary of your time away',
    applies: ({ view }) => view.absence.summary !== null,
    run: ({ view }) => ({ absence: { ...view.absence, summary: null } }),
  },
  {
    id: 'list.unfilter',
    keys: ['escape'],
    title: 'Clear the filter',
    hint: ({ view }) => (editorText(view.filter) === '' ? null : 'show all'),
    run: () => ({ filter: createEditor() }),
  },
];
