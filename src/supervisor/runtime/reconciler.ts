import type { AgentEvent } from '../../agents/contract.ts';
import type { FullRecord } from '../../model/run.ts';
import { StoreFailure } from '../../store/database.ts';
import { Alarm } from '../../system/alarm.ts';
import { stackOf } from '../../system/log.ts';
import type { Reducer } from '../step/step.ts';
import type { DueJob, Job, JobKind } from './job.ts';
import type { LiveSession } from './live-session.ts';

export const STORE_RETRY_MS = 1000;

export function dueJobs(kinds: JobKind[], record: FullRecord): Map<string, DueJob> {
  return new Map(
    kinds.flatMap(({ name, due }) => [due(record) || []].flat().map((job) => [`${name}:${job.key}`, job])),
  );
}

/** Keeps one session's jobs in line with its record. */
export class Reconciler {
  private readonly started = new Map<string, StartedJob>();
  private isStopped = false;

  constructor(
    private readonly kinds: JobKind[],
    private readonly live: LiveSession,
  ) {}

  /** After every step. A job may take a step as it starts, so this can be called from within itself. */
  reconcile(): void {
    const due = dueJobs(this.isStopped ? [] : this.kinds, this.live.record);
    for (const [key, job] of this.started) {
      if (due.has(key)) continue;
      this.started.delete(key);
      job.abort();
    }
    const fresh = [...due].filter(([key]) => !this.started.has(key));
    const jobs = fresh.map(([key, wanted]) => {
      const job = new StartedJob(this.live, wanted);
      this.started.set(key, job);
      return job;
    });
    for (const job of jobs) void job.start();
  }

  hear(event: AgentEvent): void {
    for (const job of this.started.values()) job.listener?.(event);
  }

  stop(): void {
    this.isStopped = true;
    this.reconcile();
  }
}

class StartedJob implements Job {
  listener: ((event: AgentEvent) => void) | undefined;
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private alarm: Alarm | undefined;

  constructor(
    readonly live: LiveSession,
    private readonly wanted: DueJob,
  ) {}

  async start(): Promise<void> {
    const { clock, log } = this.live.services;
    const { start, failed } = this.wanted;
    try {
      if (!this.signal.aborted) await start(this);
    } catch (error) {
      if (this.signal.aborted) return;
      if (error instanceof StoreFailure) this.at(clock.now() + STORE_RETRY_MS, () => void this.start());
      else if (failed) this.apply((step) => failed(step, error));
      else log(`session ${this.live.record.session.id}: ${stackOf(error)}`);
    }
  }

  apply(reducer: Reducer): void {
    if (!this.signal.aborted) this.live.applyInTurn((step) => this.signal.aborted || reducer(step));
  }

  at(time: number, ring: () => void): void {
    this.alarm?.set(undefined);
    if (this.signal.aborted) return;
    this.alarm = new Alarm(this.live.services.clock, ring);
    this.alarm.set(time);
  }

  hear(listener: (event: AgentEvent) => void): void {
    this.listener = listener;
  }

  abort(): void {
    this.alarm?.set(undefined);
    this.controller.abort();
  }
}
