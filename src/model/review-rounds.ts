/** Another agent reviews a session's work, and the session mends what it finds. */
import { z } from 'zod';
import { Id, Time } from './marks.ts';

export const ReviewWishes = z.object({
  /** An agent or a profile. */
  agent: z.string(),
  /** The findings go to the session, and it is reviewed again. */
  fix: z.boolean().optional(),
  /** The most reviews. */
  rounds: z.int().min(1).optional(),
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
  /** From 1. */
  round: z.number(),
  phase: z.enum(['reviewing', 'fixing', 'ended']),
  outcome: z.enum(['passed', 'findings-left', 'could-not-review']).nullable(),
  /** Of the latest round. */
  findings: z.array(Finding),
  /** Why it could not review, with the next step. Not yet cleaned. */
  reason: z.string().nullable(),
  endedAt: Time.nullable(),
});
export type ReviewRounds = z.infer<typeof ReviewRounds>;
