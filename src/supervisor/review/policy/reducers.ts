/** What happens to a session's record, from the wish for a review to its outcome. */
import { isPastCancelling } from '../../../model/landing.ts';
import { ACTIVITY_LENGTH } from '../../../model/last-words.ts';
import { Problem } from '../../../model/problem.ts';
import {
  type Finding,
  isUnderReview,
  mostRoundsOf,
  type ReviewRounds,
} from '../../../model/review-rounds.ts';
import { describeRounds, listFindings } from '../../../model/review-wording.ts';
import { checkOwned } from '../../step/elsewhere.ts';
import { queueMessage } from '../../step/outbox.ts';
import type { Step } from '../../step/step.ts';
import { findingsMessage } from './prompts.ts';

/**
 * The first round begins once the session's work and its run are done. It is over when `session.reviewRounds` has the
 * phase `ended`. With the id of the rounds that the session has, this does nothing.
 */
export function beginReviewRounds(step: Step, fresh: Pick<ReviewRounds, 'id' | 'wishes' | 'target'>): void {
  const { name, reviewRounds, landing, link, pausedWork } = step.session;
  if (reviewRounds?.id === fresh.id) return;
  checkOwned(step.session);
  if (isUnderReview(reviewRounds) && !pausedWork?.review)
    throw new Problem(
      'conflict',
      `${name} is being reviewed already. Wait for that, or end it with \`reeve interrupt\`.`,
    );
  if (isPastCancelling(landing))
    throw new Problem('conflict', `${name} is landing at this moment. Try again when that is done.`);
  step.update({
    link: link === 'stopped' ? 'closed' : link,
    unread: false,
    ...(pausedWork && { pausedWork: { ...pausedWork, review: false } }),
  });
  beginRound(step, {
    ...fresh,
    round: 1,
    phase: 'reviewing',
    outcome: null,
    findings: [],
    reason: null,
    endedAt: null,
  });
}

export function beginRound(step: Step, rounds: ReviewRounds): void {
  step.update({ reviewRounds: rounds });
  step.notice('info', `${describeRounds(rounds)}.`);
}

export function reviewed(step: Step, findings: Finding[]): void {
  const { reviewRounds } = step.session;
  if (reviewRounds?.phase !== 'reviewing') return;
  const { wishes, round } = reviewRounds;
  const handedOver = [...(reviewRounds.handedOver ?? []), ...reviewRounds.findings];
  const rounds = { ...reviewRounds, findings, handedOver };
  if (findings.length === 0 || round >= mostRoundsOf(wishes)) {
    end(step, { ...rounds, outcome: findings.length === 0 ? 'passed' : 'findings-left' }, true);
    return;
  }
  const id = step.around.newId();
  step.update({ reviewRounds: { ...rounds, phase: 'fixing', fix: { message: id, wasCut: false } } });
  queueMessage(step, {
    id,
    text: findingsMessage(wishes.agent, findings),
    mode: 'follow-up',
    from: 'review',
  });
}

/** It never loops: only the person, or a task's retry, begins another. `isNews` is false if the person ended it. */
export function giveUpReview(step: Step, reason: string, { isNews = true } = {}): void {
  const { reviewRounds } = step.session;
  if (!reviewRounds || !isUnderReview(reviewRounds)) return;
  const outcome = reviewRounds.phase === 'fixing' ? 'findings-left' : 'could-not-review';
  end(step, { ...reviewRounds, outcome, reason }, isNews);
}

function end(step: Step, last: ReviewRounds, isNews: boolean): void {
  const rounds: ReviewRounds = { ...last, phase: 'ended', fix: undefined, endedAt: step.around.now };
  const { outcome, findings, reason } = rounds;
  const summary = describeRounds(rounds);
  const { turn, failure, unread } = step.session;
  step.update({ reviewRounds: rounds, unread: unread || isNews });
  if (!turn && !failure)
    step.update({ activity: summary.slice(0, ACTIVITY_LENGTH), activityCause: 'review' });
  const list = outcome === 'findings-left' ? `\n${listFindings(findings)}` : '';
  step.notice(outcome === 'passed' ? 'info' : 'warning', `${summary}${reason ? '' : '.'}${list}`);
}
