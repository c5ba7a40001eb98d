import { z } from 'zod';

export const Tokens = z.object({ input: z.number(), output: z.number() });
export type Tokens = z.infer<typeof Tokens>;

export function totalOf({ input, output }: Tokens): number {
  return input + output;
}

/** Cached tokens count as input. The cost is null where the agent reports none: Reeve never estimates it. */
export const Spent = z.object({
  tokens: Tokens,
  costUsd: z.number().nullable(),
  /** Only if the cost leaves out some of the tokens, because whoever spent those reports none. */
  partialCost: z.object({ unpricedTokens: z.number() }).optional(),
});
export type Spent = z.infer<typeof Spent>;

export const NOTHING_SPENT: Spent = { tokens: { input: 0, output: 0 }, costUsd: null };

/** `day` is as in `2030-01-31`, in the supervisor's time zone. */
export const DaySpent = Spent.extend({ day: z.string() });
export type DaySpent = z.infer<typeof DaySpent>;

export function dayOf(time: number): string {
  const date = new Date(time);
  return new Date(time - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function spentOf(tokens: Tokens, costUsd: number | null, unpricedTokens: number): Spent {
  return {
    tokens,
    costUsd,
    ...(costUsd !== null && unpricedTokens > 0 && { partialCost: { unpricedTokens } }),
  };
}

/** Just the spending of a session or a turn. */
export function spentBy({
  tokens,
  costUsd,
  partialCost,
}: Omit<Spent, 'tokens'> & { tokens: Tokens | null }): Spent {
  return spentOf(tokens ?? NOTHING_SPENT.tokens, costUsd, partialCost?.unpricedTokens ?? 0);
}

function unpricedIn({ tokens, costUsd, partialCost }: Spent): number {
  return costUsd === null ? totalOf(tokens) : (partialCost?.unpricedTokens ?? 0);
}

export function addSpent(a: Spent, b: Spent): Spent {
  return spentOf(
    { input: a.tokens.input + b.tokens.input, output: a.tokens.output + b.tokens.output },
    a.costUsd === null ? b.costUsd : a.costUsd + (b.costUsd ?? 0),
    unpricedIn(a) + unpricedIn(b),
  );
}

/** How much a running total has grown. One that has shrunk was reset, so all of it is new. */
export function growthOf(before: Spent, now: Spent): Spent {
  const input = now.tokens.input - before.tokens.input;
  const output = now.tokens.output - before.tokens.output;
  const costUsd = now.costUsd === null ? null : now.costUsd - (before.costUsd ?? 0);
  if (input < 0 || output < 0 || (costUsd ?? 0) < 0) return now;
  return spentOf({ input, output }, costUsd, unpricedIn(now) - unpricedIn(before));
}
