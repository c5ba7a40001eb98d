import { z } from 'zod';

/** The pull request from a session's branch, whoever opened it, as the forge last told. */
export const PullRequest = z.object({
  url: z.string(),
  number: z.number(),
  state: z.enum(['open', 'draft', 'merged', 'closed']),
  /** The commit that it is at. */
  head: z.string(),
  checks: z.enum(['none', 'pending', 'passing', 'failing']),
  review: z.enum(['none', 'required', 'approved', 'changes-requested']),
  hasConflicts: z.boolean(),
});
export type PullRequest = z.infer<typeof PullRequest>;
