/**
 * Where turns begin and end. Claude Code answers a steer that came during its last words in a run of its
 * own; to the person that is still the same turn.
 */
import { randomUUID } from 'node:crypto';
import type { Emit, TurnOutcome } from '../contract.ts';
import { outcomeOf, retryReason, type Symptoms } from './failures.ts';
import type { ResultOutput, Retry } from './formats/protocol.ts';
import type { Points } from './points.ts';

export class Turns {
  /** `between` runs, the turn waits for a message that is still in Claude Code's queue. */
  private phase: 'none' | 'running' | 'between' = 'none';
  private symptoms: Symptoms = {};
  private retries = randomUUID();
  /** From an interrupt until the next message. */
  isInterrupted = false;

  constructor(
    private readonly emit: Emit,
    private readonly points: Points,
  ) {}

  get isRunning(): boolean {
    return this.phase !== 'none';
  }

  startRun(): void {
    const isNew = this.phase === 'none';
    this.phase = 'running';
    if (isNew) this.emit({ type: 'turn-started' });
  }

  note(symptoms: Symptoms): void {
    this.symptoms = { ...this.symptoms, ...symptoms };
  }

  retry(retry: Retry): void {
    if (retry.attempt === 1) this.retries = randomUUID();
    this.emit({ type: 'retrying', id: this.retries, reason: retryReason(retry) });
  }

  endRun(result: ResultOutput, hasQueued: boolean): void {
    const outcome = outcomeOf(result, this.symptoms);
    // An interrupted compaction reports an error of its own.
    if (outcome.status === 'failed' && this.isInterrupted) this.end({ status: 'interrupted' });
    else if (outcome.status === 'completed' && hasQueued && this.isRunning) this.phase = 'between';
    else this.end(outcome);
    this.symptoms = {};
  }

  /** For when Claude Code has nothing left to run. */
  rest(): void {
    if (this.phase === 'between') this.end({ status: this.isInterrupted ? 'interrupted' : 'completed' });
  }

  /** A message that is cancelled in the queue starts no run, so no result would end the turn that it asked for. */
  cancelled(): void {
    if (this.phase !== 'running') this.end({ status: 'interrupted' });
  }

  private end(outcome: TurnOutcome): void {
    this.phase = 'none';
    this.points.report();
    this.emit({ type: 'turn-ended', outcome });
  }
}
