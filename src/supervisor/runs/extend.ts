/** Lets a session's goal go on with more budget, and its run with it. */
import type { Params, Result } from '../../api/methods.ts';
import type { Caller } from '../../api/server.ts';
import { type Budget, deadlineOf, type Goal, isFinished, presentGoal } from '../../model/goal.ts';
import type { Grant } from '../../model/grant.ts';
import { refuse } from '../../model/problem.ts';
import type { Run } from '../../model/run.ts';
import { budgetOf } from '../goals/from-draft.ts';
import { checkHooks } from '../goals/hooks-check.ts';
import { extended, extendGoal } from '../goals/policy/extension.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { lastTerms, nextAttempt } from './attempts.ts';
import { resumeRun } from './policy/index.ts';

export async function extendWork(
  supervisor: Supervisor,
  { session: id, budget: more = {} }: Params<'goal/extend'>,
  caller: Caller,
): Promise<Result<'goal/extend'>> {
  const { store, clock } = supervisor.options;
  const runner = supervisor.runner(id);
  await runner.until(({ run }) => !run?.ending);
  const { session, run: open } = runner.record;
  budgetOf(more, session);
  checkHooks(runner);
  const last = store.runs.ofSession(id);
  const ended = last && waitsForBudget(last, session.goal) ? last : undefined;
  const hasOnlyRun = (ended ?? open) && (!session.goal || isMet(session.goal));
  if (hasOnlyRun && Object.entries(more).some(([name, amount]) => name !== 'ms' && amount !== undefined))
    refuse('budget', 'its run has no goal under way, so only its time can be extended. Use --for.');

  const now = clock.now();
  const before = hasOnlyRun ? undefined : presentGoal(session);
  const goal = before && extended(before, more, now);
  const attempt = ended && nextAttempt(supervisor, ended, termsAfter(ended, more, goal, now));
  const addedMs = before && goal ? deadlineOf(goal) - deadlineOf(before) : more.ms;
  const longer = open && prolonged(open, addedMs ?? now - open.startedAt);
  const result = { run: (attempt ?? longer)?.id };

  // First, so that no work goes on without its deny grants. A goal that stays ended revokes them again.
  if (before && goal) {
    const own = store.grants.expiringAfter(before.createdAt).filter((grant) => grant.goal === goal.id);
    const kept = own.filter(({ ended }) => !ended || ended.withGoal);
    supervisor.grants.reopen(kept.map((grant) => moved(grant, deadlineOf(before), deadlineOf(goal))));
  }
  const inForce = ({ id }: Grant) => store.grants.byId(id)?.ended === null;
  supervisor.grants.reopen(longer?.grants.map(({ grant }) => grant).filter(inForce) ?? []);
  supervisor.apply(
    id,
    caller,
    (step) => {
      if (goal) extendGoal(step, goal);
      if (attempt) resumeRun(step, attempt);
      if (longer) step.putRun(longer);
    },
    result,
  );
  return result;
}

function isMet(goal: Goal): boolean {
  return isFinished(goal) && goal.state !== 'exhausted';
}

function waitsForBudget({ ending, goalId }: Run, goal: Goal | null | undefined): boolean {
  if (!ending || ending.state === 'done') return false;
  return ending.state === 'timed-out' || (goal?.state === 'exhausted' && goal.id === goalId);
}

/** Unless a time is given to a run that lacked just that, the attempt lasts as long as its goal may. */
function termsAfter(run: Run, { ms }: Partial<Budget>, goal: Goal | undefined, now: number) {
  const terms = lastTerms(run);
  if (ms && run.ending?.state === 'timed-out') return { ...terms, limitMs: ms };
  const ofGoal = goal && run.ending?.state !== 'timed-out' ? deadlineOf(goal) - now : 0;
  return { ...terms, limitMs: Math.max(terms.limitMs, ofGoal) };
}

function prolonged(run: Run, addedMs: number): Run {
  const deadline = run.deadline + addedMs;
  const grants = run.grants.map((entry) => ({ ...entry, grant: moved(entry.grant, run.deadline, deadline) }));
  return { ...run, deadline, grants };
}

/** One with an expiry of its own keeps that. */
function moved(grant: Grant, from: number, to: number): Grant {
  return grant.expiresAt === from ? { ...grant, expiresAt: to } : grant;
}
