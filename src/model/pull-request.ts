import { z } from 'zod';
import { LandWishes } from './landing.ts';

/** The pull request from a session's branch, whoever opened it, as the forge last told. */
export const PullRequest = z.object({
  url: z.string(),
  number: z.number(),
  state: z.enum(['open', 'draft', 'merged', 'closed']),
  /** Where Reeve opened it. That need not be the branch that the worktree began on. */
  branch: z.string().optional(),
  /** The commit that it is at. */
  head: z.string(),
  checks: z.enum(['none', 'pending', 'passing', 'failing']),
  review: z.enum(['none', 'required', 'approved', 'changes-requested']),
  /** The commit that was reviewed, where changes are requested. A later head has answered that. */
  changesRequestedOn: z.string().optional(),
  hasConflicts: z.boolean(),
});
export type PullRequest = z.infer<typeof PullRequest>;

export const Trouble = z.enum(['checks', 'conflicts', 'reviews']);
export type Trouble = z.infer<typeof Trouble>;

/** What Reeve has done about one pull request. It is on record, so that no restart repeats any of it. */
export const PullRequestHandling = z.object({
  url: z.string(),
  followUps: z.number(),
  /** What has gone to the agent at this head. */
  head: z.string(),
  sent: z.array(Trouble),
  /** The ids of the reviews that have gone to the agent, and how many there were when none was left to send. */
  sentReviews: z.array(z.string()),
  reviewCount: z.number(),
  hasLanded: z.boolean(),
});
export type PullRequestHandling = z.infer<typeof PullRequestHandling>;

/** Those of the last landing with a pull request that hold for the agent's mending too. */
export const PullRequestWishes = LandWishes.pick({ checks: true, handBack: true, keep: true });

export function isOpen(pullRequest: PullRequest | undefined): boolean {
  return pullRequest?.state === 'open' || pullRequest?.state === 'draft';
}

/** What keeps it from being merged until somebody changes the work. */
export function troublesOf(pullRequest: PullRequest | undefined): Trouble[] {
  if (!pullRequest || !isOpen(pullRequest)) return [];
  const { checks, hasConflicts, review, head, changesRequestedOn = head } = pullRequest;
  const has = {
    checks: checks === 'failing',
    conflicts: hasConflicts,
    reviews: review === 'changes-requested' && changesRequestedOn === head,
  };
  return Trouble.options.filter((trouble) => has[trouble]);
}

const REVIEWS = {
  none: '',
  required: 'needs a review',
  approved: 'approved',
  'changes-requested': 'changes requested',
};

/** As in `open, checks failing, approved`. */
export function describeStanding(pullRequest: PullRequest): string {
  const { state, checks, review, hasConflicts } = pullRequest;
  if (!isOpen(pullRequest)) return state;
  const parts = [
    state,
    checks !== 'none' && `checks ${checks}`,
    REVIEWS[review],
    hasConflicts && 'conflicts',
  ];
  return parts.filter(Boolean).join(', ');
}

export function describePullRequest(pullRequest: PullRequest): string {
  return `Pull request #${pullRequest.number}: ${describeStanding(pullRequest)}`;
}
