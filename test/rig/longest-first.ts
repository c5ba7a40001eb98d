import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** What takes longest, in that order. Vitest's own guess is a file's size, and these are small. */
const LONG = [
  'conformance/',
  'watchdogs/agents',
  'upgrade/',
  'e2e/',
  'moves/',
  'opencode/',
  'hosts/',
  'simulation/',
  'dashboard/frames',
];

/** Leaves the quick files for the end, so that no worker is left to finish a long one alone. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return files.toSorted((a, b) => rank(a) - rank(b) || a.moduleId.localeCompare(b.moduleId));
  }
}

function rank({ moduleId }: TestSpecification): number {
  const index = LONG.findIndex((part) => moduleId.includes(`/test/${part}`));
  return index < 0 ? LONG.length : index;
}
