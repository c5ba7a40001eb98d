/** A run that has ended can be attempted again, and keeps what it has done. */
import type { GrantDraft } from '../../model/grant.ts';
import type { Run, RunReceipt } from '../../model/run.ts';
import { realPath } from '../../system/real-path.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { grantsOfRun } from './grants.ts';
import { receiptOf } from './receipt.ts';

const KEPT_ATTEMPTS = 100;

export interface AttemptTerms {
  grants: GrantDraft[];
  wait: boolean;
  limitMs: number;
}

/** What each attempt sets anew. */
export function attemptOf(
  { options: { clock, newId } }: Supervisor,
  terms: AttemptTerms,
  { session, grants: earlier }: Pick<Run, 'session' | 'grants'>,
  cwd: string,
) {
  const now = clock.now();
  const deadline = now + terms.limitMs;
  const grants = grantsOfRun(terms.grants, earlier, {
    session,
    dir: realPath(cwd) ?? cwd,
    now,
    deadline,
    newId,
  });
  return { grants, wait: terms.wait, startedAt: now, deadline, isPrepared: false, ending: null };
}

/** By default on the terms of the last. */
export function nextAttempt(supervisor: Supervisor, run: Run, terms = lastTerms(run)): Run {
  return {
    ...run,
    ...attemptOf(supervisor, terms, run, supervisor.runner(run.session).record.session.cwd),
    earlier: currentReceipt(supervisor, run).attempts.slice(-KEPT_ATTEMPTS),
  };
}

export function currentReceipt(supervisor: Supervisor, run: Run): RunReceipt {
  const { store } = supervisor.options;
  return (
    store.runs.receipt(run.id) ?? receiptOf(run, supervisor.runner(run.session).record.session, store, null)
  );
}

export function lastTerms({ grants, wait, startedAt, deadline }: Run): AttemptTerms {
  return {
    grants: grants.flatMap(({ draft, inTask }) => (inTask ? draft : [])),
    wait,
    limitMs: deadline - startedAt,
  };
}
