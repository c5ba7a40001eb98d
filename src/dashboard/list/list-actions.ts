import { createEditor } from '../../terminal/editor/editor.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  WATCHING_ALL,
  withSession,
} from '../core/action.ts';
import type { Page } from '../core/page.ts';
import { recordsOf, type Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { PANE } from '../core/view.ts';
import { hintAtInterrupt } from '../session/interrupt-hint.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { type MotionVerb, motions } from '../widgets/motions.ts';
import { PROMPT_PAGE } from '../writing/prompt.ts';
import { FOLD, hideArchive, TOGGLE_ARCHIVE, unfold } from './folding.ts';
import { isFiltered } from './groups.ts';
import { MARK, UNMARK } from './marks.ts';
import { listRows, rowAtCursor, selectRow, takesCursor } from './rows.ts';
import { listWindow } from './window.ts';

declare module '../core/view.ts' {
  interface PageStates {
    filter: unknown;
  }
  interface ActionIds {
    list: MotionVerb | 'open' | 'dismiss' | 'unfilter' | 'filter' | 'fold' | 'archive' | 'mark' | 'unmark';
  }
}

function moveSelection(scene: Scene, distance: number): ActionResult {
  const rows = listRows(scene).filter(takesCursor);
  const from = rowAtCursor(scene);
  return selectRow(scene, rows[clamp((from ? rows.indexOf(from) : -1) + distance, 0, rows.length - 1)]);
}

const read = withSession(() => ({ pane: 'transcript' }));

/** Esc undoes one thing at a time, in the order of its actions here. */
export const listActions = (dismiss: Action): ActionGroup => ({
  title: 'List',
  serves: WATCHING_ALL,
  actions: [
    ...motions('list', {
      unit: 'session or sub-agent',
      screenful: (scene) => listWindow(scene).shown.filter(takesCursor).length,
      move: moveSelection,
    }),
    {
      id: 'list.open',
      keys: ['enter', 'right'],
      title: 'Read the transcript, or unfold the group',
      hint: (scene) => (rowAtCursor(scene)?.type === 'heading' ? 'unfold' : 'read'),
      run(scene, key) {
        const row = rowAtCursor(scene);
        return row?.type === 'heading' ? unfold(scene, row.group) : read(scene, key);
      },
    },
    FOLD,
    MARK,
    TOGGLE_ARCHIVE,
    dismiss,
    UNMARK,
    {
      id: 'list.unfilter',
      keys: ['escape'],
      title: 'Clear the filter, or else hide the archive',
      hint: (scene) => (isFiltered(scene) ? 'show all' : null),
      run(scene) {
        if (isFiltered(scene)) return { filter: createEditor() };
        return scene.view.archive ? hideArchive(scene) : hintAtInterrupt(scene);
      },
    },
  ],
});

export const filterPage: Page<'filter'> = {
  ...PROMPT_PAGE,
  openers: [
    {
      id: 'list.filter',
      keys: ['/'],
      title: 'Filter the sessions',
      serves: WATCHING_ALL,
      hint: ({ view }) => (view.pane === 'list' ? 'filter' : null),
      palette: true,
      run: (scene) =>
        recordsOf(scene).length > 0
          ? { pane: 'list', focus: { type: 'filter' } }
          : 'There are no sessions to filter.',
    },
  ],
  beside: () => 'list',
  field: ({ view }) => ({ editor: view.filter, set: (filter) => ({ filter }) }),
  fieldTitle: () => dockTitle('Filter', { remark: 'by name, repository, agent or state' }),
  prompt: () => ({
    verb: 'keep',
    accept: () => ({ focus: PANE }),
    cancel: () => ({ focus: PANE, filter: createEditor() }),
    move: moveSelection,
  }),
};
