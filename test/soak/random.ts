import { createHash } from 'node:crypto';

export type Random = ReturnType<typeof createRandom>;

/** The same seed gives the same choices. What they meet still depends on the timing of real processes. */
export function createRandom(seed: string) {
  let draws = 0;
  const below = (bound: number) =>
    createHash('sha256').update(`${seed}:${draws++}`).digest().readUInt32BE() % bound;
  function pick<T>(choices: readonly T[]): T {
    const choice = choices[below(choices.length)];
    if (choice === undefined) throw new Error('There is nothing to pick from.');
    return choice;
  }
  return { below, pick };
}
