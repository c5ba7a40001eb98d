/** Context, compaction and spending. */
import type { Context } from '../../model/session.ts';
import type { Spent } from '../../model/spending.ts';
import type { Emit } from '../contract.ts';
import { type Model, modelId } from './models.ts';
import type { Reply, Session, Tokens } from './protocol.ts';

/** OpenCode reports a cost of zero for a model whose price it does not know. */
export function spentBy({ tokens, cost }: Pick<Session, 'tokens' | 'cost'>): Spent | null {
  return tokens && count(tokens).input > 0 ? { tokens: count(tokens), costUsd: cost || null } : null;
}

function count({ input, output, reasoning, cache }: Tokens): Spent['tokens'] {
  return { input: input + cache.read + cache.write, output: output + reasoning };
}

/** Follows the size of a session's own context through its replies. */
export class ContextGauge {
  private context: Context | null = null;
  private compaction: string | null = null;
  private latestSummary: string | null = null;

  constructor(
    private readonly models: Model[],
    private readonly emit: Emit,
  ) {}

  /** `isNews` is false for a reply from the history. */
  take(reply: Reply, isNews: boolean): void {
    const before = this.context;
    const { input, output } = count(reply.tokens);
    const isOver = reply.time.completed !== undefined || reply.error !== undefined;
    // A quick summary may be over when it is first seen.
    if (reply.summary && (isNews || !isOver) && !reply.error && this.latestSummary !== reply.id) {
      this.latestSummary = reply.id;
      this.compaction = reply.id;
      this.emit({ type: 'compacting' });
    }
    if (input === 0 || (reply.summary && (!isOver || reply.error))) return;

    const ownSize = this.models.find(({ id }) => id === modelId(reply))?.contextSize;
    // Another model may write the summary, and the summary is all that is known of the new context.
    const size = (reply.summary && before?.size) || ownSize;
    this.context = size ? { used: reply.summary ? output : input + output, size } : null;
    if (isNews) this.report();
    if (this.compaction !== reply.id) return;
    this.compaction = null;
    this.emit({ type: 'compacted', before, after: this.context });
  }

  report(): void {
    if (this.context) this.emit({ type: 'context', context: this.context });
  }
}
