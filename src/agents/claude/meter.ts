/** How full the context is, what has been spent, and how near the account is to its limits. */
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { growthOf, NOTHING_SPENT, type Spent } from '../../model/spending.ts';
import type { Emit } from '../contract.ts';
import type { ClaudeProcess } from './process.ts';
import { ModelUsage, type RateLimit } from './protocol.ts';

const Usage = z.object({ session: z.object({ total_cost_usd: z.number(), model_usage: ModelUsage }) });
const ContextUsage = z.object({
  maxTokens: z.number(),
  /** Until the first turn `maxTokens` is the model's whole window, and this is what it will then become. */
  autoWindowAhead: z.number().nullish(),
  categories: z.array(
    z.object({ id: z.string().optional(), kind: z.string().optional(), tokens: z.number() }),
  ),
});

/** `baseline` was spent before the counter began, and `latest` includes it. */
interface Counter {
  name: string;
  baseline: Spent;
  latest: Spent;
}

export class Meter {
  private counter = counterFrom(NOTHING_SPENT);
  /** Of the context. */
  size = 0;
  /** The instructions and tools, which no compaction removes. */
  private overhead = 0;

  constructor(private readonly emit: Emit) {}

  /** A resumed process starts from the total at the last clean exit, which was counted then. */
  async resume(claude: ClaudeProcess): Promise<void> {
    this.counter = counterFrom(await readTotal(claude));
  }

  /** `/clear` sets the total to nothing. */
  startOver(): void {
    this.counter = counterFrom(NOTHING_SPENT);
    this.emit({ type: 'context', context: null });
  }

  /** The total includes sub-agents. */
  spent(usage: ModelUsage, costUsd: number): void {
    this.count(this.counter, totalOf(usage, costUsd));
  }

  /** For spending that no result has reported: that of a running turn, or of a stopped sub-agent. */
  async recount(claude: ClaudeProcess): Promise<void> {
    const { counter } = this;
    this.count(counter, await readTotal(claude));
  }

  /** The size follows the model. Any more detail would cost calls to the model's server. */
  async measureContext(claude: ClaudeProcess): Promise<void> {
    const usage = ContextUsage.parse(
      await claude.call((query) => query.getContextUsage({ detail: 'summary' })),
    );
    const fixed = usage.categories.filter(({ id, kind }) => kind === 'used' && id !== 'messages');
    this.size = usage.autoWindowAhead ?? usage.maxTokens;
    this.overhead = fixed.reduce((sum, { tokens }) => sum + tokens, 0);
  }

  filled(used: number): void {
    this.emit({ type: 'context', context: { used, size: this.size } });
  }

  /** Claude Code counts the whole context before, and only the messages after. */
  compacted(before: number, messagesAfter: number | undefined): void {
    const { size } = this;
    const after = messagesAfter === undefined ? null : { used: this.overhead + messagesAfter, size };
    this.emit({ type: 'context', context: after });
    this.emit({ type: 'compacted', before: { used: before, size }, after });
  }

  /** The event's own figure is there only near a limit. */
  limited({ status, unifiedWindows, ...nearest }: RateLimit['rate_limit_info']): void {
    const windows = [
      status === 'rejected' ? { ...nearest, utilization: 1 } : nearest,
      ...Object.values(unifiedWindows),
    ];
    const [fullest] = windows.sort((a, b) => (b.utilization ?? -1) - (a.utilization ?? -1));
    if (fullest?.utilization === undefined) return;
    const resetsAt = fullest.resetsAt ? fullest.resetsAt * 1000 : null;
    this.emit({ type: 'rate-limit', usedPercent: Math.round(fullest.utilization * 100), resetsAt });
  }

  private count(counter: Counter, total: Spent): void {
    // A late reply, or the zeros of a failed result, would pass for a total that has started over.
    if (
      total.tokens.input < counter.latest.tokens.input ||
      total.tokens.output < counter.latest.tokens.output
    )
      return;
    counter.latest = total;
    this.emit({ type: 'spent', counter: counter.name, total: growthOf(counter.baseline, total) });
  }
}

function counterFrom(baseline: Spent): Counter {
  return { name: randomUUID(), baseline, latest: baseline };
}

async function readTotal(claude: ClaudeProcess): Promise<Spent> {
  const reply = await claude.call((query) =>
    query.usage_EXPERIMENTAL_MAY_CHANGE_DO_NOT_RELY_ON_THIS_API_YET({ skipBehaviors: true }),
  );
  const { session } = Usage.parse(reply);
  return totalOf(session.model_usage, session.total_cost_usd);
}

function totalOf(usage: ModelUsage, costUsd: number): Spent {
  const tokens = { input: 0, output: 0 };
  for (const model of Object.values(usage)) {
    tokens.input += model.inputTokens + model.cacheReadInputTokens + model.cacheCreationInputTokens;
    tokens.output += model.outputTokens;
  }
  return { tokens, costUsd };
}
