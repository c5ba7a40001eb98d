/** How full the context is, what has been spent, and how near the account is to its limits. */
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { growthOf, NOTHING_SPENT, type Spent, type Tokens } from '../../model/spending.ts';
import type { Emit } from '../contract.ts';
import { ModelUsage, type RateLimit, type Usage } from './formats/protocol.ts';
import type { ClaudeProcess } from './process.ts';

const Totals = z.object({ session: z.object({ total_cost_usd: z.number(), model_usage: ModelUsage }) });
const ContextUsage = z.object({
  maxTokens: z.number(),
  /** Until the first turn `maxTokens` is the model's whole window, and this is what it will then become. */
  autoWindowAhead: z.number().nullish(),
  categories: z.array(
    z.object({ id: z.string().optional(), kind: z.string().optional(), tokens: z.number() }),
  ),
});

const IN_OVERAGE =
  "Your Claude subscription's limit is used up, and further work is billed as extra usage. To avoid that, interrupt the session until the limit resets.";

/** `baseline` was spent before the counter began, and `latest` includes it. */
interface Counter {
  name: string;
  baseline: Spent;
  latest: Spent;
  /** Claude Code's own last total, and each call to the model since. */
  confirmed: Spent;
  calls: Map<string, Tokens>;
}

export class Meter {
  private counter = counterFrom(NOTHING_SPENT);
  /** The calls that the last total took over. A sub-agent's can still be heard of afterwards. */
  private counted = new Set<string>();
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

  /**
   * Only a turn's result has a total, and a budget cannot wait for that. So each call's tokens are counted as
   * they are heard of, and their cost follows with the total.
   */
  called(reply: string, usage: Usage): void {
    const { counter } = this;
    if (this.counted.has(reply)) return;
    const known = counter.calls.get(reply) ?? NOTHING_SPENT.tokens;
    counter.calls.set(reply, highest(known, { input: inputOf(usage), output: usage.output_tokens }));
    const tokens = [...counter.calls.values()].reduce(
      (sum, { input, output }) => ({ input: sum.input + input, output: sum.output + output }),
      counter.confirmed.tokens,
    );
    this.report(counter, { tokens, costUsd: counter.confirmed.costUsd ?? 0 });
  }

  /** For what a stopped sub-agent has spent, which no result reports. With a subscription this calls a server. */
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

  filled(usage: Usage): void {
    this.emit({ type: 'context', context: { used: inputOf(usage), size: this.size } });
  }

  /** Claude Code counts the whole context before, and only the messages after. */
  compacted(before: number, messagesAfter: number | undefined): void {
    const { size } = this;
    const after = messagesAfter === undefined ? null : { used: this.overhead + messagesAfter, size };
    this.emit({ type: 'context', context: after });
    this.emit({ type: 'compacted', before: { used: before, size }, after });
  }

  /** The event's own figure is there only near a limit. */
  limited({ status, unifiedWindows, isUsingOverage, ...nearest }: RateLimit['rate_limit_info']): void {
    if (isUsingOverage) this.emit({ type: 'warning', text: IN_OVERAGE });
    const windows = [
      status === 'rejected' ? { ...nearest, utilization: 1 } : nearest,
      ...Object.values(unifiedWindows),
    ];
    const [fullest] = windows.sort((a, b) => (b.utilization ?? -1) - (a.utilization ?? -1));
    if (fullest?.utilization === undefined) return;
    const resetsAt = fullest.resetsAt ? fullest.resetsAt * 1000 : null;
    const usedPercent = Math.round(fullest.utilization * 100);
    this.emit({ type: 'rate-limit', usedPercent, resetsAt, ...(isUsingOverage && { isOverage: true }) });
  }

  private count(counter: Counter, total: Spent): void {
    // A late reply, or the zeros of a failed result, would pass for a total that has started over.
    const { tokens } = counter.confirmed;
    if (total.tokens.input < tokens.input || total.tokens.output < tokens.output) return;
    this.counted = new Set(counter.calls.keys());
    counter.confirmed = total;
    counter.calls.clear();
    this.report(counter, total);
  }

  private report(counter: Counter, { tokens, costUsd }: Spent): void {
    const latest = { tokens: highest(counter.latest.tokens, tokens), costUsd };
    if (isDeepStrictEqual(latest, counter.latest)) return;
    counter.latest = latest;
    this.emit({ type: 'spent', counter: counter.name, total: growthOf(counter.baseline, latest) });
  }
}

function counterFrom(baseline: Spent): Counter {
  return { name: randomUUID(), baseline, latest: baseline, confirmed: baseline, calls: new Map() };
}

function inputOf(usage: Usage): number {
  return usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
}

function highest(a: Tokens, b: Tokens): Tokens {
  return { input: Math.max(a.input, b.input), output: Math.max(a.output, b.output) };
}

async function readTotal(claude: ClaudeProcess): Promise<Spent> {
  const reply = await claude.call((query) =>
    query.usage_EXPERIMENTAL_MAY_CHANGE_DO_NOT_RELY_ON_THIS_API_YET({ skipBehaviors: true }),
  );
  const { session } = Totals.parse(reply);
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
