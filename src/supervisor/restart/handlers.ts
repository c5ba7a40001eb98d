import type { Caller, Handlers } from '../../api/server.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { describePausedWork, goesOnByItself, workAtStake } from '../../model/restart.ts';
import { backlogsOf } from '../backlog/backlogs.ts';
import { nextAttempt } from '../runs/attempts.ts';
import type { Runner } from '../runtime/runner.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { takeUpPausedWork } from './policy/paused-work.ts';
import type { End } from './shut-down.ts';

type RestartMethod =
  Extract<keyof Handlers, `supervisor/${string}` | `restart/${string}`> | 'session/resume-all';

export function createRestartHandlers(supervisor: Supervisor, end: End): Pick<Handlers, RestartMethod> {
  const { runners, environments, options } = supervisor;
  const backlogs = backlogsOf(supervisor);
  /** The connections of the clients that wait to restart. */
  const waiting = new Set<Caller['closed']>();

  function setWaiting(client: Caller['closed'], waits: boolean): void {
    if (waits) waiting.add(client);
    else waiting.delete(client);
    if (supervisor.phase === 'ending') return;
    supervisor.phase = waiting.size > 0 ? 'restart-waits' : 'serving';
    for (const runner of runners.awake()) runner.applyInTurn(() => {});
    supervisor.scheduler?.wake();
  }

  function paused() {
    return runners.awake().flatMap(({ record }) => {
      const work = describePausedWork(record);
      return work ? { id: record.session.id, name: record.session.name, work } : [];
    });
  }

  /** Returns why it could not. */
  function takeUp(runner: Runner, caller: Caller): string | undefined {
    const { id, pausedWork } = runner.record.session;
    try {
      const ended = pausedWork?.run === undefined ? undefined : options.store.runs.byId(pausedWork.run);
      const run = ended && nextAttempt(supervisor, ended);
      supervisor.apply(id, { ...caller, callId: undefined }, (step) => takeUpPausedWork(step, run));
      return undefined;
    } catch (error) {
      return describeError(error);
    }
  }

  return {
    'supervisor/start': () => ({}),
    'supervisor/stop': async () => {
      await end('stop');
      const notPaused = runners
        .awake()
        .flatMap(({ record }) => (goesOnByItself(record) ? record.session.name : []));
      return { paused: [...paused(), ...backlogs.stopped()], notPaused };
    },
    'session/resume-all': (_, caller) => [
      ...paused().map((session) => ({ ...session, trouble: takeUp(supervisor.runner(session.id), caller) })),
      ...backlogs.resumeAll(caller.environment),
    ],

    'restart/hold-turns': ({ held }, { closed }) => {
      setWaiting(closed, held);
      void closed?.then(() => setWaiting(closed, false));
      return {};
    },
    'restart/hand-over': async ({ now }) => {
      if (!now) await supervisor.queues.allDone();
      if (supervisor.phase === 'ending') throw new Problem('failed', 'The supervisor is ending already.');
      if (!now && runners.awake().some(({ record }) => workAtStake(record)))
        throw new Problem('conflict', 'A session has gone to work again.');
      // Until then, a call that is under way may bring variables.
      await end('restart');
      const values = environments.valuesToHandOver([
        ...runners.awake().map(({ variables }) => variables),
        ...backlogs.loaders.held(),
      ]);
      return { own: options.environment, values, logins: options.logins.all(), processes: {} };
    },
  };
}
