import { createEditor } from '../../terminal/editor/editor.ts';
import { type Action, type ActionGroup, type Handler, withFocus } from '../core/action.ts';
import { type Change, call } from '../core/change.ts';
import { soon } from '../core/errand.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { PANE } from '../core/view.ts';
import { select } from '../list/rows.ts';
import { hasHosts, isConnected, nextMachine, whenAnyConnected, whenConnected } from '../machines/machines.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import {
  type ImportPicker,
  importBody,
  importChoices,
  listImportable,
  updatePicker,
} from './import-picker.ts';

declare module '../core/view.ts' {
  interface PageStates {
    import: ImportPicker;
  }
  interface ActionIds {
    import: 'open' | 'take' | 'machine' | `${'' | 'page-'}${'down' | 'up'}` | 'refresh' | 'close';
  }
}

const STRIDE = 10;
const TAKING = 'One is being imported.';

export const OPEN_IMPORT: Action = {
  id: 'import.open',
  keys: ['I'],
  title: 'Import a session that an agent has stored',
  caution: 'last',
  palette: true,
  run: whenAnyConnected(() => ({
    focus: {
      type: 'import',
      machine: null,
      editor: createEditor(),
      index: 0,
      found: null,
      troubles: [],
      isSubmitting: false,
    },
  })),
};

function goTo(scene: Scene, session: string): Change {
  return scene.view.focus.type === 'import' ? { ...select(scene, session), focus: PANE, pane: 'list' } : {};
}

function move(distance: number): Handler {
  return withFocus('import', (scene, focus) => ({
    focus: { ...focus, index: clamp(focus.index + distance, 0, importChoices(scene).length - 1) },
  }));
}

function holderOf(scene: Scene): string | undefined {
  const { focus } = scene.view;
  const entry = focus.type === 'import' ? importChoices(scene)[focus.index] : undefined;
  return recordOf(scene, entry?.session ?? null)?.session.id;
}

export const IMPORT: ActionGroup = {
  title: 'Import',
  actions: [
    {
      id: 'import.take',
      keys: ['enter'],
      title: 'Import it, or go to it if it is here already',
      hint: (scene) => (holderOf(scene) ? 'go there' : 'import'),
      run: whenConnected(
        withFocus('import', (scene, focus) => {
          const entry = importChoices(scene)[focus.index];
          if (focus.isSubmitting) return TAKING;
          if (!entry) return 'There is nothing to choose.';
          const holder = holderOf(scene);
          if (holder) return goTo(scene, holder);
          const effect = call(
            'import/take',
            { agent: entry.agent, agentSessionId: entry.agentSessionId },
            {
              on: focus.machine,
              done: (later, { id }) => goTo(later, id),
              failed: (later) => updatePicker(later, { isSubmitting: false }),
            },
          );
          return { focus: { ...focus, isSubmitting: true }, effect };
        }),
      ),
    },
    {
      id: 'import.machine',
      keys: ['ctrl+t'],
      title: 'Next machine, if there are hosts',
      hint: 'machine',
      applies: hasHosts,
      run: withFocus('import', (scene, { machine, isSubmitting }) =>
        isSubmitting
          ? TAKING
          : updatePicker(scene, {
              machine: nextMachine(scene, machine, 1),
              index: 0,
              found: null,
              troubles: [],
            }),
      ),
    },
    { id: 'import.down', keys: ['down', 'tab', 'ctrl+n'], title: 'Next', hint: 'next', run: move(1) },
    { id: 'import.up', keys: ['up', 'shift+tab', 'ctrl+p'], title: 'Previous', run: move(-1) },
    { id: 'import.page-down', keys: ['pagedown'], title: 'Down ten', run: move(STRIDE) },
    { id: 'import.page-up', keys: ['pageup'], title: 'Up ten', run: move(-STRIDE) },
    {
      id: 'import.refresh',
      keys: ['ctrl+r'],
      title: 'Ask the agents again',
      run: (scene) => updatePicker(scene, { found: null, troubles: [] }),
    },
    { id: 'import.close', keys: ['escape'], title: 'Close', hint: 'close', run: () => ({ focus: PANE }) },
  ],
};

export const importPage: Page<'import'> = {
  keymaps: [{ groups: [IMPORT], takesText: true }],
  openers: [OPEN_IMPORT],
  errands: {
    list: (scene, { found, machine }) =>
      !found && isConnected(scene) ? soon(machine, listImportable(machine)) : null,
  },
  machine: (_, { machine }) => machine,
  body: importBody,
  field: (_, focus) => ({
    editor: focus.editor,
    set: (editor) => ({ focus: { ...focus, editor, index: 0 } }),
  }),
  fieldTitle: () => dockTitle('Filter', { remark: 'by title, agent or directory' }),
  wheel: { moves: 'import', byEntry: true },
};
