/** Removes the sessions that were finished with long ago, and hands their room back to the disk. */

import { setImmediate } from 'node:timers/promises';
import type { Params, Result } from '../../api/methods.ts';
import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import { grantState } from '../../model/grant.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { FullRecord } from '../../model/run.ts';
import { HOUR } from '../../model/time-units.ts';
import type { Cancel } from '../../system/clock.ts';
import { sweepDiscarded } from '../removal/discarded.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { dropExpired, dropOrphans, findOrphans } from '../turns/retention.ts';
import { sweepTrialTrees } from '../worktrees/trial-trees.ts';

const FIRST_SWEEP_MS = 60_000;
const SWEEP_MS = HOUR;

export async function reclaim(
  supervisor: Supervisor,
  { olderThanMs, dryRun }: Params<'store/reclaim'>,
): Promise<Result<'store/reclaim'>> {
  const { store, checkpoints } = supervisor.options;
  const [bytesBefore, checkpointBytes] = [store.space.bytes(), await checkpoints.size()];
  const [holders, orphans] = [new Set(await checkpoints.sessions()), await findOrphans(supervisor)];
  const sessions = olderThanMs === undefined ? NONE : await removeOld(supervisor, olderThanMs, dryRun);
  if (!dryRun) {
    await store.space.shrink();
    await dropOrphans(supervisor);
    await checkpoints.collect();
  }
  return {
    ...sessions,
    checkTrees: await sweepTrialTrees(supervisor.services, supervisor.options.environment, {
      unusedMs: olderThanMs,
      dryRun,
    }),
    bytesBefore,
    bytesAfter: store.space.bytes(),
    checkpoints: {
      bytesBefore: checkpointBytes,
      bytesAfter: dryRun ? checkpointBytes : await checkpoints.size(),
      removedSessions: orphans.length + sessions.removed.filter(({ id }) => holders.has(id)).length,
    },
  };
}

/** Applies `store.keep` and `checkpoints.keep`, which are read anew each time. Null keeps everything. */
export function sweepRegularly(supervisor: Supervisor, keepMs: () => number | null): Cancel {
  const { clock, log, store, checkpoints, catalog } = supervisor.options;
  let packedBytes = 0;

  async function sweepSessions(): Promise<void> {
    const olderThanMs = keepMs();
    const { removed } = olderThanMs === null ? NONE : await removeOld(supervisor, olderThanMs, false);
    if (removed.length === 0) return;
    log(`store.keep: removed ${removed.map(({ id }) => id).join(' ')}`);
    await store.space.shrink();
  }

  async function sweepCheckpoints(): Promise<void> {
    const keep = catalog.checkpointsKeep();
    await dropOrphans(supervisor);
    if (keep !== null) await dropExpired(supervisor, keep);
    if ((await checkpoints.size()) === packedBytes) return;
    await checkpoints.collect();
    packedBytes = await checkpoints.size();
  }

  async function sweep(): Promise<void> {
    cancel = clock.after(SWEEP_MS, sweep);
    await sweepSessions().catch((error) => log(`store.keep: ${describeError(error)}`));
    await sweepDiscarded(supervisor).catch((error) => log(`discarded work: ${describeError(error)}`));
    await sweepTrialTrees(supervisor.services, supervisor.options.environment).catch((error) =>
      log(`trees for checks: ${describeError(error)}`),
    );
    await sweepCheckpoints().catch((error) => log(`checkpoints.keep: ${describeError(error)}`));
  }
  let cancel = clock.after(FIRST_SWEEP_MS, sweep);
  return () => cancel();
}

type Sorted = Pick<Result<'store/reclaim'>, 'removed' | 'kept'>;
const NONE: Sorted = { removed: [], kept: [] };

async function removeOld(supervisor: Supervisor, olderThanMs: number, dryRun: boolean): Promise<Sorted> {
  const { store, clock } = supervisor.options;
  const cutoff = clock.now() - olderThanMs;
  const sorted: Sorted = { removed: [], kept: [] };
  for (const { id, name } of supervisor.sessions().filter(({ stateSince }) => stateSince <= cutoff)) {
    await setImmediate();
    if (supervisor.runners.setAside([id]).length > 0) {
      sorted.kept.push({ id, name, because: 'it cannot be read' });
      continue;
    }
    try {
      // Looked at only now, as it may have been resumed while the others were removed.
      const { record } = supervisor.runner(id);
      if (Math.max(record.session.stateSince, store.items.latestTime(id)) > cutoff) continue;
      const because = reasonToKeep(supervisor, record);
      if (!because && !dryRun) await supervisor.remove(id);
      if (because) sorted.kept.push({ id, name, because });
      else sorted.removed.push({ id, name });
    } catch (error) {
      const isOvertaken = error instanceof Problem && ['not-found', 'conflict'].includes(error.code);
      if (!isOvertaken) throw error;
    }
  }
  return sorted;
}

function reasonToKeep(supervisor: Supervisor, { session, outbox, requests, run }: FullRecord): string | null {
  const { store, clock } = supervisor.options;
  const { id, state, goal } = session;
  const isAtWork =
    ['starting', 'working'].includes(state) ||
    busyWith({ session }, ...AGENT_WORK, 'queued-compaction', 'landing', 'review') ||
    supervisor.transcripts.running(id).length > 0 ||
    run;
  if (
    requests.length > 0 ||
    state === 'needs-you' ||
    (state === 'failed' && session.unread && !session.archived)
  )
    return 'it needs you';
  if (isAtWork) return 'it is at work';
  if (session.pinned && !session.archived) return 'it is pinned';
  if (outbox.length > 0) return 'it has undelivered messages';
  if (session.worktree && !session.worktree.removed) return 'it has a worktree';
  if (goal && ['active', 'paused', 'needs-you'].includes(goal.state)) return 'its goal is not finished';
  if (busyWith({ session }, 'limit-reset')) return 'it waits for a usage limit';
  if (session.ownership === 'watched' && session.link === 'open') return 'it runs elsewhere';
  if (Object.hasOwn(store.drafts.all(), id)) return 'it has a draft';
  const hasGrant = supervisor.grants.all.some(
    (grant) => grant.session === id && !grant.always && grantState(grant, clock.now()) === 'active',
  );
  return hasGrant ? 'it has an active grant' : null;
}
