/** Turns a draft into a goal, or refuses it with the field and the reason. */

import { abilitiesOf } from '../../model/elsewhere.ts';
import {
  type Budget,
  DEFAULT_BUDGET,
  DEFAULT_CHECK_LIMIT_MS,
  type Goal,
  type GoalDraft,
  hasStatements,
  isFinished,
} from '../../model/goal.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem, refuse } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import { NOTHING_SPENT } from '../../model/spending.ts';
import { DAY } from '../../model/time-units.ts';
import { pinFiles } from '../runtime/pins.ts';

const LONGEST_MS = LIMITS.goalDays * DAY;

export interface Circumstances extends Pick<Goal, 'id' | 'sandboxed' | 'tree' | 'baseCommit'> {
  now: number;
}

export function toGoal(draft: GoalDraft, session: Session, { now, ...facts }: Circumstances): Goal {
  const { criteria = [], checkLimitMs = DEFAULT_CHECK_LIMIT_MS, reviewer, reviewerNetwork = false } = draft;
  checkDraft(draft);
  return {
    ...facts,
    objective: draft.objective.trim(),
    criteria,
    budget: budgetOf(draft.budget, session),
    checkLimitMs,
    pins: pinFiles(draft.pins ?? [], session.cwd),
    reviewer: { agent: reviewer ?? null, network: reviewerNetwork },
    follows: predecessorOf(draft, session),
    createdAt: now,
    state: 'active',
    reason: null,
    pausedWithAll: false,
    phase: { type: session.worktree?.setup === 'due' ? 'setup' : 'due' },
    turns: 0,
    failures: 0,
    spent: NOTHING_SPENT,
    briefed: false,
    report: null,
    results: [],
    sawFailure: false,
    untouched: true,
    turnsWithoutProgress: 0,
    endedAt: null,
  };
}

/** All that can be told without a session, so that none is made for a goal that would be refused. */
export function checkDraft(draft: GoalDraft): void {
  const { criteria = [], checkLimitMs = DEFAULT_CHECK_LIMIT_MS, reviewer, reviewerNetwork } = draft;
  checkText('objective', draft.objective, LIMITS.objectiveLength);
  if (criteria.length > LIMITS.goalCriteria)
    refuse('check', `a goal has at most ${LIMITS.goalCriteria} checks and statements. Join some.`);
  for (const { type, text } of criteria) checkText(type, text, LIMITS.criterionLength);
  checkDuration('check-timeout', checkLimitMs);
  if ((reviewer || reviewerNetwork) && !hasStatements({ criteria }))
    refuse('reviewer', 'a reviewer judges statements, and there is none. Add one.');
  checkedBudget(draft.budget);
}

function checkText(field: string, text: string, most: number): void {
  if (text.trim() === '') refuse(field, 'this is empty. Say what should hold in the end.');
  if (text.length > most)
    refuse(field, `this is longer than ${most} characters. Put it in a file, and name that.`);
}

function checkDuration(field: string, ms: number): void {
  if (!(ms >= 1000 && ms <= LONGEST_MS)) refuse(field, `give a time from 1s to ${LIMITS.goalDays}d.`);
}

function checkCount(field: string, count: number, most: number): void {
  if (!Number.isInteger(count) || count < 1 || count > most)
    refuse(field, `give a whole number from 1 to ${most.toLocaleString('en-US')}.`);
}

function checkedBudget(given: Partial<Budget> = {}): Budget {
  const usual = DEFAULT_BUDGET;
  const { usd = usual.usd, tokens = usual.tokens, ms = usual.ms, turns = usual.turns } = given;
  const { failures = usual.failures } = given;
  checkCount('budget-tokens', tokens, 10 ** 12);
  checkCount('budget-turns', turns, LIMITS.goalTurns);
  checkCount('budget-failures', failures, LIMITS.goalTurns);
  checkDuration('for', ms);
  if (usd !== null && !(usd > 0 && Number.isFinite(usd)))
    refuse('budget-usd', 'give an amount above 0, such as 5.');
  return { usd, tokens, ms, turns, failures };
}

export function budgetOf(given: Partial<Budget> | undefined, session: Session): Budget {
  const budget = checkedBudget(given);
  if (budget.usd !== null) {
    const hasShownNoCost = session.tokens !== null && session.costUsd === null;
    if (!session.capabilities.cost || !abilitiesOf(session).cost || hasShownNoCost) refuseCost(session.agent);
  }
  return budget;
}

export function refuseCost(agent: string): never {
  return refuse(
    'budget-usd',
    `${agent} reports no cost here, so this could not be kept. Give a budget in tokens.`,
  );
}

function predecessorOf({ follows }: GoalDraft, { goal }: Session): string | null {
  if (!goal)
    return follows === undefined ? null : refuse('follows', 'this session has no goal. Leave it out.');
  if (!isFinished(goal))
    throw new Problem('conflict', 'This session has a goal that is not finished. Clear it first.');
  if (follows && goal.id.startsWith(follows)) return goal.id;
  return refuse(
    'follows',
    `this session's goal has ended as ${goal.state}. Say that the new one follows it: ${goal.id}.`,
  );
}
