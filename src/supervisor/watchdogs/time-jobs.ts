import type { AgentEvent } from '../../agents/contract.ts';
import type { WatchdogConfig } from '../../config/schema.ts';
import { Alarm } from '../../system/alarm.ts';
import type { Attendant, LiveSession, Services } from '../runtime/live-session.ts';
import { CONFIRMATION_MS } from './policy/cut.ts';
import {
  confirmationOverdue,
  heardAgain,
  isAgentsMove,
  outOfTime,
  stalled,
  turnDeadline,
} from './policy/time.ts';

/** Keeps the watchdogs' timers. All but the silence follow from the record, and so outlast a restart. */
export class TimeAttendant implements Attendant {
  private readonly alarms: Record<'silence' | 'deadline' | 'confirmation' | 'reset', Alarm>;
  /** Read when the turn that began at `startedAt` was first seen. */
  private config: (WatchdogConfig & { startedAt: number | undefined }) | undefined;
  /** Undefined while it is not the agent's move. */
  private heardAt: number | undefined;
  private isStalled = false;

  constructor(
    private readonly live: LiveSession,
    private readonly deps: Services,
  ) {
    const { clock } = deps;
    this.alarms = {
      silence: new Alarm(clock, () => this.checkSilence()),
      deadline: new Alarm(clock, () => this.checkDeadline()),
      confirmation: new Alarm(clock, () => live.applyInTurn(confirmationOverdue)),
      // Every step looks at whether the limit has reset.
      reset: new Alarm(clock, () => live.applyInTurn(() => {})),
    };
  }

  sync(): void {
    const { record } = this.live;
    const { turn, watch, workingSubagents, link, elsewhere } = record.session;
    if (!turn && workingSubagents === 0) this.config = undefined;
    else if (!this.config || this.config.startedAt !== turn?.startedAt)
      this.config = { ...this.deps.catalog.watchdogs(), startedAt: turn?.startedAt };

    this.isStalled = watch?.stalledSince !== undefined;
    this.heardAt = isAgentsMove(record) ? (this.heardAt ?? this.deps.clock.now()) : undefined;
    const limitMs = elsewhere ? undefined : this.config?.turnLimitMs;
    const awaited = turn?.cut && !turn.cut.overdue && link === 'open' ? turn.cut : undefined;
    this.alarms.silence.set(this.stallsAt());
    this.alarms.deadline.set(turn && limitMs && link === 'open' ? turnDeadline(turn, limitMs) : undefined);
    this.alarms.confirmation.set(awaited && awaited.at + CONFIRMATION_MS);
    this.alarms.reset.set(watch?.limit?.resetsAt ?? undefined);
  }

  hear({ type }: AgentEvent): void {
    // A shared server reports the account's limits whichever session is at work.
    if (type === 'rate-limit' || this.heardAt === undefined) return;
    this.heardAt = this.deps.clock.now();
    if (!this.isStalled) return;
    this.isStalled = false;
    this.live.applyInTurn(heardAgain);
  }

  stop(): void {
    for (const alarm of Object.values(this.alarms)) alarm.set(undefined);
  }

  private stallsAt(): number | undefined {
    const stallMs = this.config?.stallMs;
    return stallMs && this.heardAt !== undefined && !this.isStalled ? this.heardAt + stallMs : undefined;
  }

  /** Deltas do not move the alarm, which would cost a timer each. */
  private checkSilence(): void {
    const { heardAt } = this;
    const at = this.stallsAt();
    if (at === undefined || heardAt === undefined) return;
    if (at > this.deps.clock.now()) this.alarms.silence.set(at);
    else this.live.applyInTurn((step) => stalled(step, heardAt));
  }

  private checkDeadline(): void {
    const limitMs = this.config?.turnLimitMs;
    if (limitMs) this.live.applyInTurn((step) => outOfTime(step, limitMs));
  }
}
