import type { Upload } from '../../model/message.ts';
import { type Editor, editorText, isBeingTyped } from '../../terminal/editor/editor.ts';
import { remember } from '../../terminal/editor/history.ts';
import { type Action, type ActionGroup, type ActionResult, backKey, type Handler } from '../core/action.ts';
import { type Change, call } from '../core/change.ts';
import { after, COMPLETE_MS } from '../core/errand.ts';
import type { Page } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { nextAround } from '../core/steps.ts';
import { type ActionId, PANE } from '../core/view.ts';
import { select } from '../list/rows.ts';
import { withoutUnusableAgents } from '../machines/known-agents.ts';
import { isConnected, whenConnected } from '../machines/machines.ts';
import { LABEL_WIDTH } from '../widgets/form-rows.ts';
import { whyUnseen } from '../writing/draft-sharing.ts';
import { draftField, draftOf, withoutSent } from '../writing/drafts.ts';
import { attachedImages, withImages } from '../writing/images.ts';
import { type FieldVerb, fieldKeys, TEXT } from '../writing/text.ts';
import {
  chosenAgent,
  chosenDirectory,
  chosenSettings,
  commonStart,
  completeDirectory,
  createForm,
  cycled,
  directoriesOffered,
  FORM_DRAFT,
  firstMessage,
  formFields,
  isTextField,
  type SessionForm,
  typedDirectory,
} from './form.ts';
import { formBody } from './form-body.ts';

declare module '../core/view.ts' {
  interface PageStates {
    form: unknown;
  }
  interface View {
    form: SessionForm;
  }
  interface ActionIds {
    form: FieldVerb | 'start' | 'complete' | 'next-choice' | 'previous-choice' | 'leave';
  }
}

function start(scene: Scene): ActionResult {
  const { view } = scene;
  const { form } = view;
  if (form.isSubmitting) return 'The session is starting.';
  const unseen = whyUnseen(view, FORM_DRAFT);
  if (unseen) return unseen;
  const text = editorText(draftOf(view, FORM_DRAFT));
  const name = editorText(form.name).trim();
  const agent = chosenAgent(view)?.name ?? form.agent;
  const params = {
    cwd: chosenDirectory(scene),
    settings: chosenSettings(view),
    prefersSandbox: true,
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
    effect: withImages(attachedImages(scene, firstMessage(scene)), create, failed),
  };
}

/** The machine, the directory, the agent and the worktree switch stay. Settings do not: full access must be chosen each time. */
function started(scene: Scene, id: string, text: string): Change {
  const { view } = scene;
  return {
    ...withoutSent(view, FORM_DRAFT, text),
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

function goToField(step: -1 | 1): Handler {
  return (scene) => {
    const { form } = scene.view;
    return { form: { ...form, field: nextAround(formFields(scene), form.field, step) } };
  };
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

function choose(id: ActionId, key: string, step: -1 | 1, title: string): Action {
  return {
    id,
    keys: [key],
    title,
    applies: (scene) => cycled(scene, step) !== null,
    run: (scene) => ({ form: cycled(scene, step) ?? scene.view.form }),
  };
}

const FORM: ActionGroup = {
  title: 'New session',
  actions: [
    {
      id: 'form.start',
      keys: ['enter'],
      title: 'Start the session',
      hint: 'start',
      run: whenConnected(start),
    },
    {
      id: 'form.complete',
      keys: ['tab'],
      title: 'Complete the directory',
      hint: 'complete',
      applies: completes,
      run: whenConnected((scene) => ({ effect: completeDirectory(scene, true) })),
    },
    ...fieldKeys('form', goToField, (scene) => (completes(scene) ? 'next field' : null)),
    choose('form.next-choice', 'right', 1, 'Next choice'),
    choose('form.previous-choice', 'left', -1, 'Previous choice'),
    backKey('form.leave', 'Leave, keeping the text'),
  ],
};

export const formPage: Page<'form'> = {
  keymaps: [{ groups: [TEXT, FORM], takesText: true }],
  openers: [
    {
      id: 'session.add',
      keys: ['a'],
      title: 'Add a session',
      hint: 'add',
      palette: true,
      run: ({ view }) => ({
        ...withoutUnusableAgents(view),
        focus: { type: 'form' },
        form: { ...view.form, field: 'message', error: null },
      }),
    },
  ],
  errands: {
    completeDirectory(scene) {
      const { form } = scene.view;
      if (form.field !== 'directory' || !isConnected(scene)) return null;
      return after(COMPLETE_MS, typedDirectory(form), completeDirectory(scene));
    },
  },
  machine: ({ view }) => view.form.machine,
  choosesAgent: () => true,
  body: formBody,
  field({ view }) {
    const { form } = view;
    const { field } = form;
    if (form.isSubmitting) return null;
    if (field === 'message') return { ...draftField(view, FORM_DRAFT), takesImages: true };
    if (!isTextField(field)) return null;
    const set = (editor: Editor) => ({ form: { ...form, [field]: editor, error: null } });
    return { indent: LABEL_WIDTH, editor: form[field], set };
  },
  isSending: ({ form }) => form.isSubmitting,
};
