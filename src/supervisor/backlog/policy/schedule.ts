/** Decides which tasks start, which are skipped or stopped, and what each of the others waits for. */
import { hasEnded, type TaskState } from '../../../model/backlog.ts';
import { type BacklogRecord, keyOf, type TaskRecord } from '../../../model/backlog-record.ts';
import { describeFew } from '../../../model/format.ts';
import type { Spent } from '../../../model/spending.ts';
import { totalOf } from '../../../model/spending.ts';
import type { Standing } from './standing.ts';

export const DEFAULT_PARALLEL = 3;
export const FOR_PLACE = 'Waits for a free place.';
/** Where every task asks the same question, a thousand worktrees would help nobody. */
const MOST_NEEDING_PERSON = 10;
const OVER_BUDGET = "The backlog's budget is spent. Load it with a larger one";

/** Why a task may not start now. */
export interface Hold {
  reason: string;
  /** It does not lift by itself. */
  needsPerson?: boolean;
}

export interface Queue {
  backlog: BacklogRecord;
  /** Each behind all that it comes after. */
  tasks: TaskRecord[];
  spent: Spent;
}

export interface World {
  maxParallel: number;
  /** The keys of the tasks that keep the place that they had. */
  placed: ReadonlySet<string>;
  /** Of each task that has started and not ended. */
  standings: ReadonlyMap<string, Standing>;
  holdOn(task: TaskRecord): Hold | undefined;
}

export interface Verdict extends Omit<Standing, 'state' | 'next'> {
  state: TaskState;
  next?: Standing['next'] | 'start' | 'stop';
  /** It moves on without the person. */
  goesOn?: boolean;
}

export interface Plan {
  /** Both by the tasks' keys. */
  verdicts: Map<string, Verdict>;
  placed: Set<string>;
}

export function schedule(queues: Queue[], world: World): Plan {
  const verdicts = new Map<string, Verdict>();
  const places = new Places(world.maxParallel);
  const begun = queues.flatMap((queue) =>
    queue.tasks.flatMap((task) => {
      const verdict = judgeBegun(task, queue, world);
      if (verdict) verdicts.set(keyOf(task), verdict);
      return verdict?.goesOn && verdict.state !== 'waiting' ? { queue, key: keyOf(task), verdict } : [];
    }),
  );

  // Those that have a place keep it, and those that want theirs back go before any that has not begun.
  const wanting: typeof begun = [];
  for (const { queue, key, verdict } of begun) {
    if (verdict.restsForChildren) places.keepInBacklog(queue);
    else if (verdict.isAtWork || world.placed.has(key)) places.take(queue, key);
    else wanting.push({ queue, key, verdict });
  }
  wanting.sort((a, b) => Number(b.verdict.hasHeldAnswer ?? 0) - Number(a.verdict.hasHeldAnswer ?? 0));
  for (const { queue, key, verdict } of wanting) {
    const reason = places.whyNone(queue);
    if (!reason) places.take(queue, key);
    else if (verdict.state === 'working' && verdict.next !== 'start')
      verdicts.set(key, { state: 'waiting', reason, goesOn: true });
  }

  for (const queue of queues) {
    const needing = queue.tasks.filter((task) => verdicts.get(keyOf(task))?.state === 'needs-you').length;
    for (const task of queue.tasks.filter((each) => !verdicts.has(keyOf(each)))) {
      const verdict = judgeOrder(task, queue, verdicts) ?? judgeReady(task, queue, needing, places, world);
      if (verdict.next === 'start') places.take(queue, keyOf(task));
      verdicts.set(keyOf(task), verdict);
    }
  }
  return { verdicts, placed: places.taken };
}

/** Undefined for a task that has yet to start. One that was skipped is judged anew each time. */
function judgeBegun(task: TaskRecord, queue: Queue, { standings }: World): Verdict | undefined {
  const { phase, ending } = task;
  if (ending?.state === 'skipped') return undefined;
  if (ending && phase === 'stopping') return { ...ending, next: 'stop', goesOn: true, isAtWork: true };
  if (ending) return ending;
  if (phase === 'starting') return { state: 'working', reason: null, next: 'start', goesOn: true };
  const standing = standings.get(keyOf(task));
  if (!standing || hasEnded(standing)) return standing;
  // Landing costs nothing, so work that is finished still gets there.
  const spends = standing.isAtWork || standing.state === 'working' || standing.state === 'waiting';
  if (spends && isSpent(queue))
    return {
      state: 'failed',
      reason: `${OVER_BUDGET}, and retry.`,
      next: 'stop',
      goesOn: true,
      isAtWork: true,
    };
  // A child's setback is for its parent to hear of.
  if (standing.cause === 'setback' && queue.backlog.parent)
    return { state: 'failed', reason: standing.reason };
  return { ...standing, goesOn: standing.state !== 'needs-you' };
}

function judgeOrder(task: TaskRecord, queue: Queue, verdicts: Plan['verdicts']): Verdict | undefined {
  const stateOf = (id: string) => verdicts.get(keyOf({ backlog: task.backlog, id }))?.state ?? 'failed';
  const undone = task.draft.after.filter((id) => stateOf(id) !== 'done');
  if (isSpent(queue)) return { state: 'skipped', reason: `${OVER_BUDGET}.` };
  const lost = undone.find((id) => hasEnded({ state: stateOf(id) }));
  if (lost !== undefined) {
    const how = stateOf(lost) === 'failed' ? 'failed' : `was ${stateOf(lost)}`;
    return { state: 'skipped', reason: `It comes after ${lost}, which ${how}.` };
  }
  return undone.length > 0 ? { state: 'waiting', reason: `Waits for ${describeFew(undone)}.` } : undefined;
}

function judgeReady(task: TaskRecord, queue: Queue, needing: number, places: Places, world: World): Verdict {
  if (needing >= Math.max(MOST_NEEDING_PERSON, queue.backlog.parallel ?? 0))
    return { state: 'waiting', reason: `Waits until fewer than ${needing} tasks need you.` };
  const hold = world.holdOn(task);
  if (hold) return { state: 'waiting', reason: hold.reason, goesOn: !hold.needsPerson };
  const reason = places.whyNone(queue);
  return reason
    ? { state: 'waiting', reason, goesOn: true }
    : { state: 'working', reason: null, next: 'start', goesOn: true };
}

function isSpent({ backlog: { budget }, spent: { tokens, costUsd } }: Queue): boolean {
  return totalOf(tokens) >= (budget?.tokens ?? Infinity) || (costUsd ?? 0) >= (budget?.usd ?? Infinity);
}

class Places {
  readonly taken = new Set<string>();
  private readonly byBacklog = new Map<string, number>();

  constructor(private readonly most: number) {}

  take(queue: Queue, key: string): void {
    this.taken.add(key);
    this.keepInBacklog(queue);
  }

  /** Its place on the machine is left to its children, which could otherwise wait for it for ever. */
  keepInBacklog({ backlog: { id } }: Queue): void {
    this.byBacklog.set(id, (this.byBacklog.get(id) ?? 0) + 1);
  }

  whyNone(queue: Queue): string | undefined {
    const { id, parallel = DEFAULT_PARALLEL } = queue.backlog;
    if ((this.byBacklog.get(id) ?? 0) >= parallel) return FOR_PLACE;
    if (this.taken.size < this.most) return undefined;
    return `Waits for a free place on this machine: backlog.max_parallel is ${this.most}.`;
  }
}
