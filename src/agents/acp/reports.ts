/** What an agent reports about the session as a whole: usage, compaction and notices. */

import { randomUUID } from 'node:crypto';
import type { CompactionUpdate, Notice, SessionUpdate, UsageUpdate } from '@agentclientprotocol/sdk';
import type { Context } from '../../model/session.ts';
import { NOTHING_SPENT } from '../../model/spending.ts';
import type { Emit } from '../contract.ts';
import { noticeItem } from '../items.ts';
import type { Dialect } from './dialect.ts';
import type { TurnEnd } from './protocol.ts';

export class Reports {
  private reportsCost = false;
  private context: Context | null = null;
  private lastCompaction = '';
  private readonly processCounter = randomUUID();

  constructor(
    private readonly emit: Emit,
    private readonly dialect: Dialect,
  ) {}

  usage(sessionId: string, { used, size, cost }: UsageUpdate): void {
    // After a turn that was cut short, some agents report an empty context.
    if (used > 0) {
      this.context = { used, size };
      this.emit({ type: 'context', context: this.context });
    }
    if (cost?.currency !== 'USD') return;
    this.reportsCost = true;
    this.emit({ type: 'spent', counter: sessionId, total: { ...NOTHING_SPENT, costUsd: cost.amount } });
  }

  /** Unlike the cost, tokens come for each turn by itself. */
  tokens({ usage }: TurnEnd): void {
    if (!usage || this.dialect.tokensIn) return;
    const { inputTokens, outputTokens: output, totalTokens } = usage;
    // Agents differ in whether the input includes what was cached, and the total tells.
    const cached = (usage.cachedReadTokens ?? 0) + (usage.cachedWriteTokens ?? 0);
    const input = totalTokens === inputTokens + output ? inputTokens : inputTokens + cached;
    this.spend(this.dialect.hasRunningTotal ? this.processCounter : randomUUID(), { input, output });
  }

  tokensIn(update: SessionUpdate): void {
    const tokens = this.dialect.tokensIn?.(update);
    if (tokens) this.spend(randomUUID(), tokens);
  }

  private spend(counter: string, tokens: { input: number; output: number }): void {
    // What they cost is under the other counter, so they must not pass for unpriced.
    this.emit({ type: 'spent', counter, total: { tokens, costUsd: this.reportsCost ? 0 : null } });
  }

  compaction({ compactionId, status, error, _meta }: CompactionUpdate): void {
    // An update that only adds the summary repeats the status.
    if (this.lastCompaction === `${compactionId} ${status}`) return;
    this.lastCompaction = `${compactionId} ${status}`;
    if (status === 'in_progress') this.emit({ type: 'compacting' });
    if (status === 'completed') this.compacted(_meta?.tokensAfter);
    if (status !== 'failed') return;
    const text = `Compacting failed${error ? ` (${error})` : ''}. If the context fills up, start a new session.`;
    this.emit({ type: 'warning', text });
  }

  private compacted(used: unknown): void {
    const before = this.context;
    const after = before && typeof used === 'number' ? { used, size: before.size } : null;
    this.emit({ type: 'compacted', before, after });
    if (!after) return;
    this.context = after;
    this.emit({ type: 'context', context: after });
  }

  notice({ severity, title, description }: Notice): void {
    const level = severity === 'error' ? 'error' : severity === 'warning' ? 'warning' : 'info';
    const text = description ? `${title}: ${description}` : title;
    this.emit({ type: 'item', item: noticeItem(randomUUID(), level, text) });
  }
}
