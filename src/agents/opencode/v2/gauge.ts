import type { Clock } from '../../../system/clock.ts';
import type { Reply, Tokens } from '../protocol.ts';
import type { ContextGauge } from '../usage.ts';
import { NO_TOKENS } from './translate.ts';

/** Version 1's gauge takes a compaction for a call of the model, so each is given as a copy of the latest one. */
export class Gauge {
  /** By the session itself, in whichever turn. */
  private lastReply: Reply | undefined;

  constructor(
    private readonly gauge: ContextGauge,
    private readonly clock: Clock,
  ) {}

  takeReply(reply: Reply, isNews: boolean): void {
    this.lastReply = reply;
    this.gauge.take(reply, isNews);
  }

  /** It has `tokens` once it has ended. */
  takeSummary(id: string, tokens: Tokens | undefined, isNews: boolean): void {
    if (!this.lastReply) return;
    const time = { created: 0, completed: tokens && this.clock.now() };
    const summary = { id, time, summary: true, error: undefined, tokens: tokens ?? NO_TOKENS };
    this.gauge.take({ ...this.lastReply, ...summary }, isNews);
  }

  report(): void {
    this.gauge.report();
  }
}
