import type { SessionRecord } from '../../model/overview.ts';
import { describeReview, type ReviewTarget } from '../../model/review.ts';
import type { Session } from '../../model/session.ts';
import type { Outcome } from '../actions/action.ts';
import { call, notify } from '../change.ts';

export function reviewObstacle({ capabilities }: Session): string | null {
  return capabilities.enforcement === 'none'
    ? 'This agent cannot be made read-only. Ask for a review in a message.'
    : null;
}

export function review({ session, outbox }: SessionRecord, target: ReviewTarget): Outcome {
  const text = describeReview(target);
  if (outbox.some((message) => message.review && message.text === text))
    return 'That review is in the outbox already.';
  const done = () => notify('done', `Queued: ${text}.`);
  return (
    reviewObstacle(session) ?? { effect: call('session/review', { session: session.id, target }, { done }) }
  );
}
