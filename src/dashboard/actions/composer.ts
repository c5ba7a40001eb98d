import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { createHistory, newer, older, remember } from '../../terminal/editor/history.ts';
import { call } from '../change.ts';
import { whyAway } from '../machines/machines.ts';
import { scrollBy } from '../pane/reading.ts';
import type { Scene } from '../scene.ts';
import { FOLLOWING, type FocusOn, PANE, type View } from '../view.ts';
import { acknowledged, draftOf, takenBack, withDraft } from '../writing/drafts.ts';
import { moveRow } from '../writing/field.ts';
import { attachedImages, withImages } from '../writing/images.ts';
import { type Action, type Outcome, type Run, withFocus } from './action.ts';
import { focusInbox } from './general.ts';
import { togglePlan } from './settings.ts';
import { withField } from './text.ts';
import { transcriptPage } from './transcript.ts';

/** What the person had typed before they went back through the history. */
function draftSetAside({ history }: View): Editor | undefined {
  return history.depth > 0 ? history.left.get(0) : undefined;
}

function send(scene: Scene, { session, mode }: FocusOn<'composer'>): Outcome {
  const { view } = scene;
  const text = editorText(draftOf(view, session));
  if (text.trim() === '') return 'Type a message first.';
  const away = whyAway(scene);
  if (away) return `${away} Your draft is kept.`;
  // Images are read before they are sent, and a later message must not overtake them.
  if (view.sending.some((earlier) => earlier.session === session && earlier.hasImages))
    return 'The last message is still on its way. Your draft is kept.';
  const images = attachedImages(scene);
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

function walk(direction: 'up' | 'down'): Run {
  return withField((field, { view }) => {
    const moved = moveRow(field, direction);
    if (moved) return field.set(moved);
    const recalled = (direction === 'up' ? older : newer)(view.history, field.editor);
    return recalled ? { ...field.set(recalled.editor), history: recalled.history } : {};
  });
}

/** If both the draft and a recalled text are at hand, the draft stays, and the other remains in the history. */
function leave({ view }: Scene, { session }: FocusOn<'composer'>): Outcome {
  const aside = draftSetAside(view);
  if (!aside || editorText(aside) === '') return { focus: PANE, history: createHistory(view.history.texts) };
  const history = remember(view.history, editorText(draftOf(view, session)));
  return { focus: PANE, history, ...withDraft(view, session, aside) };
}

export const COMPOSER: Action[] = [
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
    run: (scene) => scrollBy(scene, -transcriptPage(scene)),
  },
  {
    id: 'composer.page-down',
    keys: ['pagedown'],
    title: 'Scroll the transcript down',
    run: (scene) => scrollBy(scene, transcriptPage(scene)),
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
];
