import { expect } from 'vitest';
import { simulate } from './simulate.ts';

/** A fault that is put into the supervisor on purpose. */
export interface Break {
  name: string;
  promise: string;
  how: RegExp;
  /** Where it was last caught. Any change to the supervisor moves that, so the search goes on from here. */
  seed: number;
  plant(): void;
}

export async function expectCaught({ promise, how, seed: first, plant }: Break, backlog = false) {
  plant();
  let failure: string | undefined;
  // A break may upset other promises too.
  for (let seed = first; seed < first + (backlog ? 60 : 300) && !how.test(failure ?? ''); seed++)
    ({ failure } = await simulate({ seed, backlog }));
  expect(failure).toMatch(new RegExp(`^${promise}: .* --seed \\d+${backlog ? ' --backlog' : ''}$`));
  expect(failure).toMatch(how);
}
