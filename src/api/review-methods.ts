import { ReviewTarget } from '../model/review.ts';
import { ReviewRounds, ReviewWishes } from '../model/review-rounds.ts';
import { Created, continuesWork, OfSession, reads } from './method.ts';

export const REVIEW_METHODS = {
  /** Has another agent review the session's work, or else the target. A session at work is reviewed when it is done. */
  'review/start': continuesWork(
    OfSession.extend({ wishes: ReviewWishes, target: ReviewTarget.optional() }),
    Created,
  ),
  /** Answers once the session's rounds of review have ended. */
  'review/wait': reads(OfSession, ReviewRounds),
};
