import type { Upload } from '../../model/message.ts';
import { type Editor, editorText, isBeingTyped } from '../../terminal/editor/editor.ts';
import { COMPLETION, completeWord, completionMenu, fileCompleter, menuOf } from '../composer/completion.ts';
import { searchHistory } from '../composer/history-page.ts';
import { type Action, type ActionGroup, type ActionResult, backKey, type Handler } from '../core/action.ts';
import { type Change, call } from '../core/change.ts';
import { after, COMPLETE_MS, soon } from '../core/errand.ts';
import type { Page } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { nextAround } from '../core/steps.ts';
import { type ActionId, PANE } from '../core/view.ts';
import { select } from '../list/rows.ts';
import { withoutUnusableAgents } from '../machines/known-agents.ts';
import { isConnected, whenConnected } from '../machines/machines.ts';
import { LABEL_WIDTH } from '../widgets/form-rows.ts';
import { whyUnseen } from '../writing/draft-sharing.ts';
import { draftField, draftOf, rememberMessage, withDraft, withoutSent } from '../writing/drafts.ts';
import { attachedImages, withImages } from '../writing/images.ts';
import { draftSetAside, recall } from '../writing/recall.ts';
import { type FieldVerb, fieldKeys, TEXT } from '../writing/text.ts';
import { choicesOf, chosenAgentName, withChoice } from './choices.ts';
import { cycled, formFields } from './fields.ts';
import { FORM_DRAFT, isTextField } from './form.ts';
import { formBody } from './form-body.ts';
import {
  chosenDirectory,
  commonStart,
  completeDirectory,
  directoriesOffered,
  emptied,
  firstMessage,
  openedForm,
  typedDirectory,
} from './place.ts';
import { chosenRepository, loadRecent, noteStart } from './recent.ts';
import { OPEN_REPOSITORIES, REPOSITORIES, repositoryMenu } from './repository-menu.ts';
import { askForPreview, chosenSettings } from './settings.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    form:
      | FieldVerb
      | 'start'
      | 'repository'
      | 'search'
      | 'complete'
      | 'next-choice'
      | 'previous-choice'
      | 'leave';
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
  const base = choicesOf(scene).worktree && editorText(form.base).trim();
  const agent = chosenAgentName(scene);
  const choices = {
    settings: chosenSettings(scene),
    ...(agent ? { agent } : {}),
    ...(choicesOf(scene).worktree ? { worktree: true } : {}),
  };
  const params = {
    ...choices,
    cwd: chosenDirectory(scene),
    prefersSandbox: true,
    remembers: true,
    ...(base ? { base } : {}),
    ...(name ? { name } : {}),
    ...(text.trim() ? { text } : {}),
  };
  const done = (later: Scene, { id }: { id: string }) => ({
    ...noteStart(later, chosenRepository(scene), choices),
    ...started(later, id, text),
  });
  const create = (uploads: { images?: Upload[] }) =>
    call('session/create', { ...params, ...uploads }, { on: form.machine, done, failed });
  return {
    form: { ...form, isSubmitting: true, error: null },
    effect: withImages(attachedImages(scene, firstMessage(scene)), create, failed),
  };
}

function started(scene: Scene, id: string, text: string): Change {
  const { view } = scene;
  const isInForm = view.focus.type === 'form';
  // Elsewhere, a walk through the history is another draft's.
  const aside = isInForm ? draftSetAside(view) : undefined;
  return {
    ...(aside ? withDraft(view, FORM_DRAFT, aside) : withoutSent(view, FORM_DRAFT, text)),
    form: emptied(view.form),
    history: rememberMessage(view.history, text),
    ...(isInForm ? { ...select(scene, id), focus: PANE, pane: 'list' } : {}),
  };
}

function failed({ view }: Scene, error: string): Change {
  return {
    form: { ...view.form, isSubmitting: false, error },
    ...(view.focus.type === 'form' ? { notice: null } : {}),
  };
}

function isWriting({ view: { form } }: Scene): boolean {
  return form.field === 'message' && !form.isSubmitting;
}

