import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { budgetUsed, Goal, isFinished } from '../../src/model/goal.ts';
import { FailureCause } from '../../src/model/turn.ts';
import { toGoal } from '../../src/supervisor/goals/from-draft.ts';
import { readReport } from '../../src/supervisor/goals/policy/brief.ts';
import { decideGoal } from '../../src/supervisor/goals/policy/decide.ts';
import { readVerdicts } from '../../src/supervisor/goals/policy/reviewer.ts';
import { cases } from '../rig/cases.ts';

const SESSION = { cwd: '/', agent: 'any', capabilities: { cost: true }, tokens: null, costUsd: null };
const goalFrom = (draft) =>
  toGoal({ objective: 'Do it', ...draft }, SESSION, {
    id: 'g',
    now: 0,
    sandboxed: false,
    tree: 'a',
    baseCommit: null,
  });

const goals = fc
  .record({
    criteria: fc.array(fc.record({ type: fc.constantFrom('check', 'statement'), text: fc.constant('x') }), {
      maxLength: 3,
    }),
    budget: fc.record({
      usd: fc.option(fc.integer({ min: 1, max: 20 })),
      tokens: fc.integer({ min: 1, max: 20_000 }),
      ms: fc.integer({ min: 1000, max: 3_000_000 }),
      turns: fc.integer({ min: 1, max: 12 }),
      failures: fc.integer({ min: 1, max: 4 }),
    }),
  })
  .map(goalFrom);

/** The dice for one step. What they mean depends on what the goal is waiting for. */
const throws = fc.record({
  wait: fc.integer({ min: 0, max: 20_000 }),
  aside: fc.oneof(
    { weight: 6, arbitrary: fc.constant(null) },
    fc.constantFrom(
      { type: 'paused', reason: 'Asked.' },
      { type: 'paused', reason: 'All.', withAll: true },
      { type: 'resumed' },
      { type: 'compacted' },
      { type: 'looked', obstacle: 'A request.' },
      { type: 'turn-completed', report: 'done', said: '' },
    ),
    fc.record({ input: fc.nat(500), costUsd: fc.nat(2) }).map(({ input, costUsd }) => ({
      type: 'spent',
      growth: { tokens: { input, output: 1 }, costUsd },
    })),
  ),
  end: fc.oneof(
    {
      weight: 6,
      arbitrary: fc
        .constantFrom('done', 'done', 'continue', 'blocked', null)
        .map((report) => ({ type: 'turn-completed', report, said: '' })),
    },
    fc.constantFrom(...FailureCause.options).map((cause) => ({ type: 'turn-failed', cause })),
    fc.constant({ type: 'turn-interrupted' }),
  ),
  passes: fc.array(fc.boolean(), { minLength: 3, maxLength: 3 }),
  tree: fc.constantFrom('a', 'b'),
});

/** Does what the supervisor would do next. */
function eventFor(goal, { aside, end, passes, tree }) {
  const resultsOf = (wanted) =>
    goal.criteria.flatMap(({ type }, criterion) => {
      const passed = passes[criterion];
      const exitCode = type === 'check' ? Number(!passed) : null;
      return type === wanted ? [{ criterion, passed, exitCode, evidence: '', at: 0 }] : [];
    });
  if (aside) return aside;
  if (goal.phase.type === 'turn') return end;
  if (goal.state !== 'active') return { type: 'looked', obstacle: null };
  const next = {
    due: { type: 'turn-started' },
    checks: { type: 'checked', results: resultsOf('check'), treeBefore: tree, treeAfter: tree },
    review: { type: 'reviewed', results: resultsOf('statement') },
  };
  return next[goal.phase.type] ?? { type: 'looked', obstacle: null };
}

function play(first, dice) {
  let [goal, now] = [first, 0];
  return dice.map((thrown) => {
    now += thrown.wait;
    const [before, event] = [goal, eventFor(goal, thrown)];
    goal = decideGoal(before, event, now);
    return { before, event, after: goal, now };
  });
}

function always(holds) {
  const lives = fc.array(throws, { minLength: 20, maxLength: 80 });
  fc.assert(
    fc.property(goals, lives, (goal, dice) => play(goal, dice).forEach(holds)),
    { numRuns: cases(300) },
  );
}

