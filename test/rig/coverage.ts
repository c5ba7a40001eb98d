import { expect } from 'vitest';

/** Each thing that an agent has is either handled or listed with a reason, and nothing else is. */
export function expectCovered(all: string[], handled: string[], unshown: Record<string, string[]>): void {
  expect([...new Set(handled), ...Object.values(unshown).flat()].sort()).toEqual([...new Set(all)].sort());
}
