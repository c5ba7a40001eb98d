import { SIDE_CALL_NAMES } from '../../agents/contract.ts';
import { diffSince } from '../../git/review-diff.ts';
import type { Goal } from '../../model/goal.ts';
import { installationOf } from '../profiles/catalog.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { paidBy, sameAgent, sideCall } from '../runtime/side-call.ts';
import { trustOf } from '../runtime/trust.ts';
import type { GoalEvent } from './policy/decide.ts';
import { readVerdicts, reviewerPrompt } from './policy/reviewer.ts';

/** Has a read-only conversation of its own judge the goal's statements. What it spends counts for the goal. */
export async function runReview(goal: Goal, live: LiveSession, signal: AbortSignal): Promise<GoalEvent> {
  const { catalog, store, clock, newId } = live.services;
  const { cwd } = live.record.session;
  const environment = live.environment();
  const other = goal.reviewer.agent === null ? null : catalog.choose(goal.reviewer.agent, environment);
  const diff = await diffSince(live.checkout(), goal.baseCommit);
  const helper = other
    ? {
        agent: other.agent,
        ...installationOf(other, live.environmentForOthers()),
        model: other.defaults.model,
      }
    : sameAgent(live);
  const trust = trustOf(live.record.session, helper.agent, helper.environment, store.ledger);
  const answer = await sideCall(paidBy(live), {
    helper,
    id: `review-${newId()}`,
    name: SIDE_CALL_NAMES.review,
    cwd,
    isRepositoryTrusted: trust.earlier === 'approved',
    tools: goal.reviewer.network ? 'reading-and-web' : 'reading',
    prompt: reviewerPrompt(goal, diff),
    limitMs: goal.checkLimitMs,
    signal,
  });
  return { type: 'reviewed', results: readVerdicts(goal, answer, clock.now()) };
}
