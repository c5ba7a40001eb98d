/** Wakes on changes, asks `schedule` what is to happen, records that, and then acts. */

import { isDeepStrictEqual } from 'node:util';
import { hasEnded } from '../../model/backlog.ts';
import { keyOf, runIdOf, type TaskRecord } from '../../model/backlog-record.ts';
import { busyWith } from '../../model/busy.ts';
import type { FullRecord } from '../../model/run.ts';
import { HOUR } from '../../model/time-units.ts';
import { StoreFailure } from '../../store/database.ts';
import type { Cancel } from '../../system/clock.ts';
import { stackOf } from '../../system/log.ts';
import { STORE_RETRY_MS } from '../runtime/reconciler.ts';
import type { Scheduler, Supervisor } from '../runtime/supervisor.ts';
import type { Acts } from './acts.ts';
import type { Board } from './board.ts';
import type { BacklogBook } from './book.ts';
import { markEndings } from './endings.ts';
import { Holds } from './holds.ts';
import type { Loaders } from './loaders.ts';
import { type Queue, schedule, type Verdict } from './policy/schedule.ts';
import { hasRevived, type Standing, standingOf } from './policy/standing.ts';

const LONGEST_SLEEP_MS = HOUR;

interface Parts {
  book: BacklogBook;
  loaders: Loaders;
  acts: Acts;
  board: Board;
}

export class Driver implements Scheduler {
  afterDeciding: (() => void) | undefined;
  private placed: ReadonlySet<string> = new Set();
  /** The keys of the tasks for which something is being done. */
  private readonly acting = new Set<string>();
  private readonly changedSessions: Set<string>;
  private isDue = false;
  private isHeld = false;
  private cancelAlarm: Cancel | undefined;

  constructor(
    private readonly supervisor: Supervisor,
    private readonly parts: Parts,
  ) {
    this.changedSessions = new Set(supervisor.runners.awake().map(({ record }) => record.session.id));
  }

  wake(session?: string): void {
    if (!this.parts.board.isNeeded()) return;
    const record = session && this.parts.acts.runnerOf({ session })?.record;
    const isParent = this.parts.book.all().some(({ parent }) => parent && parent === session);
    // While tasks are held, any session's turn may show that an account is no longer at its limit.
    if (record && !record.session.task && !isParent && !this.isHeld) return;
    if (session) this.changedSessions.add(session);
    if (this.isDue) return;
    this.isDue = true;
    queueMicrotask(() => this.decideNow());
  }

  lacksPlace(record: FullRecord): boolean {
    const { session, run } = record;
    const task = session.task && this.parts.book.findTask(session.task);
    if (!task || task.session !== session.id || this.placed.has(keyOf(task))) return false;
    // What the person asks of a task that is over is no work of the backlog's, unless it is a child.
    const revives = session.parent !== undefined && Boolean(busyWith(record, 'queued-message'));
    return !task.ending || revives || (task.ending.state !== 'done' && Boolean(run));
  }

  decideNow(): void {
    this.isDue = false;
    this.cancelAlarm?.();
    if (this.supervisor.phase === 'ending') return;
    try {
      this.decide();
    } catch (error) {
      this.failed(error);
    }
  }

  stop(): void {
    this.cancelAlarm?.();
  }

  private decide(): void {
    const { supervisor } = this;
    const { book, loaders, board, acts } = this.parts;
    const { catalog, clock } = supervisor.options;
    this.followEnded();
    const queues = board.queues();
    const config = catalog.backlog();
    const holds = new Holds(supervisor, loaders, config.min_free_memory_mb);
    const { verdicts, placed } = schedule(queues, {
      maxParallel: config.max_parallel,
      // A restart waits for the turn of a task whose answer is held, so that gets the first place between two turns.
      placed: supervisor.phase === 'restart-waits' ? new Set() : this.placed,
      standings: this.standings(queues),
      holdOn: (task) => holds.on(book.backlog(task.backlog), task) ?? acts.holdByPredecessor(task),
    });
    const judged = queues
      .flatMap(({ tasks }) => tasks)
      .flatMap((task) => {
        const verdict = verdicts.get(keyOf(task));
        return verdict ? { task: this.after(task, verdict), verdict } : [];
      });
    book.save({ tasks: judged.map(({ task }) => task) });

    const before = this.placed;
    this.placed = placed;
    for (const { task, verdict } of judged) {
      const { next } = verdict;
      if (next) this.act(task, () => acts[next](task));
      // Its turn or an answer may have been held.
      else if (placed.has(keyOf(task)) && !before.has(keyOf(task)))
        acts.runnerOf(task)?.applyInTurn(() => {});
    }
    board.show(verdicts);
    if (markEndings(book, acts)) this.wake();
    this.isHeld = holds.liftsAt < Number.POSITIVE_INFINITY;
    if (this.isHeld) this.wakeIn(holds.liftsAt - clock.now());
    this.afterDeciding?.();
  }

