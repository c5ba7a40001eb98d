import { addTask } from '../../client/backlog.ts';
import { BacklogId } from '../../model/backlog.ts';
import { describeError } from '../../model/problem.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import { span } from '../../terminal/styled.ts';
import { type Action, type ActionGroup, type ActionResult, backKey, type Handler } from '../core/action.ts';
import { type Change, type Effect, notify } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import type { Body, Page } from '../core/page.ts';
import { layoutOf, type Scene } from '../core/scene.ts';
import { nextAround } from '../core/steps.ts';
import { machineName, whenConnected } from '../machines/machines.ts';
import { gapOf } from '../widgets/body.ts';
import { editorWidth, PROMPT_WIDTH } from '../widgets/editor-rows.ts';
import {
  aroundFocus,
  choiceValue,
  editorRows,
  fieldRows,
  indented,
  LABEL_WIDTH,
  textValue,
  type Value,
} from '../widgets/form-rows.ts';
import { marker } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { whyUnseen } from '../writing/draft-sharing.ts';
import { draftField, draftOf, rememberMessage, withoutSent } from '../writing/drafts.ts';
import { type FieldVerb, fieldKeys, TEXT } from '../writing/text.ts';
import {
  cycledTask,
  draftedTask,
  isTaskText,
  TASK_DRAFT,
  TASK_PLACEHOLDERS,
  type TaskField,
  taskFields,
} from './task-form.ts';
import { taskKey, toBeReadAgain } from './tasks.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    'task-form': FieldVerb | 'add' | 'next-choice' | 'previous-choice' | 'leave';
  }
}

const NOTES: Record<TaskField, string> = {
  prompt: 'It gets a worktree when its turn comes. What no sandbox or grant covers is denied, and not asked.',
  check: 'A command, such as npm test. It works until that passes, and lands only if it does.',
  land: 'What happens to its work once it is done.',
  after: 'The ids of tasks in the same backlog that must be done first.',
  agent: 'An agent or a profile.',
  machine: 'Where it works.',
  directory: 'The repository that it works on.',
  backlog: "It shares that backlog's places and budget. A new name makes a new one.",
};
const LANDS = {
  none: 'no, it stays on its branch',
  merge: 'yes, once its checks pass',
  pr: 'as a pull request',
};

function failed({ view }: Scene, error: string): Change {
  const form = { taskForm: { ...view.taskForm, isSubmitting: false, error } };
  return view.focus.type === 'task-form' ? form : { ...form, ...notify('failed', error) };
}

function add(scene: Scene): ActionResult {
  const { taskForm: form } = scene.view;
  const text = editorText(draftOf(scene.view, TASK_DRAFT));
  if (form.isSubmitting) return 'The task is being added.';
  if (text.trim() === '') return 'Say what it should do first.';
  const { draft, backlog } = draftedTask(scene, text);
  const fault = BacklogId.optional().safeParse(backlog).error?.issues[0]?.message;
  if (fault) return { taskForm: { ...form, field: 'backlog', error: fault } };
  const effect: Effect = ({ source }) =>
    addTask({ call: (method, params) => source.call(method, params, form.machine) }, draft, backlog).then(
      ({ task, change, warning }) =>
        ({ view }) => ({
          ...withoutSent(view, TASK_DRAFT, text),
          history: rememberMessage(view.history, text),
          taskForm: { ...view.taskForm, after: createEditor(), isSubmitting: false },
          task: taskKey(form.machine, task),
          backlogs: toBeReadAgain(view, form.machine),
          ...(view.focus.type === 'task-form' && { focus: { type: 'backlog' } }),
          ...notify(
            'done',
            change === 'added'
              ? `Added ${task.id}. ${warning ?? ''}`.trim()
              : `${task.id} is in the backlog already.`,
          ),
        }),
      (error: unknown) => (later) => failed(later, describeError(error)),
    );
  return (
    whyUnseen(scene.view, TASK_DRAFT) || { taskForm: { ...form, isSubmitting: true, error: null }, effect }
  );
}

