/** What follows from one answer of the forge. */
import type { Found } from '../../forge/find.ts';
import { type Forge, ForgeFailure } from '../../forge/gh.ts';
import { describeError } from '../../model/problem.ts';
import type { Reducer } from '../step/step.ts';
import { followUp } from './follow-up.ts';
import type { Pushed } from './follower.ts';
import { landMerged } from './merged.ts';
import { leaveToPerson, notePullRequest } from './policy.ts';

export async function respond(news: Pushed & { forge: Forge; found: Found }): Promise<void> {
  const { follower, branch, holdsItsWork, forge, found } = news;
  const { job } = follower;
  const { closedAt } = found;
  const pullRequest = { ...found.pullRequest, branch };
  const { createdAt, landed, pullRequests, pullRequest: known } = job.live.record.session;
  if (!holdsItsWork && !pullRequests?.includes(pullRequest.url)) return;
  // An earlier session may have had a branch of this name, or this one has gone back to a branch that has landed.
  if (closedAt !== null && closedAt < (landed?.at ?? createdAt) && known?.url !== pullRequest.url) return;
  let act: Reducer | null = null;
  try {
    act = await (pullRequest.state === 'merged' ? landMerged(news, found) : followUp(news, forge, found));
  } catch (error) {
    // Any other failure is this session's alone, and must not hold up the rest.
    if (error instanceof ForgeFailure && error.kind !== 'failed') throw error;
    act = (step) =>
      leaveToPerson(step, pullRequest, `Its pull request was not sent to the agent: ${describeError(error)}`);
  } finally {
    // In one step, so that the person is not called for what the agent is about to mend.
    job.apply((step) => {
      if (step.session.pullRequest !== known) return;
      notePullRequest(step, pullRequest);
      act?.(step);
    });
  }
}
