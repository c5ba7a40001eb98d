import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import { describeError } from '../../model/problem.ts';
import type { Cancel } from '../../system/clock.ts';
import { renewWorktree } from '../removal/renew.ts';
import { defineJob, type Job } from '../runtime/job.ts';
import { fail } from '../step/turn-end.ts';
import { setUp } from '../worktrees/set-up.ts';
import { findWork, recount } from './changes.ts';

const RECOUNT_MS = 2000;

export const worktreeSetUp = defineJob('worktree-set-up', (record) => {
  const { worktree } = record.session;
  if (!worktree || !busyWith(record, 'set-up')) return false;
  return {
    async start(job) {
      await renewWorktree(job.live);
      if (!job.signal.aborted) await setUp(job, job.live.record.session.worktree ?? worktree);
    },
    failed: (step, error) =>
      fail(
        step,
        step.session.worktree?.removed
          ? `${describeError(error)} Then resume the session.`
          : `${describeError(error)} Fix that in config.toml or in ${worktree.path}, and resume the session.`,
      ),
  };
});

/** Has a session's work counted again whenever its agent may have changed it. */
export const changeCount = defineJob('change-count', (record) => {
  const isHeard = record.session.link === 'open' || busyWith(record, 'opening', ...AGENT_WORK) !== undefined;
  return isHeard && { start: countChanges };
});

function countChanges(job: Job): void {
  const { live } = job;
  // Not the job's alarm: the last edits count even if the agent is gone by then.
  let cancel: Cancel | undefined;
  function countNow(): void {
    cancel?.();
    cancel = undefined;
    void recount(live);
  }
  job.hear((event) => {
    if (event.type === 'opened') void findWork(live);
    if (event.type === 'turn-ended' && cancel) countNow();
    if (event.type !== 'item' || event.item.status === 'running') return;
    if (['edit', 'command', 'tool'].includes(event.item.kind))
      cancel ??= live.services.clock.after(RECOUNT_MS, countNow);
  });
}
