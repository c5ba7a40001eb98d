import { TooLarge } from '../../checkpoints/survey.ts';
import { busyWith } from '../../model/busy.ts';
import { describeError } from '../../model/problem.ts';
import type { TurnRecord } from '../../model/turn-record.ts';
import { type DueJob, defineJob, type Job } from '../runtime/job.ts';
import type { Step } from '../step/step.ts';
import { checkpointFailed, checkpointTaken, firstFailed, firstTaken, type Taken } from './policy/results.ts';
import { checkpointsOf, sayWhyItWaits } from './policy/state.ts';

const UNEXPLAINED_WAIT_MS = 1000;
const WAIT_MS = 20_000;
const WAIT_AFTER_FAULT_MS = 5000;

/** One at a time. The first has no time limit of its own: a turn goes on without it, and the next one gains. */
export const checkpoint = defineJob('checkpoint', (record) => {
  const { unclosed, isFirstDue, waiting } = checkpointsOf(record);
  const [ended] = unclosed;
  if (ended && busyWith(record, 'checkpoint')) return closing(ended);
  if (isFirstDue) return taking('first', firstTaken, firstFailed);
  return waiting && taking(`opening:${waiting.since}`, checkpointTaken, checkpointFailed);
});

/** Says why the next turn waits, and in the end lets it go. */
export const checkpointWait = defineJob('checkpoint-wait', (record) => {
  const { waiting, fault } = checkpointsOf(record);
  if (!waiting) return false;
  const { since } = waiting;
  const limit = fault ? WAIT_AFTER_FAULT_MS : WAIT_MS;
  return {
    key: since,
    start: (job) =>
      job.at(since + UNEXPLAINED_WAIT_MS, () => {
        job.apply(sayWhyItWaits);
        job.at(since + limit, () => job.apply((step) => giveUp(step, limit)));
      }),
  };
});

function closing(turn: number): DueJob {
  const due = taking(`closing:${turn}`, checkpointTaken, checkpointFailed, turn);
  return {
    ...due,
    start(job) {
      job.at(job.live.services.clock.now() + WAIT_MS, () => job.apply((step) => giveUp(step, WAIT_MS)));
      return due.start(job);
    },
  };
}

function giveUp(step: Step, waitedMs: number): void {
  checkpointFailed(step, {
    text: `Reading the files took more than ${waitedMs / 1000} s.`,
    isLasting: false,
  });
}

function taking(key: string, taken: typeof firstTaken, failed: typeof firstFailed, turn?: number): DueJob {
  return {
    key,
    async start(job) {
      const { services, record } = job.live;
      // In a queue, so that a supervisor which ends lets its git finish.
      const result = await services.queues.run(`checkpoint:${record.session.id}:${key}`, () =>
        take(job, turn),
      );
      job.apply((step) => taken(step, result));
    },
    failed: (step, error) =>
      failed(step, { text: describeError(error).replace(/\.?$/, '.'), isLasting: error instanceof TooLarge }),
  };
}

async function take({ live, signal }: Job, turn: number | undefined): Promise<Taken> {
  const { checkpoints, store } = live.services;
  const { id: session, cwd } = live.record.session;
  signal.throwIfAborted();
  const record = store.turns.byNumber(session, turn ?? store.turns.count(session));
  const { id: after } = await checkpoints.take({ session, directory: cwd, environment: live.environment() });
  if (signal.aborted) {
    const isRemoved = !store.records.list().some(({ id }) => id === session);
    await checkpoints.drop(session, isRemoved ? undefined : [after]);
    throw signal.reason;
  }

  const before = record?.before;
  if (turn) {
    const files = before ? await checkpoints.changes({ before, after }) : [];
    return { checkpoint: after, closes: { number: turn, files } };
  }
  if (!before || !lacksClosing(record)) return { checkpoint: after };
  const files = await checkpoints.changes({ before, after }).catch(() => undefined);
  return { checkpoint: after, closes: files && { number: record.number, files } };
}

function lacksClosing({ after, whyNoCheckpoint }: TurnRecord): boolean {
  return after === null && whyNoCheckpoint !== null;
}
