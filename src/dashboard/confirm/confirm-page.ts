/** A question in the dock that `y` answers, and never the key that asked it. Whoever asks it says what follows. */

import { hostOf } from '../../model/host.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Session } from '../../model/session.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { type Action, type ActionGroup, withFocus } from '../core/action.ts';
import { type Change, notify } from '../core/change.ts';
import { expectLateKey } from '../core/guard.ts';
import { actionNamed, keyOf } from '../core/lookup.ts';
import type { Page } from '../core/page.ts';
import { recordOf, recordsOf, type Scene } from '../core/scene.ts';
import { type Focus, type FocusOn, PANE } from '../core/view.ts';
import { whenAnyConnected, whenConnected } from '../machines/machines.ts';
import { theme } from '../widgets/theme.ts';

declare module '../core/view.ts' {
  interface PageStates {
    confirm: Confirmation & {
      /** Noted as it opens: the key that led to it, and the requests that were open. */
      opened?: { key: string | null; requests: readonly string[] };
    };
  }
  interface ActionIds {
    confirm: Answer | 'cancel';
  }
}

export type Answer =
  | 'archive'
  | 'resume'
  | 'retry'
  | 'compact'
  | 'clear-context'
  | 'send'
  | 'interrupt'
  | 'stop'
  | 'remove'
  | 'stop-background'
  | 'open'
  | 'loosen'
  | 'revoke'
  | 'discard'
  | 'unpause'
  | 'clear'
  | 'extend'
  | 'cancel-tasks'
  | 'load'
  | 'repin';

interface Confirmation {
  /** Names the action that confirms it. */
  answer: Answer;
  session?: string;
  /** The id that tells on which machine it acts, if not the session's. */
  subject?: string;
  /** What it stands over, and goes back to. */
  from: Focus;
  question(scene: Scene): string;
  /** What the person is about to cause. */
  lines(scene: Scene, width: number): Line[];
  act(scene: Scene): Change;
}

export function confirm(confirmation: Confirmation): Change {
  return { focus: { type: 'confirm', ...confirmation } };
}

interface SessionConfirmation {
  answer: Answer;
  from?: Focus;
  question(name: string): string;
  consequence(record: SessionRecord): string;
  act(session: Session): Change;
}

/** It is worded, and acts, by the session as that is at the time. */
export function confirmFor(
  session: string,
  { answer, from = PANE, question, consequence, act }: SessionConfirmation,
): Change {
  return confirm({
    answer,
    session,
    from,
    question: (scene) => question(cleanLine(recordOf(scene, session)?.session.name ?? '')),
    lines(scene, width) {
      const record = recordOf(scene, session);
      return record ? wrap([span(consequence(record))], width) : [];
    },
    act(scene) {
      const record = recordOf(scene, session);
      return record ? act(record.session) : {};
    },
  });
}

const act = withFocus('confirm', (scene, focus) => ({ focus: focus.from, ...focus.act(scene) }));

/** For someone whose own keys leave a confirmation none. */
const SPARE_KEYS = ['y', 'Y', 'ctrl+y', 'f2'];

/** After this long, a key is more likely meant for something else. */
const LAPSE_MS = 60_000;

function confirmingKeys(scene: Scene, bound: readonly string[]): readonly string[] {
  const { focus } = scene.view;
  if (focus.type !== 'confirm') return bound;
  const taken = [focus.opened?.key, ...(actionNamed(scene, 'confirm.cancel')?.keys ?? [])];
  const isFree = (key: string) => !taken.includes(key);
  return bound.some(isFree) ? bound.filter(isFree) : SPARE_KEYS.filter(isFree).slice(0, 1);
}

function answerKey(answer: Answer, title: string, hint: string = answer): Action {
  return {
    id: `confirm.${answer}`,
    keys: ['y'],
    sameKeysAs: 'approval.approve',
    keysNow: confirmingKeys,
    title: `Yes, ${title}`,
    hint,
    caution: 'decision',
    applies: ({ view: { focus } }) => focus.type === 'confirm' && focus.answer === answer,
    run: whenConnected(act),
  };
}

