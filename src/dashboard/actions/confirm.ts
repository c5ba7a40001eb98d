/** The second key, for each deed that takes one. */

import { describeLeftover, type Leftover } from '../../model/work.ts';
import { type Change, call, type Effect, notify } from '../change.ts';
import { recordOf, type Scene } from '../scene.ts';
import { changeSettings } from '../session/settings.ts';
import { type Deed, type Focus, type FocusOn, focusBehind, PANE } from '../view.ts';
import { type Action, type Outcome, whenAnyConnected, whenConnected } from './action.ts';
import { resumption } from './goal.ts';
import { openInterface } from './moves.ts';

type Confirming = FocusOn<'confirm'>;
type ConfirmingOf<D extends Confirming['deed']> = Confirming & { deed: D };

function confirming<D extends Confirming['deed']>(
  deed: D,
  act: (scene: Scene, focus: ConfirmingOf<D>) => Outcome,
  whenReached = whenConnected,
): Omit<Action, 'keys' | 'title'> {
  const isAsked = (focus: Focus): focus is ConfirmingOf<D> => focus.type === 'confirm' && focus.deed === deed;
  return {
    id: `confirm.${deed}`,
    caution: 'alone',
    applies: ({ view }) => isAsked(view.focus),
    run: whenReached((scene) => (isAsked(scene.view.focus) ? act(scene, scene.view.focus) : {})),
  };
}

/** What is kept, and why, stays on screen until the next key. */
function removed(_: Scene, { worktree }: { worktree?: Leftover }): Change {
  if (!worktree) return notify('done', 'Removed. Its files stay.');
  return notify(worktree.keptBecause ? 'failed' : 'done', `Removed. ${describeLeftover(worktree)}`);
}

function sessionDeed(deed: Deed, key: string): Action {
  const act = (session: string) =>
    deed === 'remove'
      ? call('session/remove', { session }, { done: removed })
      : call(`session/${deed}`, { session });
  return {
    ...confirming(deed, (_, { session }) => ({ focus: PANE, effect: act(session) })),
    keys: [key],
    sameKeysAs: `session.${deed}`,
    title: `Yes, ${deed}`,
    hint: deed,
  };
}

function goalDeed(deed: 'clear' | 'repin', act: (session: string, from: Focus) => Change) {
  return confirming(deed, (scene, { session, goal, from }) =>
    recordOf(scene, session)?.session.goal?.id === goal
      ? act(session, from)
      : { focus: from, ...notify('ignored', "That is no longer the session's goal.") },
  );
}

function unpause(): Effect {
  const done = () => notify('done', 'Grants allow again, and goals go on.');
  return call('grant/pause', { paused: false }, { done });
}

export const CONFIRM: Action[] = [
  { ...sessionDeed('compact', 'c'), caution: 'second' },
  sessionDeed('interrupt', 'x'),
  sessionDeed('stop', 'X'),
  sessionDeed('remove', 'D'),
  {
    ...confirming('stop-background', (_, { session, task }) => ({
      focus: PANE,
      effect: call('session/stop-background', { session, task: task.id }),
    })),
    keys: ['x'],
    sameKeysAs: 'session.interrupt',
    title: 'Yes, stop the background command or the wake-up',
    hint: 'stop it',
  },
  {
    ...confirming('open', (_, { session }) => ({ focus: PANE, effect: openInterface(session) })),
    keys: ['O'],
    sameKeysAs: 'session.open',
    title: 'Yes, open it, and end what it has in the background',
    hint: 'open',
  },
  {
    ...confirming('loosen', (scene, focus) => {
      const session = recordOf(scene, focus.session)?.session;
      return session ? { focus: PANE, effect: changeSettings(session, focus.settings) } : {};
    }),
    keys: ['A'],
    title: 'Yes, allow the agent more',
    hint: 'allow',
  },
  {
    ...confirming('revoke', (_, { from, grant }) => ({
      focus: from,
      effect: call('grant/revoke', { grant: grant.id }),
    })),
    keys: ['X'],
    sameKeysAs: 'grants.revoke',
    title: 'Yes, revoke',
    hint: 'revoke',
  },
  {
    ...confirming('unpause', (_, { from }) => ({ focus: from, effect: unpause() }), whenAnyConnected),
    keys: ['A'],
    sameKeysAs: 'confirm.loosen',
    title: 'Yes, let grants allow again and goals go on',
    hint: 'allow again',
  },
  {
    ...goalDeed('clear', (session) => ({ focus: PANE, effect: call('goal/clear', { session }) })),
    keys: ['X'],
    sameKeysAs: 'goal.clear',
    title: 'Yes, clear the goal',
    hint: 'clear',
  },
  {
    ...goalDeed('repin', (session, from) => ({ focus: from, effect: resumption(session) })),
    keys: ['A'],
    sameKeysAs: 'confirm.loosen',
    title: 'Yes, accept the pinned file as it is, and resume the goal',
    hint: 'accept and resume',
  },
  {
    id: 'confirm.cancel',
    keys: ['escape'],
    title: 'Cancel, as any other key does',
    hint: 'cancel',
    run: ({ view }) => ({ focus: focusBehind(view.focus) }),
  },
];