  private standings(queues: Queue[]): Map<string, Standing> {
    const { store } = this.supervisor.options;
    const parents = queues.flatMap(({ backlog, tasks }) =>
      backlog.parent && tasks.some(({ isTold }) => !isTold) ? backlog.parent : [],
    );
    const standings = new Map<string, Standing>();
    for (const { backlog, tasks } of queues) {
      for (const task of tasks.filter(({ phase, ending }) => phase === 'started' && !ending)) {
        const record = this.parts.acts.runnerOf(task)?.record;
        const receipt = () => store.runs.receipt(runIdOf(backlog, task));
        const hasOpenChildren = parents.includes(task.session ?? '');
        standings.set(keyOf(task), standingOf(task, { record, receipt, hasOpenChildren }));
      }
    }
    return standings;
  }

  /** The person may mend or land by hand what has ended. Only the sessions that have changed are looked at. */
  private followEnded(): void {
    const { book, acts } = this.parts;
    for (const session of [...this.changedSessions]) {
      const record = acts.runnerOf({ session })?.record;
      const task = record?.session.task && book.findTask(record.session.task);
      if (record && task?.ending && task.session === session && task.phase === 'started') {
        const { landed, task: own } = record.session;
        if (hasRevived(task, record)) {
          book.update(task, { ending: null, setback: null, isTold: false });
          if (own)
            acts.runnerOf(task)?.applyInTurn((step) => step.update({ task: { ...own, isOver: false } }));
        } else if (landed && landed.commit !== task.ending.commit) {
          book.update(task, { ending: { ...task.ending, commit: landed.commit } });
        }
      }
      this.changedSessions.delete(session);
    }
  }

  /** The task's record once the verdict is on it: the same object if nothing is new. */
  private after(task: TaskRecord, verdict: Verdict): TaskRecord {
    const { state, reason, commit = null, next, cause } = verdict;
    const now = this.supervisor.options.clock.now();
    if (next === 'start' && task.phase === 'waiting')
      return { ...task, phase: 'starting', startedAt: now, ending: null, isTold: false };
    if (state === 'done' || state === 'failed' || state === 'skipped' || state === 'cancelled') {
      if (task.ending?.state === state && task.ending.reason === reason) return task;
      const phase = next === 'stop' ? 'stopping' : task.phase;
      return {
        ...task,
        phase,
        ending: { state, reason, commit, at: now },
        spent: this.parts.board.spentBy(task),
      };
    }
    if (task.ending && !hasEnded(verdict)) return { ...task, ending: null, isTold: false };
    if (cause !== 'setback' || !reason) return task;
    const setback = { turn: this.parts.acts.runnerOf(task)?.record.session.lastTurn?.id ?? null, reason };
    return isDeepStrictEqual(setback, task.setback) ? task : { ...task, setback };
  }

  private act(task: TaskRecord, act: () => Promise<void>): void {
    const key = keyOf(task);
    if (this.acting.has(key)) return;
    this.acting.add(key);
    // In a queue, so that a shutdown waits for it.
    this.supervisor.queues
      .run(`task:${key}`, async () => this.supervisor.phase === 'ending' || act())
      .finally(() => this.acting.delete(key))
      .then(
        () => this.wake(task.session ?? undefined),
        (error) => this.failed(error),
      );
  }

  private failed(error: unknown): void {
    if (this.supervisor.phase === 'ending') return;
    if (!(error instanceof StoreFailure)) this.supervisor.options.log(`backlog: ${stackOf(error)}`);
    this.wakeIn(STORE_RETRY_MS);
  }

  private wakeIn(ms: number): void {
    this.cancelAlarm?.();
    this.cancelAlarm = this.supervisor.options.clock.after(Math.min(ms, LONGEST_SLEEP_MS), () => this.wake());
  }
}