/** What allows more has keys of its own, among them the `A` that people know from version 0.1.0. */
const ALLOWING = { keys: ['y', 'A'], sameKeysAs: 'confirm.loosen' } as const;

const CONFIRM: ActionGroup = {
  title: 'Confirmation',
  actions: [
    answerKey('compact', 'compact'),
    answerKey('clear-context', 'clear the context', 'clear'),
    answerKey('send', 'send the unknown command as it is'),
    answerKey('interrupt', 'interrupt'),
    answerKey('stop', 'stop'),
    answerKey('remove', 'remove'),
    answerKey('archive', 'archive the marked sessions, or bring them back', 'confirm'),
    answerKey('resume', 'resume the marked sessions'),
    answerKey('retry', 'retry the marked sessions'),
    answerKey('stop-background', 'stop the background command or the wake-up', 'stop it'),
    answerKey('open', 'open it, and end what it has in the background'),
    {
      ...answerKey('loosen', 'allow the agent more', 'allow'),
      ...ALLOWING,
      sameKeysAs: undefined,
      spareKeys: [],
    },
    answerKey('revoke', 'revoke'),
    answerKey('discard', 'discard the hunk or the file'),
    {
      ...answerKey('unpause', 'let grants allow again and goals go on', 'allow again'),
      ...ALLOWING,
      run: whenAnyConnected(act),
    },
    answerKey('clear', 'clear the goal'),
    answerKey('extend', 'extend the goal'),
    answerKey('cancel-tasks', 'cancel the tasks', 'confirm'),
    answerKey('load', 'load the backlog file'),
    {
      ...answerKey('repin', 'accept the pinned file as it is, and resume the goal', 'accept and resume'),
      ...ALLOWING,
    },
    {
      id: 'confirm.cancel',
      keys: ['escape'],
      title: 'Cancel, as any other key does',
      hint: 'cancel',
      run: withFocus('confirm', (_, { from }) => ({ focus: from })),
    },
  ],
};

function cancel({ from }: Confirmation, reason: string): Change {
  return { focus: from, ...notify('ignored', `Cancelled: ${reason}.`) };
}

/** A new request calls for the same key, which must not confirm this in its place. */
function sync(scene: Scene, focus: FocusOn<'confirm'>): Change {
  const { opened } = focus;
  const requests = recordsOf(scene).flatMap((record) => record.requests.map(({ id }) => id));
  if (!opened) return { focus: { ...focus, opened: { key: scene.view.guard.lastKey, requests } } };
  if (requests.every((id) => opened.requests.includes(id))) return {};
  // The answer may be on its way, and `A` would archive where the focus returns.
  const answers = actionNamed(scene, `confirm.${focus.answer}`)?.keys ?? [];
  const guard = expectLateKey(scene.view.guard, scene.now, answers);
  return { ...cancel(focus, 'a new request came in'), guard };
}

export const confirmPage: Page<'confirm'> = {
  keymaps: [{ groups: [CONFIRM] }],
  machine: ({ view }, { subject, session }) => hostOf(subject ?? session ?? view.selected ?? ''),
  over: (_, { from }) => from,
  dock: (scene, { answer, question, lines }) => ({
    title: [span(question(scene), { ...theme.attention, ...theme.strong })],
    note: [span(keyOf(scene, `confirm.${answer}`), theme.person), span(' confirms', theme.quiet)],
    lines: lines(scene, scene.size.columns - 2),
  }),
  sync,
  shown: (scene, { question, lines }) =>
    JSON.stringify([question(scene), lines(scene, scene.size.columns - 2)]),
  errands: {
    lapse: (_, focus) => ({
      subject: focus.opened,
      afterMs: LAPSE_MS,
      update: () => cancel(focus, 'it was not confirmed within a minute'),
    }),
  },
  onOtherKey(scene, focus) {
    if (scene.view.guard.lastKey !== focus.opened?.key) return cancel(focus, 'that was another key');
    const [yes, no] = [keyOf(scene, `confirm.${focus.answer}`), keyOf(scene, 'confirm.cancel')];
    return notify('ignored', `${yes} confirms, and ${no} cancels.`);
  },
  wayOut: 'confirm.cancel',
};
