import { ASIDE_NAMES } from '../../agents/contract.ts';
import { Checkout } from '../../git/git.ts';
import { diffSince } from '../../git/review-diff.ts';
import type { GoalEvent } from '../../goals/decide.ts';
import { readVerdicts, reviewerPrompt } from '../../goals/reviewer.ts';
import type { Goal } from '../../model/goal.ts';
import type { Attended, RunnerDependencies } from '../attendant.ts';
import { installationOf } from '../roster.ts';
import { askAside, sameAgent } from '../side-call.ts';
import { trustOf } from '../trust.ts';

/** Has a read-only conversation of its own judge the goal's statements. What it spends counts for the goal. */
export async function runReview(
  goal: Goal,
  attended: Attended,
  { roster, store, clock, newId }: RunnerDependencies,
  signal: AbortSignal,
): Promise<GoalEvent> {
  const { cwd } = attended.record.session;
  const environment = attended.environment();
  const other = goal.reviewer.agent === null ? null : roster.choose(goal.reviewer.agent, environment);
  const diff = await diffSince(new Checkout(cwd, environment), goal.baseCommit);
  const helper = other
    ? {
        agent: other.agent,
        ...installationOf(other, attended.environmentForOthers()),
        model: other.defaults.model,
      }
    : sameAgent(attended, roster);
  const trust = trustOf(attended.record.session, helper.agent, helper.environment, store.ledger);
  const answer = await askAside(attended, {
    helper,
    id: `review-${newId()}`,
    name: ASIDE_NAMES.review,
    cwd,
    isRepositoryTrusted: trust.earlier === 'approved',
    tools: goal.reviewer.network ? 'reading-and-web' : 'reading',
    prompt: reviewerPrompt(goal, diff),
    limitMs: goal.checkLimitMs,
    clock,
    signal,
  });
  return { type: 'reviewed', results: readVerdicts(goal, answer, clock.now()) };
}
