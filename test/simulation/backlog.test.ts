import { describe, expect, test, vi } from 'vitest';
import { Acts } from '../../src/supervisor/backlog/acts.ts';
import { Driver } from '../../src/supervisor/backlog/driver.ts';
import { backlogPolicy } from '../../src/supervisor/backlog/policy/index.ts';
import * as scheduling from '../../src/supervisor/backlog/policy/schedule.ts';
import { narrowingPolicy } from '../../src/supervisor/delegation/policy.ts';
import * as children from '../../src/supervisor/delegation/reducers.ts';
import * as checks from '../../src/supervisor/landing/trial/checks.ts';
import { cases, casesOf } from '../rig/cases.ts';
import { type Break, expectCaught } from './breaks.ts';
import { PROMISES } from './promises.ts';
import { simulate } from './simulate.ts';

// A run that is cut off leaves `spawn` sealed, and with that every later test that starts a program.
vi.setConfig({ testTimeout: 240_000 });

const play = (seed: number) => simulate({ seed, backlog: true });

test('backlogs, landings and children keep the promises through crashes, full disks and shutdowns', async () => {
  const lines: string[] = [];
  for (let seed = 53; seed < 53 + cases(20); seed++) {
    const { failure, trace } = await play(seed);
    expect(failure).toBeUndefined();
    lines.push(...trace);
  }
  for (const event of [/^main moves/, /^git: applyWork/, /^CRASH/])
    expect(lines).toContainEqual(expect.stringMatching(event));
});

test('a seed gives the same run again', async () => {
  expect(await play(54)).toEqual(await play(54));
});

/** Has the scheduler decide on other facts than the true ones. */
function mislead(change: (queue: scheduling.Queue) => Partial<scheduling.Queue>): void {
  const { schedule } = scheduling;
  vi.spyOn(scheduling, 'schedule').mockImplementation((queues, world) =>
    schedule(
      queues.map((queue) => ({ ...queue, ...change(queue) })),
      world,
    ),
  );
}

function afterQueueing(more: typeof children.queueResult): void {
  const { queueResult } = children;
  vi.spyOn(children, 'queueResult').mockImplementation((step, result) => {
    queueResult(step, result);
    more(step, result);
  });
}

const BREAKS: Break[] = [
  {
    name: 'a new supervisor begins afresh what was under way',
    promise: PROMISES.scheduled,
    how: /ran \d times/,
    seed: 1,
    plant() {
      const { decideNow } = Driver.prototype;
      const begun = new WeakSet();
      vi.spyOn(Driver.prototype, 'decideNow').mockImplementation(function () {
        const { book } = this.parts;
        const open = book
          .all()
          .flatMap(({ id }) => book.tasksOf(id))
          .filter(({ phase, ending }) => phase === 'started' && !ending);
        for (const task of begun.has(this) ? [] : open)
          Object.assign(task, { phase: 'waiting', session: null, restarts: task.restarts + 1 });
        begun.add(this);
        decideNow.call(this);
      });
    },
  },
  {
    name: 'a task does not wait for what it comes after',
    promise: PROMISES.scheduled,
    how: /ran before \w was done/,
    seed: 1,
    plant() {
      mislead(({ tasks }) => ({
        tasks: tasks.map((task) => ({ ...task, draft: { ...task.draft, after: [] } })),
      }));
      vi.spyOn(Acts.prototype, 'predecessorsOf').mockReturnValue([]);
    },
  },
  {
    name: 'a task does not build on what has not landed',
    promise: PROMISES.scheduled,
    how: /began without the work/,
    seed: 25,
    plant: () => vi.spyOn(Acts.prototype, 'predecessorsOf').mockReturnValue([]),
  },
  {
    name: 'there is one place too many',
    promise: PROMISES.scheduled,
    how: /work at once/,
    seed: 12,
    plant: () => mislead(({ backlog }) => ({ backlog: { ...backlog, parallel: backlog.parallel + 1 } })),
  },
  {
    name: 'a turn waits for a place for ever',
    promise: `(${PROMISES.written}|${PROMISES.bounded})`,
    how: /stays/,
    seed: 1,
    plant: () =>
      vi.spyOn(backlogPolicy, 'holdsTurn').mockImplementation(({ session }) => Boolean(session.task)),
  },
  {
    name: 'a landing skips its checks',
    promise: PROMISES.tested,
    how: /has not passed/,
    seed: 1,
    plant: () => vi.spyOn(checks, 'checksFor').mockReturnValue([]),
  },
  {
    name: 'a child keeps what its parent has lost',
    promise: PROMISES.authority,
    how: /has more than its parent/,
    seed: 5,
    plant: () => vi.spyOn(narrowingPolicy, 'decide').mockImplementation(() => {}),
  },
  {
    name: 'a result is queued twice',
    promise: PROMISES.reported,
    how: /has 2 results/,
    seed: 5,
    plant: () => afterQueueing(children.queueResult),
  },
];

describe('a promise that is broken on purpose is caught, with its seed', () => {
  test.each(casesOf(BREAKS, 'breaks'))('$name', (planted) => expectCaught(planted, true));
});
