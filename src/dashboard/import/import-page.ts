/** The sessions that the agents have stored, to bring one in. */

import type { Importable } from '../../model/elsewhere.ts';
import { formatAge, shortPath } from '../../model/format.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { spread, wrap } from '../../terminal/wrap.ts';
import { type Action, type ActionGroup, type Handler, withFocus } from '../core/action.ts';
import { type Change, call, type Effect } from '../core/change.ts';
import { soon } from '../core/errand.ts';
import { inside } from '../core/layout.ts';
import { withAdvice } from '../core/lookup.ts';
import type { Page } from '../core/page.ts';
import { layoutOf, type Machine, perScene, recordOf, type Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { PANE } from '../core/view.ts';
import { matches, select } from '../list/rows.ts';
import {
  hasHosts,
  isConnected,
  machineInFocus,
  machineName,
  nextMachine,
  stateOf,
  whenAnyConnected,
  whenConnected,
  whyAway,
} from '../machines/machines.ts';
import { listBody, type TextBody, textBody } from '../widgets/body.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import type { MotionVerb } from '../widgets/motions.ts';
import { theme } from '../widgets/theme.ts';

declare module '../core/view.ts' {
  interface PageStates {
    import: ImportPicker;
  }
  interface ActionIds {
    import: 'open' | 'take' | 'machine' | Exclude<MotionVerb, 'start' | 'end'> | 'refresh' | 'close';
  }
}

interface ImportPicker {
  machine: Machine;
  editor: Editor;
  index: number;
  /** Null while the agents are asked. */
  found: Importable[] | null;
  troubles: string[];
  isSubmitting: boolean;
}

function updatePicker({ view: { focus } }: Scene, fields: Partial<ImportPicker>): Change {
  return focus.type === 'import' ? { focus: { ...focus, ...fields } } : {};
}

function listImportable(machine: Machine): Effect {
  const answered = (scene: Scene, fields: Partial<ImportPicker>) =>
    machineInFocus(scene) === machine ? updatePicker(scene, fields) : {};
  return call(
    'import/list',
    {},
    {
      on: machine,
      done: (scene, listed) => answered(scene, { ...listed, index: 0 }),
      failed: (scene, reason) => ({ ...answered(scene, { found: [], troubles: [reason] }), notice: null }),
    },
  );
}

const importChoices = perScene((scene): Importable[] => {
  const { focus } = scene.view;
  if (focus.type !== 'import') return [];
  const { home } = stateOf(scene, focus.machine);
  const query = editorText(focus.editor);
  return (focus.found ?? []).filter(({ title, agent, cwd, agentSessionId }) =>
    matches(query, `${title} ${agent} ${shortPath(cwd, { home })} ${agentSessionId}`),
  );
});

function importBody(scene: Scene, { machine, found, troubles, index, isSubmitting }: ImportPicker): TextBody {
  const { home } = stateOf(scene, machine);
  const place = hasHosts(scene) ? ` on ${machineName(machine)}` : '';
  const width = inside(scene.size.columns);
  const { body } = layoutOf(scene);
  const entries = importChoices(scene);
  const title = span(isSubmitting ? `Importing${place}…` : `Import a session${place}`, theme.strong);
  const count = entries.length > 0 ? [span(`${index + 1} of ${entries.length}`, theme.quiet)] : [];
  const faults = troubles.flatMap((trouble) => wrap([span(cleanLine(trouble), theme.bad)], width));
  const head = [spread([title], count, width), ...faults.slice(0, Math.floor(body / 2))];
  if (entries.length === 0) {
    const nothing = troubles.length > 0 ? 'Nothing could be listed' : 'The agents have stored no session';
    const why = found?.length
      ? 'Nothing matches.'
      : withAdvice(scene, nothing, 'import.refresh', 'looks again');
    const text = found ? why : (whyAway(scene) ?? 'Asking the agents what they have stored…');
    return textBody(head, wrap([span(text, theme.quiet)], width), 0, body);
  }
  const rowsOf = (entry: Importable): Line[] => {
    const here = recordOf(scene, entry.session)?.session.name;
    const facts = [entry.agent, formatAge(scene.now - entry.updatedAt), shortPath(entry.cwd, { home })];
    const name = span(
      cleanLine(entry.title.slice(0, 500)) || 'untitled',
      entry === entries[index] ? theme.strong : undefined,
    );
    return [
      spread([name], here === undefined ? [] : [span(`here as ${cleanLine(here)}`, theme.good)], width - 2),
      [span(`  ${cleanLine(facts.join(' · '))}`, theme.quiet)],
    ];
  };
  return listBody(head, { entries, index, rowsEach: 2 }, rowsOf, body);
}

const STRIDE = 10;
const TAKING = 'One is being imported.';

const OPEN_IMPORT: Action = {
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

const IMPORT: ActionGroup = {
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
