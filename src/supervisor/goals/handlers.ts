/** What the API's methods on goals do. */
import type { Handlers } from '../../api/server.ts';
import { type Goal, pinToAccept } from '../../model/goal.ts';
import { Problem, refuse } from '../../model/problem.ts';
import { digestOf } from '../../system/files.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { refreshGoal } from './freshness.ts';
import { checkHooks } from './hooks-check.ts';
import { clearGoal, pauseGoal, resumeGoal, setGoal, unfinishedGoal } from './policy/reducers.ts';
import { proposeGoal } from './propose.ts';
import { previewGoal, setGoalFrom } from './set.ts';

/** Extending a goal concerns its run too, and is with the runs. */
type GoalMethod = Exclude<Extract<keyof Handlers, `goal/${string}`>, 'goal/extend'>;

export function createGoalHandlers(supervisor: Supervisor): Pick<Handlers, GoalMethod> {
  const { store } = supervisor.options;
  return {
    'goal/propose': ({ session }) => proposeGoal(store, supervisor.runner(session).record),
    'goal/preview': ({ session, draft }, caller) => previewGoal(supervisor.runner(session), draft, caller),
    'goal/set': async ({ session, draft }, caller) => {
      const runner = supervisor.runner(session);
      const environment = runner.environment(runner.variablesAfter(caller));
      const commit = (goal: Goal) =>
        supervisor.apply(session, caller, (step) => setGoal(step, goal), { id: goal.id });
      return { id: await setGoalFrom(runner, draft, environment, commit) };
    },
    'goal/pause': ({ session }, caller) =>
      supervisor.apply(session, caller, (step) => {
        unfinishedGoal(step.record);
        pauseGoal(step, 'You paused it.');
      }),
    'goal/resume': ({ session }, caller) =>
      supervisor.apply(session, caller, (step) => {
        const goal = unfinishedGoal(step.record);
        if (supervisor.grants.paused)
          throw new Problem('conflict', 'All grants and goals are paused. `reeve unpause` ends that.');
        checkHooks(supervisor.runner(session));
        resumeGoal(step, pinsOnResuming(goal));
      }),
    'goal/clear': ({ session }, caller) => supervisor.apply(session, caller, clearGoal),
    'goal/archive': async ({ session, refresh }) => {
      // Files that cannot be read must not keep the goal from being shown.
      if (refresh) await refreshGoal(supervisor.runner(session)).catch(() => {});
      return store.goals.archived(session);
    },
  };
}

function pinsOnResuming(goal: Goal): Goal['pins'] {
  return goal.pins.map(({ path, sha256 }) => ({
    path,
    sha256:
      path === pinToAccept(goal)
        ? (digestOf(path) ?? refuse('pin', `${path} is gone. Restore it, or clear the goal.`))
        : sha256,
  }));
}
