/** The watchdogs' timers. All but the silence follow from the record, and so outlast a restart. */
import { alarm, defineJob, type Job } from '../runtime/job.ts';
import { CONFIRMATION_MS } from './policy/cut.ts';
import { isGuarded } from './policy/reach.ts';
import { confirmationOverdue, heardAgain, isAgentsMove, outOfTime, stalled } from './policy/time.ts';

export const silence = defineJob(
  'silence',
  (record) => isAgentsMove(record) && { key: record.session.turn?.id, start: timeSilence },
);

function timeSilence(job: Job): void {
  const { clock, catalog } = job.live.services;
  const { turn, watch } = job.live.record.session;
  const { stallMs } = turn?.limits ?? catalog.watchdogs();
  let heardAt = clock.now();
  let isStalled = watch?.stalledSince !== undefined;

  function check(): void {
    if (!stallMs) return;
    const since = heardAt;
    isStalled = clock.now() >= since + stallMs;
    if (isStalled) job.apply((step) => stalled(step, since));
    else job.at(since + stallMs, check);
  }

  job.hear(({ type }) => {
    // A shared server reports the account's limits whichever session is at work.
    if (type === 'rate-limit') return;
    // This does not move the alarm, which would cost a timer for each delta.
    heardAt = clock.now();
    if (!isStalled) return;
    isStalled = false;
    job.apply(heardAgain);
    check();
  });
  if (!isStalled) check();
}

export const turnLimit = defineJob('turn-limit', ({ session }) => {
  const { turn, link } = session;
  const isClockRunning = turn && turn.phase !== 'interrupting' && turn.waitingSince === undefined;
  const limitMs = isClockRunning && link === 'open' && isGuarded(session) && turn.limits?.turnLimitMs;
  if (!limitMs) return false;
  return alarm(turn.startedAt + (turn.waitedMs ?? 0) + limitMs, (step) => outOfTime(step, limitMs));
});

export const stopConfirmation = defineJob(
  'stop-confirmation',
  ({ session: { turn, link } }) =>
    turn?.cut &&
    !turn.cut.overdue &&
    link === 'open' &&
    alarm(turn.cut.at + CONFIRMATION_MS, confirmationOverdue),
);

export const limitReset = defineJob('limit-reset', ({ session: { watch } }) => {
  const resetsAt = watch?.limit?.resetsAt;
  return typeof resetsAt === 'number' && alarm(resetsAt);
});
