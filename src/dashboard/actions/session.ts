import { whyNotDriven } from '../../model/elsewhere.ts';
import { isPursued } from '../../model/goal.ts';
import { hostOf, unqualified } from '../../model/host.ts';
import type { MessageMode } from '../../model/message.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { createEditor } from '../../terminal/editor/editor.ts';
import { call } from '../change.ts';
import { canResume } from '../goals/standing.ts';
import { openPalette } from '../palette/palette.ts';
import { type Scene, selectedRecord } from '../scene.ts';
import { askToStop } from '../session/background.ts';
import type { Deed } from '../view.ts';
import { type Action, type Outcome, type Run, whenConnected, whenDriven, withSession } from './action.ts';
import { resumeGoal } from './goal.ts';
import { MOVE_KEYS } from './moves.ts';
import { SETTING_KEYS } from './settings.ts';
import { WORK_KEYS } from './work.ts';

const NOTHING_RUNS = 'Nothing is running to interrupt.';

function compose(mode: MessageMode): Run {
  return whenDriven(
    withSession((_, { session }) => ({ focus: { type: 'composer', session: session.id, mode } })),
  );
}

/** Asks before the deed, unless `obstacle` has a reason against it. */
function propose(deed: Deed, obstacle: (record: SessionRecord) => string | null = () => null): Run {
  return whenConnected(
    withSession(
      (_, record) => obstacle(record) ?? { focus: { type: 'confirm', session: record.session.id, deed } },
    ),
  );
}

function isRunning(record: SessionRecord): boolean {
  const { goal } = record.session;
  return isAgentAtWork(record) || Boolean(goal && isPursued(goal));
}

function isAgentAtWork({ session, requests }: SessionRecord): boolean {
  return (
    session.turn !== null ||
    session.workingSubagents > 0 ||
    session.state === 'starting' ||
    requests.some(({ blocking }) => blocking)
  );
}

/** Null if there is nothing to stop. */
function stopBackground({ session: { id, background = [] } }: SessionRecord): Outcome | null {
  const [task, ...others] = background;
  if (!task) return null;
  return others.length > 0
    ? openPalette({ name: 'background', session: id, agents: { status: 'unknown' } })
    : { focus: askToStop(id, task) };
}

function hasHeld({ outbox }: SessionRecord): boolean {
  return outbox.some(({ delivery }) => delivery === 'held');
}

function resume(scene: Scene, record: SessionRecord): Outcome {
  const { id, state, goal } = record.session;
  if (state === 'stopped' || state === 'failed' || hasHeld(record))
    return { effect: call('session/resume', { session: id }) };
  return goal && canResume(goal)
    ? resumeGoal(scene, record.session, goal)
    : 'It is not stopped, and nothing is held.';
}

export const SESSION: Action[] = [
  {
    id: 'session.steer',
    keys: ['s'],
    title: 'Steer: write a message that joins the running turn',
    hint: (scene) => (selectedRecord(scene)?.session.turn ? 'steer' : 'send'),
    palette: true,
    run: compose('steer'),
  },
  {
    id: 'session.follow-up',
    keys: ['f'],
    title: 'Follow up: write a message that waits for its own turn',
    hint: 'follow-up',
    palette: true,
    run: compose('follow-up'),
  },
  {
    id: 'session.interrupt',
    keys: ['x'],
    title: 'Interrupt the turn, and pause the goal',
    hint(scene) {
      const record = selectedRecord(scene);
      if (record && !isRunning(record) && record.session.background?.length) return 'stop background';
      return record && isAgentAtWork(record) ? 'interrupt' : 'pause goal';
    },
    caution: 'alone',
    // Enter never interrupts, not even in the palette.
    palette: whenDriven(propose('interrupt', (record) => (isRunning(record) ? null : NOTHING_RUNS))),
    run: whenConnected(
      withSession((_, record) =>
        isRunning(record)
          ? (whyNotDriven(record.session) ?? {
              effect: call('session/interrupt', { session: record.session.id }),
            })
          : (stopBackground(record) ?? NOTHING_RUNS),
      ),
    ),
  },
  {
    id: 'session.stop-background',
    keys: [],
    title: 'Stop a background command or a wake-up…',
    palette: true,
    applies: (scene) => Boolean(selectedRecord(scene)?.session.background?.length),
    run: whenConnected(withSession((_, record) => stopBackground(record) ?? NOTHING_RUNS)),
  },
  {
    id: 'session.retry',
    keys: ['t'],
    title: 'Retry after a failure',
    hint: 'retry',
    caution: 'alone',
    palette: true,
    applies: (scene) => selectedRecord(scene)?.session.state === 'failed',
    run: whenConnected(
      withSession((_, { session }) => ({ effect: call('session/retry', { session: session.id }) })),
    ),
  },
  {
    id: 'session.resume',
    keys: ['R'],
    title: 'Resume, and release all held messages; or else resume the goal',
    hint(scene) {
      const record = selectedRecord(scene);
      return record && hasHeld(record) ? 'release all' : 'resume';
    },
    caution: 'alone',
    palette: true,
    run: whenConnected(whenDriven(withSession(resume))),
  },
  ...WORK_KEYS,
  {
    id: 'session.compact',
    keys: ['c'],
    title: 'Compact the context',
    hint: 'compact',
    palette: true,
    run: propose('compact', ({ session }) => {
      if (!session.capabilities.compact) return 'This agent cannot be asked to compact.';
      if (session.turn?.purpose === 'compact') return 'It is compacting already.';
      return session.compactQueued ? 'It compacts when it is next idle.' : whyNotDriven(session);
    }),
  },
  {
    id: 'outbox.open',
    keys: ['m'],
    title: 'Go to the outbox: the messages not yet delivered',
    caution: 'last',
    palette: true,
    run: withSession((_, { outbox }) =>
      outbox.length > 0 ? { pane: 'outbox' } : 'All its messages are delivered.',
    ),
  },
  {
    id: 'session.rename',
    keys: ['e'],
    title: 'Rename the session',
    caution: 'last',
    palette: true,
    run: withSession((_, { session: { id, name } }) => ({
      focus: { type: 'rename', session: id, editor: createEditor(unqualified(hostOf(id), name)) },
    })),
  },
  {
    id: 'session.stop',
    keys: ['X'],
    title: 'Stop the agent',
    palette: true,
    run: propose('stop', ({ session }) => (session.state === 'stopped' ? 'It is stopped already.' : null)),
  },
  { id: 'session.remove', keys: ['D'], title: 'Remove the session', palette: true, run: propose('remove') },
  ...SETTING_KEYS,
  ...MOVE_KEYS,
];
