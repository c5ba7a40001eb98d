import { expect, test, vi } from 'vitest';
import { cases } from '../rig/cases.ts';
import { simulate, sweepCrashes } from './simulate.ts';

// A run that is cut off leaves `spawn` sealed, and with that every later test that starts a program.
vi.setConfig({ testTimeout: 240_000 });

/** Short runs in which a message and a decision both go out, one for each kind of agent. */
const SWEPT = [90, 73, 5, 82];

async function firstFailure(runs: number, from: number): Promise<string | undefined> {
  for (let seed = from; seed < from + runs; seed++) {
    const { failure } = await simulate({ seed });
    if (failure) return failure;
  }
  return undefined;
}

test.each([1, 51, 101, 151])(
  'the promises hold through random calls, events, full disks, crashes and shutdowns, from seed %i',
  async (seed) => {
    expect(await firstFailure(cases(50), seed)).toBeUndefined();
  },
);

test('they hold through a crash at each moment of a run in turn', async () => {
  const crashes = new Set<string>();
  for (const seed of SWEPT.slice(0, cases(SWEPT.length))) {
    for (const { failure, trace } of await sweepCrashes({ seed, steps: 25 })) {
      expect(failure).toBeUndefined();
      crashes.add(trace.find((line) => line.startsWith('CRASH'))?.replace(/ id\S+/, ''));
    }
  }
  for (const call of ['send', 'answer']) {
    const moments = [`before ${call}`, `with ${call} on its way`, `after ${call} arrived`];
    for (const moment of [...moments, 'before a commit', 'after a commit'])
      expect(crashes).toContain(`CRASH ${moment}`);
  }
});

test.each([
  [136, 'a refused change of settings took back others that were acknowledged'],
  [445, 'trust that was given late started a second agent beside the first'],
])('they hold at seed %i, where %s', async (seed) => {
  expect(await firstFailure(1, seed)).toBeUndefined();
});

test('a seed gives the same run again', async () => {
  for (const seed of [4, 5, 6]) expect(await simulate({ seed })).toEqual(await simulate({ seed }));
});
