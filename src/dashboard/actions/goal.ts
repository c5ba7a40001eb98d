import { whyNotOwned } from '../../model/elsewhere.ts';
import { type Goal, isFinished, isPursued, pinToAccept } from '../../model/goal.ts';
import type { Session } from '../../model/session.ts';
import { call, type Effect, notify } from '../change.ts';
import { goalPage, goalsOf, shownGoal } from '../goals/goal-page.ts';
import { canResume } from '../goals/standing.ts';
import { recordOf, type Scene, selectedRecord } from '../scene.ts';
import { type Focus, PANE } from '../view.ts';
import { type Action, type Outcome, type Run, whenConnected, withFocus, withSession } from './action.ts';
import { paging } from './paging.ts';

const NO_GOAL = 'This session has no goal.';

export function goalFocus(session: string): Focus {
  return { type: 'goal', session, scroll: 0, unfolded: false, earlier: null, archive: null };
}

function formFocus(session: string): Focus {
  return { type: 'goal-form', session, review: null };
}

export const GOAL_KEYS: Action[] = [
  {
    id: 'goal.open',
    keys: ['o'],
    title: 'Goal: set one, or see how it stands',
    hint: (scene) => (selectedRecord(scene)?.session.goal ? null : 'goal'),
    caution: 'last',
    palette: true,
    run: withSession(({ purpose }, { session }) => {
      const { id, goal } = session;
      if (goal) return { focus: goalFocus(id) };
      return purpose.type === 'watch' ? NO_GOAL : (whyNotOwned(session) ?? { focus: formFocus(id) });
    }),
  },
  {
    id: 'goal.archive',
    keys: [],
    title: 'Earlier goals, with their evidence',
    palette: true,
    run: withSession((_, { session }) => ({ focus: goalFocus(session.id) })),
  },
];

export function resumption(session: string): Effect {
  return call('goal/resume', { session }, { done: () => notify('done', 'The goal goes on.') });
}

/** Resuming accepts the pinned file whose change blocked the goal, so then it asks. */
export function resumeGoal({ view }: Scene, { id: session }: Session, goal: Goal): Outcome {
  if (goal.pausedWithAll) return 'All grants and goals are paused. End that pause first.';
  if (!canResume(goal)) return 'The goal is neither paused nor blocked.';
  if (pinToAccept(goal) === undefined) return { effect: resumption(session) };
  return { focus: { type: 'confirm', deed: 'repin', session, goal: goal.id, from: view.focus } };
}

function withPresentGoal(run: (scene: Scene, session: Session, goal: Goal) => Outcome): Run {
  return whenConnected(
    withFocus('goal', (scene, focus) => {
      const session = recordOf(scene, focus.session)?.session;
      if (!session?.goal) return NO_GOAL;
      return shownGoal(scene, focus) === session.goal
        ? run(scene, session, session.goal)
        : 'This goal is in the archive.';
    }),
  );
}

export const GOAL_CONTROLS: Action[] = [
  {
    id: 'goal.pause',
    keys: ['p'],
    title: 'Pause the goal; a running turn goes on',
    hint: 'pause',
    caution: 'alone',
    run: withPresentGoal((_, { id }, goal) =>
      isPursued(goal) ? { effect: call('goal/pause', { session: id }) } : 'The goal is not being pursued.',
    ),
  },
  {
    id: 'goal.resume',
    keys: ['R'],
    title: 'Resume the goal',
    hint: 'resume',
    caution: 'alone',
    run: withPresentGoal(resumeGoal),
  },
  {
    id: 'goal.follow',
    keys: ['a'],
    title: 'Set a new goal that follows the finished one',
    hint: 'new goal',
    caution: 'last',
    run: withFocus('goal', (scene, { session }) => {
      const goal = recordOf(scene, session)?.session.goal;
      return goal && !isFinished(goal)
        ? 'The goal is not finished. Clear it first.'
        : { focus: formFocus(session) };
    }),
  },
  {
    id: 'goal.clear',
    keys: ['X'],
    title: 'Clear the goal, which moves it to the archive',
    hint: 'clear',
    run: withPresentGoal(({ view }, { id: session }, { id: goal }) => ({
      focus: { type: 'confirm', deed: 'clear', session, goal, from: view.focus },
    })),
  },
];

function step(distance: -1 | 1): Run {
  return withFocus('goal', (scene, focus) => {
    const goals = goalsOf(scene, focus);
    const shown = shownGoal(scene, focus);
    const next = shown && goals[goals.indexOf(shown) + distance];
    if (!next) return `There is no ${distance < 0 ? 'earlier' : 'later'} goal.`;
    return { focus: { ...focus, earlier: next === goals.at(-1) ? null : next.id, scroll: 0 } };
  });
}

export const GOAL: Action[] = [
  ...paging({
    name: 'goal',
    page: goalPage,
    scrollTo: ({ view: { focus } }, scroll) => (focus.type === 'goal' ? { focus: { ...focus, scroll } } : {}),
  }),
  {
    id: 'goal.evidence',
    keys: ['enter'],
    title: 'Show all of the evidence, or only its end again',
    run: withFocus('goal', (_, focus) => ({ focus: { ...focus, unfolded: !focus.unfolded } })),
  },
  { id: 'goal.earlier', keys: ['['], title: 'The goal before this one', hint: 'earlier', run: step(-1) },
  { id: 'goal.later', keys: [']'], title: 'The goal after this one', hint: 'later', run: step(1) },
  { id: 'goal.close', keys: ['escape', 'q'], title: 'Go back', hint: 'back', run: () => ({ focus: PANE }) },
];
