/** One round's review. It only reads, so a new supervisor may simply ask again. */
import { SIDE_CALL_NAMES } from '../../agents/contract.ts';
import { reviewDiff, workDiff } from '../../git/review-diff.ts';
import { elide } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { ReviewTarget } from '../../model/review.ts';
import type { Finding, ReviewRounds } from '../../model/review-rounds.ts';
import { defineJob } from '../runtime/job.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { paidBy, sideCall } from '../runtime/side-call.ts';
import { trustOf } from '../runtime/trust.ts';
import { rangeOf } from '../work/changes.ts';
import { isReviewsMove } from './policy/index.ts';
import { readFindings, reviewerPrompt } from './policy/prompts.ts';
import { giveUpReview, reviewed } from './policy/reducers.ts';
import { reviewerNamed } from './reviewer.ts';

export const reviewJob = defineJob('review', (record) => {
  const { reviewRounds: rounds } = record.session;
  if (rounds?.phase !== 'reviewing' || !isReviewsMove(record)) return false;
  return {
    key: `${rounds.id}:${rounds.round}`,
    async start(job) {
      const findings = await review(rounds, job.live, job.signal);
      job.apply((step) => reviewed(step, findings));
    },
    failed(step, error) {
      // The reviewer goes down with the supervisor, and the next one asks again.
      if (step.around.phase === 'ending') return;
      const cause = describeError(error).replace(/\.$/, '');
      // A problem names its own next step.
      giveUpReview(
        step,
        error instanceof Problem ? `${cause}.` : `${cause}. Review it again, or with another agent.`,
      );
    },
  };
});

async function review(rounds: ReviewRounds, live: LiveSession, signal: AbortSignal): Promise<Finding[]> {
  const { store, newId } = live.services;
  const helper = reviewerNamed(rounds.wishes.agent, live);
  const diff = await diffToReview(live, rounds.target);
  const { session } = live.record;
  const answer = await sideCall(paidBy(live), {
    helper,
    id: `review-${newId()}`,
    name: SIDE_CALL_NAMES.review,
    cwd: session.cwd,
    isRepositoryTrusted:
      trustOf(session, helper.agent, helper.environment, store.ledger).earlier === 'approved',
    tools: 'reading',
    prompt: reviewerPrompt(whatWasAsked(live), diff, rounds.findings),
    limitMs: LIMITS.reviewMinutes * 60_000,
    signal,
  });
  return readFindings(answer);
}

/** Without a target, what `reeve diff` shows. */
export async function diffToReview(live: LiveSession, target: ReviewTarget | undefined): Promise<string> {
  const range = await rangeOf(live, live.environment());
  if (target) return reviewDiff(live.checkout(), target);
  const diff = await workDiff(range.root, range);
  if (diff.trim() !== '') return elide(diff, LIMITS.reviewDiffLength);
  throw new Problem(
    'failed',
    `It has changed nothing against ${range.against}, so there is nothing to review.`,
  );
}

function whatWasAsked({ record: { session }, services }: LiveSession): string {
  const messages = services.store.turns
    .of(session.id)
    .flatMap(({ message, from, rewound }) =>
      message && !rewound && (!from || from === 'run') ? message : [],
    );
  return elide([...messages, session.goal?.objective ?? ''].join('\n\n').trim(), LIMITS.objectiveLength);
}
