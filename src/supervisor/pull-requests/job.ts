import type { Session } from '../../model/session.ts';
import { defineJob } from '../runtime/job.ts';
import { isUnsettled } from './policy.ts';
import { pollerOf } from './poller.ts';

/** Has the pull request from a session's branch followed, for as long as there is one or may come to be. */
export const pullRequestJob = defineJob('pull-request', ({ session }) => {
  const { worktree, work } = session;
  if (!work || !isWorthFollowing(session)) return false;
  const { root, repository } = work;
  return {
    key: `${worktree?.branch} ${root}`,
    // That someone may yet push the branch is no reason to read the session at every start.
    canWait: !isExpected(session),
    start: (job) =>
      pollerOf(job.live.services).follow({
        job,
        root,
        source: worktree?.source ?? root,
        repository,
        seen: new Map(),
      }),
  };
});

/** It has one, or the person was asked to open it. */
function isExpected(session: Session): boolean {
  return isUnsettled(session) || session.landing?.result?.outcome === 'pushed';
}

function isWorthFollowing(session: Session): boolean {
  return (
    isExpected(session) ||
    (!session.archived && Boolean(session.work?.files.length || session.pullRequests?.length))
  );
}
