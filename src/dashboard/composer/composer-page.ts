import { editorText } from '../../terminal/editor/editor.ts';
import { togglePlan } from '../controls/settings.ts';
import { type ActionGroup, type ActionResult, type Handler, withFocus } from '../core/action.ts';
import { expectProse } from '../core/guard.ts';
import { inside } from '../core/layout.ts';
import { keyOf } from '../core/lookup.ts';
import type { Page } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { PANE, sessionOf } from '../core/view.ts';
import { TAKE_BACK } from '../inbox/always.ts';
import { goOn } from '../next/go-on.ts';
import { toggleFill } from '../pane/conversation-keys.ts';
import { mainPane } from '../pane/pane.ts';
import { scrollBy } from '../pane/reading.ts';
import { screenful } from '../pane/transcript-actions.ts';
import { hintAtInterrupt } from '../session/interrupt-hint.ts';
import { whyUnseen } from '../writing/draft-sharing.ts';
import { draftField, draftOf } from '../writing/drafts.ts';
import { attachedLines } from '../writing/images.ts';
import { recall } from '../writing/recall.ts';
import { moveRow, TEXT, withField } from '../writing/text.ts';
import { COMPLETION, completersFor, completeWord, completionMenu, menuOf } from './completion.ts';
import type { Composing } from './draft.ts';
import { kindOfDraft } from './draft-kinds.ts';
import { searchHistory } from './history-page.ts';
import { messageTo } from './message-draft.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    composer:
      | 'send'
      | 'switch'
      | 'older'
      | 'newer'
      | 'page-up'
      | 'page-down'
      | 'plan'
      | 'search'
      | 'fill'
      | 'inbox'
      | 'leave';
  }
}

function submit(scene: Scene, focus: Composing): ActionResult {
  const text = editorText(draftOf(scene.view, focus.session));
  if (text.trim() === '') return `Type a message first, or leave with ${keyOf(scene, 'composer.leave')}.`;
  return whyUnseen(scene.view, focus.session) ?? kindOfDraft(scene, focus.session).submit(scene, focus, text);
}

function isEmpty({ view }: Scene): boolean {
  return view.focus.type === 'composer' && editorText(draftOf(view, view.focus.session)) === '';
}

function walk(direction: 'up' | 'down'): Handler {
  return withField((field, scene) => {
    const moved = moveRow(scene, field, direction);
    return moved
      ? field.set(moved)
      : (recall(scene.view, sessionOf(scene.view.focus) ?? '', direction) ?? {});
  });
}

/** If the key slipped into a sentence, the rest of that must not act on another session. */
function toNext(scene: Scene): ActionResult {
  const next = goOn(scene);
  if (next.focus?.type !== 'pane' || isEmpty(scene)) return next;
  return { ...next, guard: expectProse(scene.view.guard, scene.now) };
}

const COMPOSER: ActionGroup = {
  title: 'Composer',
  actions: [
    {
      id: 'composer.send',
      keys: ['enter'],
      title: 'Send, and stay for the next message',
      hint: (scene) => kindOfDraft(scene, sessionOf(scene.view.focus) ?? '').verb,
      run: withFocus('composer', submit),
    },
    {
      id: 'composer.switch',
      keys: ['ctrl+t'],
      title: 'Switch between steer and follow-up',
      hint: ({ view: { focus } }) =>
        focus.type === 'composer' && focus.mode === 'steer' ? 'follow-up' : 'steer',
      run: withFocus('composer', (_, focus) => ({
        focus: { ...focus, mode: focus.mode === 'steer' ? 'follow-up' : 'steer' },
      })),
    },
    {
      id: 'composer.older',
      keys: ['up'],
      title: 'Up a row, then to older messages',
      hint: 'history',
      run: walk('up'),
    },
    { id: 'composer.newer', keys: ['down'], title: 'Down a row, then to newer messages', run: walk('down') },
    {
      id: 'composer.search',
      keys: ['ctrl+r'],
      spareKeys: [],
      title: 'Search your earlier messages',
      run: withFocus('composer', ({ view }, { session }) => searchHistory(view, session)),
    },
    {
      id: 'composer.fill',
      keys: ['alt+z', 'f2'],
      spareKeys: [],
      title: 'Fill the window with the conversation, or show the list again',
      run: toggleFill,
    },
    {
      id: 'composer.page-up',
      keys: ['pageup'],
      title: 'Scroll the transcript up',
      run: (scene) => scrollBy(mainPane(scene), -screenful(scene)),
    },
    {
      id: 'composer.page-down',
      keys: ['pagedown'],
      title: 'Scroll the transcript down',
      run: (scene) => scrollBy(mainPane(scene), screenful(scene)),
    },
    { id: 'composer.plan', keys: ['shift+tab'], title: 'Plan mode on or off', run: togglePlan },
    {
      id: 'composer.inbox',
      keys: ['tab'],
      title: 'Answer requests and come back, or else go to what needs you next',
      run: toNext,
    },
    {
      id: 'composer.leave',
      keys: ['escape'],
      title: 'Leave, keeping the draft',
      hint: (scene) => (isEmpty(scene) ? 'leave' : 'keep draft'),
      run: (scene) => ({ focus: PANE, ...hintAtInterrupt(scene) }),
    },
  ],
};

export const composerPage: Page<'composer'> = {
  keymaps: [
    { groups: [TEXT, COMPOSER, TAKE_BACK], takesText: true },
    { when: (scene) => menuOf(scene) !== null, groups: [COMPLETION, TEXT, COMPOSER], takesText: true },
  ],
  errands: { completeWord },
  completes: (_, { session }) => ({ draft: session, completers: completersFor(session) }),
  beside: () => 'transcript',
  field: (scene, { session }) => ({
    ...draftField(scene.view, session),
    takesImages: messageTo(scene, session).takesImages,
    runsCommands: true,
    placeholder: 'Type a message, / for commands or ! for the shell',
  }),
  fieldTitle: (scene, focus) => kindOfDraft(scene, focus.session).title(scene, focus),
  menu: completionMenu,
  attached: (scene, { session }) =>
    attachedLines(scene, messageTo(scene, session), inside(scene.size.columns)),
  wayOut: 'composer.leave',
  yieldsToClick: isEmpty,
};
