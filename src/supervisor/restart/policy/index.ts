/** Holds turns back for a restart, and keeps `pausedWork` to what a shutdown paused and nobody has touched since. */
import { AGENT_WORK, busyWith } from '../../../model/busy.ts';
import { describePausedWork, endsWithSupervisor } from '../../../model/restart.ts';
import type { Policy, Step } from '../../step/step.ts';
import { takeUpPausedWork } from './paused-work.ts';

export const restartPolicy: Policy = {
  hear(step, { type }) {
    const { pausedWork } = step.session;
    if (!pausedWork || step.around.phase === 'ending') return;
    // A run that the shutdown has ended stops its session by itself, perhaps only under the next supervisor.
    const isCalledOff = (type === 'stop-asked' && !step.record.run?.ending) || type === 'interrupt-asked';
    if (isCalledOff) step.update({ pausedWork: null });
    else if (type === 'work-begun')
      step.update({ pausedWork: { ...pausedWork, run: undefined, review: undefined } });
  },
  decide(step) {
    if (step.around.phase === 'ending') return;
    followPausedWork(step);
    const { goal } = step.session;
    const isGoalDue = goal?.state === 'active' && goal.phase.type === 'due';
    if (waitsForRestart(step) && (isGoalDue || busyWith(step, 'queued-message', 'queued-compaction')))
      step.update({ activity: "Waits for the supervisor's restart" });
  },
  holdsOutbox: (step) =>
    step.around.phase === 'ending' || step.session.pausedWork?.goesOn || waitsForRestart(step),
};

function followPausedWork(step: Step): void {
  const { pausedWork, turn } = step.session;
  const { run } = step.record;
  if (!pausedWork) return;
  if (pausedWork.goesOn) {
    if (!turn) takeUpPausedWork(step, run);
    return;
  }
  if (run && !run.ending) step.update({ pausedWork: { ...pausedWork, run: undefined } });
  if (!describePausedWork(step.record)) step.update({ pausedWork: null });
}

/** A running turn can still be steered. */
function waitsForRestart(step: Step): boolean {
  return (
    step.around.phase === 'restart-waits' && endsWithSupervisor(step.record) && !busyWith(step, ...AGENT_WORK)
  );
}