describe('whatever happens', () => {
  test('a goal is verified only when every criterion has passed since the last turn', () => {
    let passed = new Set();
    always(({ before, event, after }, index) => {
      if (index === 0 || event.type === 'turn-started' || event.type === 'checked') passed = new Set();
      for (const result of event.results ?? []) if (result.passed) passed.add(result.criterion);
      if (isFinished(before)) return;
      if (after.state === 'verified')
        expect([passed.size, passed.size > 0]).toEqual([after.criteria.length, true]);
      if (after.state === 'reported-done') expect([after.criteria, after.report]).toEqual([[], 'done']);
    });
  });

  test('a goal that goes on is within every budget, and its counts only grow', () => {
    always(({ before, event, after, now }) => {
      const [used, earlier] = [budgetUsed(after, now), budgetUsed(before, now)];
      expect(used.turns).toBeLessThanOrEqual(after.budget.turns);
      // A turn that meets a usage limit is given back.
      const givenBack = event.type === 'turn-failed' && event.cause === 'usage-limit' ? 1 : 0;
      expect(used.turns).toBeGreaterThanOrEqual(earlier.turns - givenBack);
      for (const key of ['usd', 'tokens', 'failures'])
        expect(used[key] ?? 0).toBeGreaterThanOrEqual(earlier[key] ?? 0);
      if (isFinished(after)) return;
      for (const key of ['usd', 'tokens', 'ms', 'failures'])
        expect(used[key] ?? 0).toBeLessThan(after.budget[key] ?? Infinity);
    });
  });

  test('a finished goal never changes, and only a resume ends a pause', () => {
    always(({ before, event, after }) => {
      if (isFinished(before)) expect(after).toBe(before);
      if (before.state === 'paused' && event.type !== 'resumed')
        expect(['paused', 'exhausted']).toContain(after.state);
    });
  });

  test('no turn follows three without progress, and a goal that is not active says why', () => {
    always(({ before, event, after }) => {
      if (event.type === 'turn-started') expect(before.turnsWithoutProgress).toBeLessThan(3);
      expect(after.reason === null).toBe(after.state === 'active');
    });
  });

  test('a goal comes back from the store as it was, and deciding changes nothing in place', () => {
    always(({ before, event, after, now }) => {
      expect(decideGoal(Goal.parse(JSON.parse(JSON.stringify(before))), event, now)).toEqual(after);
    });
  });

  test('these lives reach every state', () => {
    const reached = new Set();
    const lives = fc.sample(fc.tuple(goals, fc.array(throws, { minLength: 40 })), { numRuns: 300, seed: 1 });
    for (const [goal, dice] of lives) for (const { after } of play(goal, dice)) reached.add(after.state);
    expect([...reached].sort()).toEqual([
      'active',
      'exhausted',
      'needs-you',
      'paused',
      'reported-done',
      'verified',
    ]);
  });
});

test.each([
  ['Fixed it.\n\nGOAL: done', 'done', ''],
  ['Fixed it.\r\n**Goal: Done.**\r\n', 'done', ''],
  ['All tests pass. Done.', 'done', ''],
  ['done', 'done', ''],
  ['`GOAL: continue`', 'continue', ''],
  ['GOAL: blocked: I need the API_KEY', 'blocked', 'I need the API_KEY'],
  ['Blocked: no database', 'blocked', 'no database'],
  ['Done with step one. Next I will fix the parser.', null, ''],
  ['It is not done.', null, ''],
  ['GOAL: done\nActually, one more thing is left.', null, ''],
  ['I will write GOAL: done once it passes.', null, ''],
  ['', null, ''],
])('the last line of %j reports %s', (answer, report, said) => {
  expect(readReport(answer)).toEqual({ report, said });
});

test("a reviewer's answer counts only with a verdict on every statement", () => {
  const goal = goalFrom({
    criteria: [
      { type: 'check', text: 'a' },
      { type: 'statement', text: 'b' },
    ],
  });
  const answer = 'I read {it}.\n```json\n{"verdicts": [{"holds": false, "why": "No docs."}]}\n```';
  expect(readVerdicts(goal, answer, 7)).toEqual([
    { criterion: 1, passed: false, exitCode: null, evidence: 'No docs.', at: 7 },
  ]);
  for (const bad of ['Looks good!', '{"verdicts": []}', '{"verdicts": [{"holds": "yes", "why": ""}]}'])
    expect(() => readVerdicts(goal, bad, 7)).toThrow('no verdict');
});
