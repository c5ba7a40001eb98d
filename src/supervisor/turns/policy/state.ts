import { type CheckpointState, NO_CHECKPOINTS } from '../../../model/checkpoints.ts';
import type { Session } from '../../../model/session.ts';
import type { Step } from '../../step/step.ts';

export const RAN_ELSEWHERE = 'It did not run in this session of Reeve.';
const WAITING = 'Waits for a checkpoint of its files';

export function checkpointsOf({ session }: { session: Session }): CheckpointState {
  return session.checkpoints ?? NO_CHECKPOINTS;
}

export function updateCheckpoints(step: Step, fields: Partial<CheckpointState>): void {
  step.update({ checkpoints: { ...checkpointsOf(step), ...fields } });
}

/** Null if a turn that begins now is to have checkpoints. */
export function whyNoneIsTaken(step: Step): string | null {
  if (step.session.elsewhere) return RAN_ELSEWHERE;
  if (!step.around.takesCheckpoints()) return 'checkpoints.enabled was false in config.toml.';
  const { fault, isFirstDue } = checkpointsOf(step);
  return fault?.isLasting && !isFirstDue ? fault.text : null;
}

export function sayWhyItWaits(step: Step): void {
  const { waiting } = checkpointsOf(step);
  if (!waiting || waiting.activity !== undefined) return;
  updateCheckpoints(step, { waiting: { ...waiting, activity: step.session.activity } });
  step.update({ activity: WAITING });
}

export function stopWaiting(step: Step): void {
  const { waiting } = checkpointsOf(step);
  if (!waiting) return;
  updateCheckpoints(step, { waiting: null });
  if (step.session.activity === WAITING) step.update({ activity: waiting.activity ?? '' });
}
