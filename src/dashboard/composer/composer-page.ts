import { hostOf } from '../../model/host.ts';
import type { MessageMode } from '../../model/message.ts';
import type { Session } from '../../model/session.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { createHistory, newer, older, remember } from '../../terminal/editor/history.ts';
import { togglePlan } from '../controls/settings.ts';
import { type ActionGroup, type ActionResult, type Handler, withFocus } from '../core/action.ts';
import { call } from '../core/change.ts';
import { after, COMPLETE_MS } from '../core/errand.ts';
import { inside } from '../core/layout.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { type FocusOn, PANE, type View } from '../core/view.ts';
import { TAKE_BACK } from '../inbox/always.ts';
import { focusInbox } from '../inbox/groups.ts';
import { isConnected, whyAway } from '../machines/machines.ts';
import { mainPane } from '../pane/pane.ts';
import { scrollBy } from '../pane/reading.ts';
import { screenful } from '../pane/transcript-actions.ts';
import { FOLLOWING } from '../transcript/reading.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { whyUnseen } from '../writing/draft-sharing.ts';
import { acknowledged, draftField, draftOf, takenBack, withDraft } from '../writing/drafts.ts';
import { attachedImages, attachedLines, type DraftMessage, withImages } from '../writing/images.ts';
import { moveRow, TEXT, withField } from '../writing/text.ts';
import { COMPLETION, findOffers, menuOf, wordToComplete } from './completion.ts';

declare module '../core/view.ts' {
  interface PageStates {
    composer: { session: string; mode: MessageMode };
  }
  interface ActionIds {
    composer: 'send' | 'switch' | 'older' | 'newer' | 'page-up' | 'page-down' | 'plan' | 'inbox' | 'leave';
  }
}

/** What the person had typed before they went back through the history. */
function draftSetAside({ history }: View): Editor | undefined {
  return history.depth > 0 ? history.left.get(0) : undefined;
}

function send(scene: Scene, { session, mode }: FocusOn<'composer'>): ActionResult {
  const { view } = scene;
  const text = editorText(draftOf(view, session));
  if (text.trim() === '') return 'Type a message first.';
  const unseen = whyUnseen(view, session);
  if (unseen) return unseen;
  const away = whyAway(scene);
  if (away) return `${away} Your draft is kept.`;
  // Images are read before they are sent, and a later message must not overtake them.
  if (view.sending.some((earlier) => earlier.session === session && earlier.hasImages))
    return 'The last message is still on its way. Your draft is kept.';
  const images = attachedImages(scene, messageTo(scene, session));
  const sending = { session, text, hasImages: images.length > 0 };
  const done = (later: Scene) => acknowledged(later.view, sending);
  const failed = (later: Scene) => takenBack(later.view, sending);
  return {
    ...withDraft(view, session, draftSetAside(view) ?? createEditor()),
    focus: PANE,
    reading: { ...FOLLOWING, unfolded: view.reading.unfolded },
    sending: [...view.sending, sending],
    history: remember(view.history, text),
    effect: withImages(
      images,
      (uploads) => call('message/send', { session, text, mode, ...uploads }, { done, failed }),
      failed,
    ),
  };
}

function walk(direction: 'up' | 'down'): Handler {
  return withField((field, scene) => {
    const { view } = scene;
    const moved = moveRow(scene, field, direction);
    if (moved) return field.set(moved);
    const recalled = (direction === 'up' ? older : newer)(view.history, field.editor);
    return recalled ? { ...field.set(recalled.editor), history: recalled.history } : {};
  });
}

/** If both the draft and a recalled text are at hand, the draft stays, and the other remains in the history. */
function leave({ view }: Scene, { session }: FocusOn<'composer'>): ActionResult {
  const aside = draftSetAside(view);
  if (!aside || editorText(aside) === '') return { focus: PANE, history: createHistory(view.history.texts) };
  const history = remember(view.history, editorText(draftOf(view, session)));
  return { focus: PANE, history, ...withDraft(view, session, aside) };
}

const COMPOSER: ActionGroup = {
  title: 'Composer',
  actions: [
    { id: 'composer.send', keys: ['enter'], title: 'Send', hint: 'send', run: withFocus('composer', send) },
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
    { id: 'composer.inbox', keys: ['tab'], title: 'Answer requests, then come back', run: focusInbox },
    {
      id: 'composer.leave',
      keys: ['escape'],
      title: 'Leave, keeping the draft',
      hint: 'keep draft',
      run: withFocus('composer', leave),
    },
  ],
};

function messageTo(scene: Scene, id: string): DraftMessage {
  const { cwd = '', capabilities } = recordOf(scene, id)?.session ?? {};
  return {
    editor: draftOf(scene.view, id),
    machine: hostOf(id),
    directory: cwd,
    takesImages: capabilities?.images ?? false,
  };
}

function whatHappens(mode: MessageMode, session: Session | undefined): [verb: string, fate: string] {
  if (mode === 'follow-up') return ['Follow-up for', session?.turn ? 'waits for its own turn' : ''];
  if (session?.turn?.purpose === 'compact') return ['Steer', 'goes out after compacting'];
  if (session?.turn?.purpose === 'review') return ['Steer', 'goes out after the review'];
  if (session?.turn && !session.capabilities.steer) return ['Queue for', 'this agent cannot be steered'];
  if (session?.turn) return ['Steer', 'joins the running turn'];
  return ['Message to', session?.state === 'stopped' ? 'resumes it' : 'starts a turn'];
}

export const composerPage: Page<'composer'> = {
  keymaps: [
    { groups: [TEXT, COMPOSER, TAKE_BACK], takesText: true },
    { when: (scene) => menuOf(scene) !== null, groups: [COMPLETION, TEXT, COMPOSER], takesText: true },
  ],
  errands: {
    completeWord(scene) {
      const word = wordToComplete(scene);
      if (!word || !isConnected(scene)) return null;
      return after(COMPLETE_MS, `${word.place} ${word.query}`, findOffers(word));
    },
  },
  beside: () => 'transcript',
  field: (scene, { session }) => ({
    ...draftField(scene.view, session),
    takesImages: messageTo(scene, session).takesImages,
  }),
  fieldTitle(scene, { session, mode }) {
    const record = recordOf(scene, session);
    const [verb, fate] = whatHappens(mode, record?.session);
    return dockTitle(verb, { record, remark: fate && `· ${fate}` });
  },
  menu(scene) {
    const menu = menuOf(scene);
    return menu && { title: menu.word.completer.title, entries: menu.offers, index: menu.index };
  },
  attached: (scene, { session }) =>
    attachedLines(scene, messageTo(scene, session), inside(scene.size.columns)),
  wayOut: 'composer.leave',
};
