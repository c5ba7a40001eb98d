/** Keeps rounds of review in step with their session: the reviewer and the agent take turns, and never work at once. */
import { isOwnWorkUnfinished } from '../../../model/busy.ts';
import { waitsForPerson } from '../../../model/message.ts';
import type { ReviewRounds } from '../../../model/review-rounds.ts';
import { describeRounds } from '../../../model/review-wording.ts';
import type { FullRecord } from '../../../model/run.ts';
import { goOnFrom } from '../../step/go-on.ts';
import type { Policy, Step } from '../../step/step.ts';
import { beginRound, giveUpReview } from './reducers.ts';

export const reviewPolicy: Policy = {
  hear(step, { type }) {
    if (step.around.phase === 'ending') return;
    // A run stops its session when it is done, which calls nothing off.
    if (type === 'stop-asked' && !step.record.run?.ending) callOff(step, 'the session was stopped.');
    if (type === 'interrupt-asked') callOff(step, 'it was interrupted.');
  },
  decide: follow,
  afterAdvance: follow,
};

/** Nothing else is under way in the session, so the review may take its next step. */
export function isReviewsMove(record: FullRecord): boolean {
  return !isOwnWorkUnfinished(record) && !record.run && !record.session.pausedWork?.review;
}

function callOff(step: Step, why: string): void {
  giveUpReview(step, why, { isNews: false });
}

function follow(step: Step): void {
  if (!step.session.reviewRounds || step.around.phase === 'ending') return;
  if (step.session.rewinding === 'writing') callOff(step, 'the session was rewound.');
  if (!isReviewsMove(step.record) || step.session.pausedWork?.goesOn) return;
  if (step.session.reviewRounds.phase === 'fixing') afterFix(step, step.session.reviewRounds);
  const { reviewRounds, failure } = step.session;
  if (reviewRounds.phase === 'reviewing' && !failure)
    step.update({ activity: describeRounds(reviewRounds), unread: false });
}

function afterFix(step: Step, rounds: ReviewRounds): void {
  const { failure, lastTurn } = step.session;
  const { fix } = rounds;
  const wasRemoved = step.changes.some(
    (change) => change.type === 'message-removed' && change.id === fix?.message,
  );
  // The person's own interrupt has ended the rounds already, so this was a crash.
  const wasLost = lastTurn?.cause === 'agent-lost' || (lastTurn?.status === 'interrupted' && !lastTurn.cause);
  if (wasRemoved) {
    callOff(step, 'you removed the message with its findings.');
  } else if (step.outbox.some(waitsForPerson)) {
    giveUpReview(
      step,
      'the session has messages that wait for you. Send or remove them, and review it again.',
    );
  } else if (wasLost && fix && !fix.wasCut) {
    step.update({ reviewRounds: { ...rounds, fix: { ...fix, wasCut: true } } });
    goOnFrom(step, lastTurn);
  } else if (failure || lastTurn?.status !== 'completed') {
    giveUpReview(step, 'the turn that was to mend them did not finish. Have it go on, and review it again.');
  } else {
    beginRound(step, { ...rounds, round: rounds.round + 1, phase: 'reviewing', fix: undefined });
  }
}
