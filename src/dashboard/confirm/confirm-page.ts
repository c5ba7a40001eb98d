/** A question in the dock that a second key answers. Whoever asks it says what follows. */

import { hostOf } from '../../model/host.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Session } from '../../model/session.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { type Action, type ActionGroup, withFocus } from '../core/action.ts';
import { type Change, notify } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { type ActionId, type Focus, PANE } from '../core/view.ts';
import { whenAnyConnected, whenConnected } from '../machines/machines.ts';
import { theme } from '../widgets/theme.ts';

declare module '../core/view.ts' {
  interface PageStates {
    confirm: Confirmation;
  }
  interface ActionIds {
    confirm: Answer | 'cancel';
  }
}

type Answer =
  | 'compact'
  | 'interrupt'
  | 'stop'
  | 'remove'
  | 'stop-background'
  | 'open'
  | 'loosen'
  | 'revoke'
  | 'unpause'
  | 'clear'
  | 'repin';

interface Confirmation {
  /** The key that confirms it. */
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

function answerKey(
  answer: Answer,
  key: string,
  sameKeysAs: ActionId | undefined,
  title: string,
  hint: string = answer,
): Action {
  return {
    id: `confirm.${answer}`,
    keys: [key],
    sameKeysAs,
    title: `Yes, ${title}`,
    hint,
    caution: 'alone',
    applies: ({ view: { focus } }) => focus.type === 'confirm' && focus.answer === answer,
    run: whenConnected(act),
  };
}

const CONFIRM: ActionGroup = {
  title: 'Confirmation',
  actions: [
    { ...answerKey('compact', 'c', 'session.compact', 'compact'), caution: 'second' },
    answerKey('interrupt', 'x', 'session.interrupt', 'interrupt'),
    answerKey('stop', 'X', 'session.stop', 'stop'),
    answerKey('remove', 'D', 'session.remove', 'remove'),
    answerKey(
      'stop-background',
      'x',
      'session.interrupt',
      'stop the background command or the wake-up',
      'stop it',
    ),
    answerKey('open', 'O', 'session.open', 'open it, and end what it has in the background'),
    answerKey('loosen', 'A', undefined, 'allow the agent more', 'allow'),
    answerKey('revoke', 'X', 'grants.revoke', 'revoke'),
    {
      ...answerKey('unpause', 'A', 'confirm.loosen', 'let grants allow again and goals go on', 'allow again'),
      run: whenAnyConnected(act),
    },
    answerKey('clear', 'X', 'goal.clear', 'clear the goal'),
    answerKey(
      'repin',
      'A',
      'confirm.loosen',
      'accept the pinned file as it is, and resume the goal',
      'accept and resume',
    ),
    {
      id: 'confirm.cancel',
      keys: ['escape'],
      title: 'Cancel, as any other key does',
      hint: 'cancel',
      run: withFocus('confirm', (_, { from }) => ({ focus: from })),
    },
  ],
};

export const confirmPage: Page<'confirm'> = {
  keymaps: [{ groups: [CONFIRM] }],
  machine: ({ view }, { subject, session }) => hostOf(subject ?? session ?? view.selected ?? ''),
  over: (_, { from }) => from,
  dock: (scene, { answer, question, lines }) => ({
    title: [span(question(scene), { ...theme.attention, ...theme.strong })],
    note: [span(keyOf(scene, `confirm.${answer}`), theme.person), span(' confirms', theme.quiet)],
    lines: lines(scene, scene.size.columns - 2),
  }),
  onOtherKey: (_, { from }) => ({ focus: from, ...notify('ignored', 'Cancelled: that was another key.') }),
  wayOut: 'confirm.cancel',
};
