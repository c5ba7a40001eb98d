import { describeError } from '../../model/problem.ts';
import { isRunning } from '../../system/process-table.ts';
import { defineJob, type Job } from '../runtime/job.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { catchUp, comeBack } from '../step/elsewhere.ts';
import { storedOf } from './stored.ts';

const LOOK_MS = 1000;

/** Waits for the process that drives a session to end. */
export const takeBackJob = defineJob('take-back', ({ session: { elsewhere, link } }) => {
  // While hooks are listened to, their adapter tells of the end.
  const isAwaited = elsewhere?.how === 'process' || (elsewhere?.how === 'hooks' && link === 'stopped');
  return isAwaited && { start: lookLater };
});

function lookLater(job: Job): void {
  const { live } = job;
  job.at(live.services.clock.now() + LOOK_MS, async () => {
    const { elsewhere } = live.record.session;
    const isHeld = elsewhere?.how === 'process' && elsewhere.holder && isRunning(elsewhere.holder);
    if (elsewhere?.how === 'hooks' && elsewhere.process && !isRunning(elsewhere.process)) job.apply(comeBack);
    else if (!isHeld) await takeBack(live).catch(() => {});
    lookLater(job);
  });
}

/** Takes the session back with what happened meanwhile, unless another process still has it. */
export async function takeBack(live: LiveSession): Promise<void> {
  const { elsewhere } = live.record.session;
  if (elsewhere?.how !== 'process') return;
  const { history, stored } = storedOf(live);
  const driver = await history.driver(stored);
  // The interface that Reeve opened has ended, so a mere hint is about some other one.
  if (driver && (driver.isCertain || !elsewhere.holder)) return;
  const read = await history.read(stored).catch(describeError);
  live.applyInTurn((step) => {
    if (step.session.elsewhere !== elsewhere) return;
    if (typeof read === 'string') step.notice('warning', `What happened meanwhile cannot be shown. ${read}`);
    else catchUp(step, read.items, elsewhere.readUpTo);
    // One that Reeve has never run keeps the model that it had last.
    const model = typeof read !== 'string' && !step.session.mode && read.model;
    if (model) step.update({ settings: { ...step.session.settings, model } });
    comeBack(step);
  });
}
