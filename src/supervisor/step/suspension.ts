import { describeSuspension } from '../../model/suspension.ts';
import type { Step } from './step.ts';

/** With no pids, the agent has gone on, or nothing waits for it any more. */
export function noteSuspension(step: Step, pids: number[]): void {
  const { agent, suspended } = step.session;
  if (pids.length > 0 && !suspended) step.notice('warning', describeSuspension(agent, pids));
  if (pids.length > 0 || suspended) step.update({ suspended: pids.length > 0 ? pids : null });
}
