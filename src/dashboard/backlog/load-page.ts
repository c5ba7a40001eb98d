/** Loads a file of this machine's into any machine's backlog, once the person has seen what that would start. */

import type { LoadedTask } from '../../client/types.ts';
import { describeFew, plural } from '../../model/format.ts';
import { qualified } from '../../model/host.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { confirm } from '../confirm/confirm-page.ts';
import { type ActionGroup, type ActionResult, withFocus } from '../core/action.ts';
import { type Change, type Effect, type LoadedFile, notify } from '../core/change.ts';
import type { Page } from '../core/page.ts';
import type { Machine, Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';
import { hasHosts, nextMachine, onMachine, pathThere, whenConnected } from '../machines/machines.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { ownField, PROMPT, PROMPT_PAGE } from '../writing/prompt.ts';
import { TEXT } from '../writing/text.ts';

declare module '../core/view.ts' {
  interface PageStates {
    'backlog-file': { machine: Machine; editor: Editor };
  }
  interface ActionIds {
    'backlog-file': 'machine';
  }
}

type FileFocus = FocusOn<'backlog-file'>;

const BACKLOG = { type: 'backlog' } as const;

export function openLoading(): Change {
  return { focus: { type: 'backlog-file', machine: null, editor: createEditor() } };
}

function describeChanges(tasks: LoadedTask[]): string {
  const count = (wanted: LoadedTask['change']) => tasks.filter(({ change }) => change === wanted).length;
  const parts = [
    [count('added'), 'new'],
    [count('updated'), 'updated'],
    [count('ticked'), 'ticked'],
    [count('unchanged') + count('started'), 'left as before'],
    [count('not-in-file'), 'still waiting, though not in the file'],
  ];
  return parts.flatMap(([number, words]) => (number ? `${number} ${words}` : [])).join(', ');
}

function consequences(
  scene: Scene,
  machine: Machine,
  { tasks, directories, warnings }: LoadedFile,
): string[] {
  const coming = tasks.filter(({ change }) => change === 'added' || change === 'updated');
  const count = (wanted: LoadedTask['land']) => coming.filter(({ land }) => land === wanted).length;
  const there = qualified(machine, '');
  const places = describeFew(directories.map((path) => pathThere(scene, there, path)));
  const ends = [
    count('merge') > 0 && `${count('merge')} will land`,
    count('pr') > 0 && `${count('pr')} will open a pull request`,
    count('none') > 0 && `${count('none')} will not land`,
  ];
  const plan = [
    `In order: ${describeFew(
      coming.map(({ id }) => id),
      8,
    )}.`,
    `They work unattended in ${places}${onMachine(scene, there)}. ${ends.filter(Boolean).join(', ')}.`,
  ];
  return [`${describeChanges(tasks)}.`, ...(coming.length > 0 ? plan : []), ...warnings.slice(-2)];
}

function askToLoad({ machine }: FileFocus, file: string, preview: LoadedFile): Change {
  const backlog = preview.tasks[0]?.backlog;
  if (!backlog) return notify('ignored', 'Every item is ticked, so there is nothing to do.');
  const { length } = preview.tasks.filter(({ change }) => change !== 'not-in-file');
  const effect: Effect = async ({ outside }) => {
    const { tasks } = await outside.loadBacklog(file, machine, { dryRun: false });
    return () => notify('done', `Loaded ${backlog}: ${describeChanges(tasks)}.`);
  };
  return confirm({
    answer: 'load',
    subject: qualified(machine, ''),
    from: BACKLOG,
    question: () => cleanLine(`Load ${plural(length, 'task')} into ${backlog}?`),
    lines: (scene, width) =>
      consequences(scene, machine, preview).flatMap((text) => wrap([span(cleanLine(text))], width)),
    act: () => ({ effect }),
  });
}

/** After a refusal the name is still there, to be tried again. */
function preview(focus: FileFocus): ActionResult {
  const file = editorText(focus.editor).trim();
  if (file === '') return 'Type the name of a file first.';
  const effect: Effect = async ({ outside }) => {
    const loaded = await outside.loadBacklog(file, focus.machine, { dryRun: true });
    return ({ view }) => (view.focus === focus ? askToLoad(focus, file, loaded) : {});
  };
  return { effect };
}

const FILE: ActionGroup = {
  title: 'Backlog file',
  actions: [
    {
      id: 'backlog-file.machine',
      keys: ['tab'],
      spareKeys: [],
      title: 'Load it on the next machine',
      hint: 'machine',
      applies: hasHosts,
      run: withFocus('backlog-file', (scene, focus) => ({
        focus: { ...focus, machine: nextMachine(scene, focus.machine, 1) },
      })),
    },
  ],
};

export const backlogFilePage: Page<'backlog-file'> = {
  ...PROMPT_PAGE,
  keymaps: [{ groups: [TEXT, PROMPT, FILE], takesText: true }],
  over: () => BACKLOG,
  machine: (_, { machine }) => machine,
  field: (scene, focus) => ({
    ...ownField(scene, focus),
    placeholder: 'night.toml, or a checklist such as TODO.md',
  }),
  fieldTitle: (scene, { machine }) =>
    dockTitle('Load a file', { remark: cleanLine(onMachine(scene, qualified(machine, ''))) }),
  prompt: (_, focus) => ({
    verb: 'preview',
    accept: whenConnected(() => preview(focus)),
    cancel: () => ({ focus: BACKLOG }),
  }),
};
