import { whyNotContinued } from '../../model/elsewhere.ts';
import { shortPath } from '../../model/format.ts';
import { type Goal, isFinished, isPursued, pinToAccept } from '../../model/goal.ts';
import type { Session } from '../../model/session.ts';
import { revealLine } from '../../terminal/clean.ts';
import { confirmFor } from '../confirm/confirm-page.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  type Handler,
  WATCHING,
  withFocus,
  withSession,
} from '../core/action.ts';
import { type Change, call, type Effect, notify } from '../core/change.ts';
import { soon } from '../core/errand.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene, selectedRecord } from '../core/scene.ts';
import { type Focus, PANE } from '../core/view.ts';
import { isConnected, whenConnected } from '../machines/machines.ts';
import { type PagingVerb, paging } from '../widgets/motions.ts';
import { KEEP_GOING } from './auto.ts';
import { askToExtend } from './extend.ts';
import { goalBody, goalsOf, shownGoal } from './goal-body.ts';
import { canResume } from './summary.ts';

declare module '../core/view.ts' {
  interface PageStates {
    goal: {
      session: string;
      scroll: number;
      /** Whether the evidence is shown whole. */
      unfolded: boolean;
      /** The id of the archived goal that is shown in place of the latest. */
      earlier: string | null;
      /** Null until it has loaded. */
      archive: readonly Goal[] | null;
    };
  }
  interface ActionIds {
    goal: PagingVerb | Control | 'open' | 'auto' | 'archive' | 'evidence' | 'earlier' | 'later' | 'close';
  }
}

type Control = 'pause' | 'resume' | 'extend' | 'extend-selected' | 'follow' | 'clear';

const NO_GOAL = 'This session has no goal.';

function goalFocus(session: string): Focus {
  return { type: 'goal', session, scroll: 0, unfolded: false, earlier: null, archive: null };
}

function formFocus(session: string): Focus {
  return { type: 'goal-form', session, confirming: null, scroll: 0 };
}

const GOAL_KEYS: Action[] = [
  {
    id: 'goal.open',
    keys: ['o'],
    title: 'Goal: set one, or see how it stands',
    serves: WATCHING,
    hint: (scene) => (selectedRecord(scene)?.session.goal ? null : 'goal'),
    caution: 'last',
    palette: true,
    run: withSession(({ purpose }, { session }) => {
      const { id, goal } = session;
      if (goal) return { focus: goalFocus(id) };
      return purpose.type === 'watch' ? NO_GOAL : (whyNotContinued(session) ?? { focus: formFocus(id) });
    }),
  },
  KEEP_GOING,
  {
    id: 'goal.extend-selected',
    keys: ['+'],
    spareKeys: [],
    title: 'Extend an exhausted goal, so that it goes on',
    palette: true,
    run: whenConnected(withSession((scene, { session }) => askToExtend(scene, session))),
  },
  {
    id: 'goal.archive',
    keys: [],
    title: 'Earlier goals, with their evidence',
    serves: WATCHING,
    palette: true,
    run: withSession((_, { session }) => ({ focus: goalFocus(session.id) })),
  },
];

function resumption(session: string): Effect {
  return call('goal/resume', { session }, { done: () => notify('done', 'The goal goes on.') });
}

/** Resuming accepts the pinned file whose change blocked the goal, so then it asks. */
export function resumeGoal({ view }: Scene, { id: session }: Session, goal: Goal): ActionResult {
  if (goal.pausedWithAll) return 'All grants and goals are paused. End that pause first.';
  if (!canResume(goal)) return 'The goal is neither paused nor blocked.';
  if (pinToAccept(goal) === undefined) return { effect: resumption(session) };
  return confirmFor(session, {
    answer: 'repin',
    from: view.focus,
    question: () => 'Accept the pinned file?',
    consequence({ session: { goal: present, cwd } }) {
      const pin = shortPath((present && pinToAccept(present)) ?? '', { cwd });
      return `The goal resumes, and its checks trust this as it is now, whatever the agent wrote there: ${revealLine(pin)}`;
    },
    act: unlessReplaced(goal, { effect: resumption(session) }),
  });
}

function askToClear({ view }: Scene, { id: session }: Session, goal: Goal): Change {
  return confirmFor(session, {
    answer: 'clear',
    from: view.focus,
    question: (name) => `Clear the goal of ${name}?`,
    consequence: ({ session: { goal: present, turn } }) =>
      present && isFinished(present)
        ? 'It moves to the archive, with its evidence.'
        : `It ends for good, with its grants, and moves to the archive.${turn ? ' The running turn goes on.' : ''}`,
    act: unlessReplaced(goal, { focus: PANE, effect: call('goal/clear', { session }) }),
  });
}

function unlessReplaced({ id }: Goal, change: Change): (session: Session) => Change {
  return ({ goal }) =>
    goal?.id === id ? change : notify('ignored', "That is no longer the session's goal.");
}

function withPresentGoal(run: (scene: Scene, session: Session, goal: Goal) => ActionResult): Handler {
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

const GOAL_CONTROLS: ActionGroup = {
  title: 'Goal, unless only watching',
  actions: [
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
      id: 'goal.extend',
      keys: ['+'],
      spareKeys: [],
      title: 'Extend the goal, once it is exhausted',
      hint: 'extend',
      run: withPresentGoal(askToExtend),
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
      run: withPresentGoal(askToClear),
    },
  ],
};

function step(distance: -1 | 1): Handler {
  return withFocus('goal', (scene, focus) => {
    const goals = goalsOf(scene, focus);
    const shown = shownGoal(scene, focus);
    const next = shown && goals[goals.indexOf(shown) + distance];
    if (!next) return `There is no ${distance < 0 ? 'earlier' : 'later'} goal.`;
    return { focus: { ...focus, earlier: next === goals.at(-1) ? null : next.id, scroll: 0 } };
  });
}

const GOAL: ActionGroup = {
  title: 'Goal',
  serves: WATCHING,
  actions: [
    ...paging('goal'),
    {
      id: 'goal.evidence',
      keys: ['enter'],
      title: 'Show all of the evidence, or only its end again',
      run: withFocus('goal', (_, focus) => ({ focus: { ...focus, unfolded: !focus.unfolded } })),
    },
    { id: 'goal.earlier', keys: ['['], title: 'The goal before this one', hint: 'earlier', run: step(-1) },
    { id: 'goal.later', keys: [']'], title: 'The goal after this one', hint: 'later', run: step(1) },
    { id: 'goal.close', keys: ['escape', 'q'], title: 'Go back', hint: 'back', run: () => ({ focus: PANE }) },
  ],
};

function readArchive(session: string): Effect {
  return call(
    'goal/archive',
    { session, refresh: true },
    {
      done: ({ view: { focus } }, archive) =>
        focus.type === 'goal' && focus.session === session ? { focus: { ...focus, archive } } : {},
    },
  );
}

export const goalPage: Page<'goal'> = {
  keymaps: [{ groups: [GOAL_CONTROLS, GOAL] }],
  openers: GOAL_KEYS,
  errands: {
    readArchive: (scene, { session }) =>
      isConnected(scene)
        ? soon(`${session} ${recordOf(scene, session)?.session.goal?.id}`, readArchive(session))
        : null,
  },
  body: goalBody,
  wheel: { moves: 'goal' },
};
