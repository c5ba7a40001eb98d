import { z } from 'zod';

export const Tokens = z.object({ input: z.number(), output: z.number() });
export type Tokens = z.infer<typeof Tokens>;

/** Cached tokens count as input. The cost is null where the agent reports none: Reeve never estimates it. */
export const Spent = z.object({ tokens: Tokens, costUsd: z.number().nullable() });
export type Spent = z.infer<typeof Spent>;

export const NOTHING_SPENT: Spent = { tokens: { input: 0, output: 0 }, costUsd: null };

/** `day` is as in `2030-01-31`, in the supervisor's time zone. */
export const DaySpent = Spent.extend({ day: z.string() });
export type DaySpent = z.infer<typeof DaySpent>;

export function dayOf(time: number): string {
  const date = new Date(time);
  return new Date(time - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function addSpent(a: Spent, b: Spent): Spent {
  return {
    tokens: { input: a.tokens.input + b.tokens.input, output: a.tokens.output + b.tokens.output },
    costUsd: a.costUsd === null ? b.costUsd : a.costUsd + (b.costUsd ?? 0),
  };
}

/** How much a running total has grown. One that has shrunk was reset, so all of it is new. */
export function growthOf(before: Spent, now: Spent): Spent {
  const input = now.tokens.input - before.tokens.input;
  const output = now.tokens.output - before.tokens.output;
  const costUsd = now.costUsd === null ? null : now.costUsd - (before.costUsd ?? 0);
  return input < 0 || output < 0 || (costUsd ?? 0) < 0 ? now : { tokens: { input, output }, costUsd };
}
