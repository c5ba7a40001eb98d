import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  WATCHING_ALL,
  withSession,
} from '../core/action.ts';
import type { Page } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { PANE } from '../core/view.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { type MotionVerb, motions } from '../widgets/motions.ts';
import { PROMPT_PAGE } from '../writing/prompt.ts';
import { cursorRow, listRows, select } from './rows.ts';
import { listWindow } from './window.ts';

declare module '../core/view.ts' {
  interface PageStates {
    filter: unknown;
  }
  interface ActionIds {
    list: MotionVerb | 'open' | 'dismiss' | 'unfilter' | 'filter';
  }
}

function moveSelection(scene: Scene, distance: number): ActionResult {
  const rows = listRows(scene);
  const row = rows[clamp(cursorRow(scene) + distance, 0, rows.length - 1)];
  return select(scene, row?.record.session.id ?? null, row?.subagent);
}

/** `dismiss` comes before clearing the filter, whose key it shares. */
export const listActions = (dismiss: Action): ActionGroup => ({
  title: 'List',
  serves: WATCHING_ALL,
  actions: [
    ...motions('list', {
      unit: 'session or sub-agent',
      screenful: (scene) => listWindow(scene).shown.length,
      move: moveSelection,
    }),
    {
      id: 'list.open',
      keys: ['enter', 'right'],
      title: 'Read the transcript',
      hint: 'read',
      run: withSession(() => ({ pane: 'transcript' })),
    },
    dismiss,
    {
      id: 'list.unfilter',
      keys: ['escape'],
      title: 'Clear the filter',
      hint: ({ view }) => (editorText(view.filter) === '' ? null : 'show all'),
      run: () => ({ filter: createEditor() }),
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
      run: ({ view }) =>
        view.order.length > 0
          ? { pane: 'list', focus: { type: 'filter' } }
          : 'There are no sessions to filter.',
    },
  ],
  beside: () => 'list',
  field: ({ view }) => ({ editor: view.filter, set: (filter) => ({ filter }) }),
  fieldTitle: () => dockTitle('Filter', { remark: 'by name, agent, state or directory' }),
  prompt: () => ({
    verb: 'keep',
    accept: () => ({ focus: PANE }),
    cancel: () => ({ focus: PANE, filter: createEditor() }),
    move: moveSelection,
  }),
};