function goToField(step: -1 | 1): Handler {
  return (scene) => {
    const { form } = scene.view;
    return { form: { ...form, field: nextAround(formFields(scene), form.field, step) } };
  };
}

/** From the message, the rows go on into the history, as far as that reaches. */
function goPastEdge(step: -1 | 1): Handler {
  return (scene, key) => {
    const recalled = isWriting(scene) ? recall(scene.view, FORM_DRAFT, step < 0 ? 'up' : 'down') : null;
    const isAtOldest = isWriting(scene) && scene.view.history.depth > 0;
    return recalled ?? (isAtOldest ? {} : goToField(step)(scene, key));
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
    OPEN_REPOSITORIES,
    ...fieldKeys('form', goToField, (scene) => (completes(scene) ? 'next field' : null), goPastEdge),
    {
      id: 'form.search',
      keys: ['ctrl+r'],
      spareKeys: [],
      title: 'Search your earlier messages. ↑ in the message goes through them',
      hint: 'history',
      applies: isWriting,
      run: ({ view }) => searchHistory(view, FORM_DRAFT),
    },
    choose('form.next-choice', 'right', 1, 'Next choice'),
    choose('form.previous-choice', 'left', -1, 'Previous choice'),
    backKey('form.leave', 'Leave, keeping the text'),
  ],
};

export const formPage: Page<'form'> = {
  keymaps: [
    { groups: [TEXT, FORM], takesText: true },
    { when: (scene) => menuOf(scene) !== null, groups: [COMPLETION, TEXT, FORM], takesText: true },
    { when: (_, { menu }) => menu !== undefined, groups: [REPOSITORIES] },
  ],
  openers: [
    {
      id: 'session.add',
      keys: ['a'],
      title: 'Add a session',
      hint: 'add',
      palette: true,
      run: (scene) => ({
        ...withoutUnusableAgents(scene.view),
        focus: { type: 'form' },
        form: openedForm(scene),
      }),
    },
  ],
  errands: {
    completeDirectory(scene) {
      const { form } = scene.view;
      if (form.field !== 'directory' || !isConnected(scene)) return null;
      return after(COMPLETE_MS, typedDirectory(form), completeDirectory(scene));
    },
    completeWord,
    askForPreview,
    // Another dashboard may have started a session since.
    refreshRecent(scene) {
      const { machine } = scene.view.form;
      return isConnected(scene) ? soon(machine, loadRecent(machine)) : null;
    },
  },
  machine: ({ view }) => view.form.machine,
  choosesAgent: () => true,
  body(scene) {
    const { lines, cursor } = formBody(scene);
    // Under the search of the history, the cursor is in the dock.
    return scene.view.focus.type === 'form' ? { lines, cursor } : { lines };
  },
  field(scene, { menu }) {
    const { view } = scene;
    const { form } = view;
    const { field } = form;
    if (form.isSubmitting || menu !== undefined) return null;
    if (field === 'message') return { ...draftField(view, FORM_DRAFT), takesImages: true };
    if (!isTextField(field)) return null;
    if (field === 'model') {
      const set = (model: Editor) => ({ form: withChoice(scene, { model }) });
      return { indent: LABEL_WIDTH, editor: choicesOf(scene).model, set };
    }
    const doubt = field === 'directory' ? null : form.doubt;
    const set = (editor: Editor) => ({ form: { ...form, [field]: editor, doubt, error: null } });
    return { indent: LABEL_WIDTH, editor: form[field], set };
  },
  completes(scene, { menu }) {
    if (!isWriting(scene) || menu !== undefined) return null;
    const [cwd, { machine }] = [chosenDirectory(scene), scene.view.form];
    const files = fileCompleter((source, typed) => source.call('directory/files', { cwd, typed }, machine));
    return { draft: FORM_DRAFT, completers: [files] };
  },
  menu: (scene, focus) => repositoryMenu(scene, focus) ?? completionMenu(scene),
  isSending: ({ form }) => form.isSubmitting,
};