function goToField(step: -1 | 1): Handler {
  return (scene) => {
    const { taskForm } = scene.view;
    return { taskForm: { ...taskForm, field: nextAround(taskFields(scene), taskForm.field, step) } };
  };
}

function choose(verb: 'next' | 'previous', key: string, step: -1 | 1): Action {
  return {
    id: `task-form.${verb}-choice`,
    keys: [key],
    title: `${step > 0 ? 'Next' : 'Previous'} choice`,
    applies: (scene) => cycledTask(scene, step) !== null,
    run: (scene) => ({ taskForm: cycledTask(scene, step) ?? scene.view.taskForm }),
  };
}

const TASK_FORM: ActionGroup = {
  title: 'New task',
  actions: [
    { id: 'task-form.add', keys: ['enter'], title: 'Add the task', hint: 'add', run: whenConnected(add) },
    ...fieldKeys('task-form', goToField),
    choose('next', 'right', 1),
    choose('previous', 'left', -1),
    backKey('task-form.leave', 'Leave, keeping the text', () => ({ focus: { type: 'backlog' } })),
  ],
};

function shownValue(scene: Scene, field: Exclude<TaskField, 'prompt'>, width: number): Value {
  const form = scene.view.taskForm;
  const hasFocus = form.field === field;
  if (isTaskText(field))
    return textValue(form[field], { hasFocus, width, rows: 1, placeholder: TASK_PLACEHOLDERS[field] });
  const words = {
    land: LANDS[form.land],
    agent: form.agent ?? 'the usual one',
    machine: machineName(form.machine),
  };
  return choiceValue(words[field], hasFocus ? keyOf(scene, 'task-form.next-choice') : '');
}

function body(scene: Scene): Body {
  const form = scene.view.taskForm;
  const { body: height } = layoutOf(scene);
  const width = editorWidth(scene);
  const gap = gapOf(scene);
  const settings = taskFields(scene).filter((field) => field !== 'prompt');
  const head = [[span(form.isSubmitting ? 'Adding the task…' : 'New task', theme.strong)], ...gap];
  const room = Math.max(1, height - 6 - settings.length);
  const prompt = editorRows(draftOf(scene.view, TASK_DRAFT), width, room, 'What should it do?');
  const isWriting = form.field === 'prompt';
  const { rows, focus: atSetting } = fieldRows(
    [...head, ...prompt.lines.map((row, index) => [marker(index === 0 && isWriting), ...row]), ...gap],
    settings.map((field) => ({
      label: field,
      hasFocus: field === form.field,
      ...shownValue(scene, field, Math.max(1, width - LABEL_WIDTH)),
    })),
  );
  const focus = isWriting
    ? { x: PROMPT_WIDTH + prompt.cursor.x, y: head.length + prompt.cursor.y }
    : atSetting;
  const error = form.error ? indented(span(cleanLine(form.error), theme.bad), width) : [];
  const notes = indented(span(NOTES[form.field], theme.quiet), width);
  const { lines, top } = aroundFocus({ fields: [...rows, ...gap], error, notes }, focus.y, height);
  return { lines, cursor: isWriting || isTaskText(form.field) ? { x: focus.x, y: focus.y - top } : null };
}

export const taskFormPage: Page<'task-form'> = {
  keymaps: [{ groups: [TEXT, TASK_FORM], takesText: true }],
  machine: ({ view }) => view.taskForm.machine,
  choosesAgent: () => true,
  body,
  field({ view }) {
    const { taskForm: form } = view;
    const { field } = form;
    if (form.isSubmitting) return null;
    if (field === 'prompt') return draftField(view, TASK_DRAFT);
    if (!isTaskText(field)) return null;
    return {
      indent: LABEL_WIDTH,
      editor: form[field],
      set: (editor) => ({ taskForm: { ...form, [field]: editor, error: null } }),
    };
  },
  isSending: ({ taskForm }) => taskForm.isSubmitting,
};
