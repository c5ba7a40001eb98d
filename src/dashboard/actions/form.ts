import type { Upload } from '../../model/message.ts';
import { createEditor, editorText, isBeingTyped } from '../../terminal/editor/editor.ts';
import { remember } from '../../terminal/editor/history.ts';
import { type Change, call } from '../change.ts';
import {
  chosenAgent,
  chosenDirectory,
  chosenSettings,
  commonStart,
  completeDirectory,
  createForm,
  cycled,
  directoriesOffered,
  formFields,
  typedDirectory,
} from '../form/form.ts';
import { select } from '../list/rows.ts';
import type { Scene } from '../scene.ts';
import { nextAround } from '../steps.ts';
import { PANE } from '../view.ts';
import { draftOf, FORM_DRAFT, withDraft } from '../writing/drafts.ts';
import { attachedImages, withImages } from '../writing/images.ts';
import { type Action, type Outcome, whenConnected } from './action.ts';
import { moveBetweenRows } from './text.ts';

function start(scene: Scene): Outcome {
  const { view } = scene;
  const { form } = view;
  if (form.isSubmitting) return 'The session is starting.';
  const text = editorText(draftOf(view, FORM_DRAFT));
  const name = editorText(form.name).trim();
  const agent = chosenAgent(view)?.name ?? form.agent;
  const params = {
    cwd: chosenDirectory(scene),
    settings: chosenSettings(view),
    ...(agent ? { agent } : {}),
    ...(name ? { name } : {}),
    ...(form.worktree ? { worktree: true } : {}),
    ...(text.trim() ? { text } : {}),
  };
  const create = (uploads: { images?: Upload[] }) =>
    call(
      'session/create',
      { ...params, ...uploads },
      { on: form.machine, done: (later, { id }) => started(later, id, text), failed },
    );
  return {
    form: { ...form, isSubmitting: true, error: null },
    effect: withImages(attachedImages(scene), create, failed),
  };
}

/** The machine, the directory, the agent and the worktree switch stay. Settings do not: full access must be chosen each time. */
function started(scene: Scene, id: string, text: string): Change {
  const { view } = scene;
  return {
    ...withDraft(view, FORM_DRAFT, createEditor()),
    form: {
      ...createForm(typedDirectory(view.form).trim() || (view.form.machine === null ? scene.cwd : '~')),
      machine: view.form.machine,
      directories: view.form.directories,
      agent: view.form.agent,
      worktree: view.form.worktree,
    },
    history: remember(view.history, text),
    ...(view.focus.type === 'form' ? { ...select(scene, id), focus: PANE, pane: 'list' } : {}),
  };
}

function failed({ view }: Scene, error: string): Change {
  return {
    form: { ...view.form, isSubmitting: false, error },
    ...(view.focus.type === 'form' ? { notice: null } : {}),
  };
}

function goToField(scene: Scene, step: -1 | 1): Change {
  const { form } = scene.view;
  return { form: { ...form, field: nextAround(formFields(scene), form.field, step) } };
}

/** A directory that is whole lets Tab go on to the next field, unless a slash has just been typed to see into it. */
function completes({ view: { form } }: Scene): boolean {
  const typed = typedDirectory(form);
  if (form.field !== 'directory' || typed === '') return false;
  if (typed.endsWith('/') && !isBeingTyped(form.directory)) return false;
  if (form.completions?.typed !== typed) return true;
  const offered = directoriesOffered(form);
  return commonStart(offered).length > typed.length || (offered.length > 1 && !offered.includes(`${typed}/`));
}

function choose(id: string, key: string, step: -1 | 1, title: string): Action {
  return {
    id,
    keys: [key],
    title,
    applies: (scene) => cycled(scene, step) !== null,
    run: (scene) => ({ form: cycled(scene, step) ?? scene.view.form }),
  };
}

export const FORM: Action[] = [
  { id: 'form.start', keys: ['enter'], title: 'Start the session', hint: 'start', run: whenConnected(start) },
  {
    id: 'form.complete',
    keys: ['tab'],
    title: 'Complete the directory',
    hint: 'complete',
    applies: completes,
    run: whenConnected((scene) => ({ effect: completeDirectory(scene, true) })),
  },
  {
    id: 'form.next',
    keys: ['tab'],
    title: 'Next field',
    hint: 'next field',
    run: (scene) => goToField(scene, 1),
  },
  { id: 'form.previous', keys: ['shift+tab'], title: 'Previous field', run: (scene) => goToField(scene, -1) },
  {
    id: 'form.down',
    keys: ['down'],
    title: 'Down a row',
    hint: (scene) => (completes(scene) ? 'next field' : null),
    run: moveBetweenRows('down', (scene) => goToField(scene, 1)),
  },
  {
    id: 'form.up',
    keys: ['up'],
    title: 'Up a row',
    run: moveBetweenRows('up', (scene) => goToField(scene, -1)),
  },
  choose('form.next-choice', 'right', 1, 'Next choice'),
  choose('form.previous-choice', 'left', -1, 'Previous choice'),
  {
    id: 'form.leave',
    keys: ['escape'],
    title: 'Leave, keeping the text',
    hint: 'back',
    run: () => ({ focus: PANE }),
  },
];
