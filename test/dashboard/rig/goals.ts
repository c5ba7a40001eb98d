import {
  DEFAULT_BUDGET,
  DEFAULT_CHECK_LIMIT_MS,
  type Goal,
  type GoalPreview,
} from '../../../src/model/goal.ts';
import { START } from './fake-clock.ts';
import type { MemorySource } from './memory-source.ts';

/** In its third turn, after two hours. */
export function goal(fields: Partial<Goal> = {}): Goal {
  return {
    id: 'goal-1',
    objective: 'Make the tests pass',
    criteria: [{ type: 'check', text: 'npm test' }],
    budget: DEFAULT_BUDGET,
    checkLimitMs: DEFAULT_CHECK_LIMIT_MS,
    sandboxed: true,
    pins: [],
    reviewer: { agent: null, network: false },
    follows: null,
    baseCommit: null,
    createdAt: START - 2 * 3_600_000,
    state: 'active',
    reason: null,
    pausedWithAll: false,
    phase: { type: 'turn' },
    turns: 3,
    failures: 0,
    spent: { tokens: { input: 1_000_000, output: 200_000 }, costUsd: null },
    briefed: true,
    report: null,
    results: [{ criterion: 0, passed: false, exitCode: 1, evidence: 'not ok: login', at: START }],
    sawFailure: true,
    tree: '',
    turnsWithoutProgress: 0,
    endedAt: null,
    ...fields,
  };
}

export function blocked(reason: string, fields: Partial<Goal> = {}): Goal {
  return goal({ state: 'needs-you', reason, phase: { type: 'blocked', reason }, ...fields });
}

export function serveGoals(
  { handlers }: MemorySource,
  preview: GoalPreview = { sandboxed: true, proposedPins: [] },
  archive: Goal[] = [],
): void {
  handlers['goal/preview'] = () => preview;
  handlers['goal/set'] = () => ({ id: 'goal-2' });
  handlers['goal/archive'] = () => archive;
}
