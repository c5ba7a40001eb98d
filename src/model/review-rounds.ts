/** Another agent reviews a session's work, and the session mends what it finds. */
import { z } from 'zod';
import type { Goal } from './goal.ts';
import { LIMITS } from './limits.ts';
import { Id, Time } from './marks.ts';
import { ReviewTarget } from './review.ts';
import type { EndedTurn } from './turn.ts';

const USUAL_ROUNDS = 3;

export const ReviewWishes = z.object({
  /** An agent or a profile. */
  agent: z.string(),
  /** The findings go to the session, and it is reviewed again. */
  fix: z.boolean().optional(),
  /** The most reviews. */
  rounds: z.int().min(1).max(LIMITS.reviewRounds).optional(),
});
export type ReviewWishes = z.infer<typeof ReviewWishes>;

/** Not yet cleaned. */
export const Finding = z.object({
  file: z.string().nullable(),
  line: z.number().nullable(),
  text: z.string(),
});
export type Finding = z.infer<typeof Finding>;

export const ReviewRounds = z.object({
  id: Id,
  wishes: ReviewWishes,
  /** Without one, all of the session's work. */
  target: ReviewTarget.optional(),
  /** From 1. */
  round: z.number(),
  phase: z.enum(['reviewing', 'fixing', 'ended']),
  outcome: z.enum(['passed', 'findings-left', 'could-not-review']).nullable(),
  /** Of the latest round. */
  findings: z.array(Finding),
  /** Of the rounds before that. They went to the session. */
  handedOver: z.array(Finding).optional(),
  /** While it is `fixing`: the message with the findings, and whether a crash has cut that turn once already. */
  fix: z.object({ message: Id, wasCut: z.boolean() }).optional(),
  /** Why it could not review, or ended before its last round, with the next step. Not yet cleaned. */
  reason: z.string().nullable(),
  endedAt: Time.nullable(),
});
export type ReviewRounds = z.infer<typeof ReviewRounds>;

export function isUnderReview(rounds: ReviewRounds | null | undefined): boolean {
  return Boolean(rounds && rounds.phase !== 'ended');
}

/**
 * Its goal was verified, and its last work was to mend what a review found, which it then passed. As after a
 * hand-back, that needs nobody's say-so to land: the landing runs the goal's checks again.
 */
export function wasMendedForReview(session: {
  goal?: Goal | null;
  reviewRounds?: ReviewRounds | null;
  lastTurn?: EndedTurn;
}): boolean {
  const { goal, reviewRounds: rounds, lastTurn } = session;
  if (goal?.state !== 'verified' || rounds?.outcome !== 'passed' || rounds.round === 1) return false;
  return Math.max(goal.endedAt ?? 0, lastTurn?.endedAt ?? 0) <= (rounds.endedAt ?? 0);
}

export function mostRoundsOf({ fix, rounds = USUAL_ROUNDS }: ReviewWishes): number {
  return fix ? rounds : 1;
}
