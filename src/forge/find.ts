/** The pull requests from some branches, in one call. */
import { z } from 'zod';
import type { PullRequest } from '../model/pull-request.ts';
import { type Forge, query } from './gh.ts';

const BRANCHES_PER_CALL = 50;

/** Anyone's fork may have a branch of the same name, so its owner counts too. */
export interface Head {
  owner: string;
  branch: string;
}

export interface Found {
  pullRequest: PullRequest;
  /** The branch that it goes into. */
  base: string;
  mergeCommit: string | null;
  closedAt: number | null;
  /** Changes with each review that is submitted. */
  reviewCount: number;
}

const FIELDS = `url number state isDraft headRefOid baseRefName closedAt mergeable reviewDecision
  headRepositoryOwner { login } mergeCommit { oid }
  reviews(states: [COMMENTED, CHANGES_REQUESTED, APPROVED]) { totalCount }
  latestOpinionatedReviews(last: 10, writersOnly: true) { nodes { state commit { oid } } }
  commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }`;

export function nodesOf<T>(node: z.ZodType<T>) {
  return z
    .object({ nodes: z.array(node.nullable()) })
    .nullable()
    .transform((list) => (list?.nodes ?? []).filter((each) => each !== null));
}

const WithState = z.object({ state: z.string() });
const Node = z.object({
  url: z.string(),
  number: z.number(),
  state: z.enum(['OPEN', 'MERGED', 'CLOSED']),
  isDraft: z.boolean(),
  headRefOid: z.hex(),
  baseRefName: z.string(),
  closedAt: z.string().nullable(),
  mergeable: z.string(),
  reviewDecision: z.string().nullable(),
  headRepositoryOwner: z.object({ login: z.string() }).nullable(),
  mergeCommit: z.object({ oid: z.hex() }).nullable(),
  reviews: z.object({ totalCount: z.number() }).nullable(),
  latestOpinionatedReviews: nodesOf(WithState.extend({ commit: z.object({ oid: z.string() }).nullable() })),
  commits: nodesOf(z.object({ commit: z.object({ statusCheckRollup: WithState.nullable() }) })),
});
type Node = z.infer<typeof Node>;

/** For each head the open one, or else the newest, or else null. */
export async function findPullRequests(forge: Forge, heads: Head[]): Promise<(Found | null)[]> {
  if (heads.length === 0) return [];
  const some = heads.slice(0, BRANCHES_PER_CALL);
  const fields = some.map(
    (_, n) =>
      `b${n}: pullRequests(headRefName: $b${n}, first: 5, orderBy: {field: CREATED_AT, direction: DESC}) { nodes { ${FIELDS} } }`,
  );
  const variables = Object.fromEntries(some.map(({ branch }, n) => [`b${n}`, branch]));
  const shape = z.record(z.string(), nodesOf(Node));
  const answer = await query(forge, 'PullRequestsOfBranches', fields.join('\n'), variables, shape);
  const found = some.map(({ owner }, n) => {
    const own = answer[`b${n}`]?.filter(
      (node) => node.headRepositoryOwner?.login.toLowerCase() === owner.toLowerCase(),
    );
    const node = own?.find(({ state }) => state === 'OPEN') ?? own?.[0];
    return node ? foundIn(node) : null;
  });
  return [...found, ...(await findPullRequests(forge, heads.slice(BRANCHES_PER_CALL)))];
}

const STATES = { OPEN: 'open', MERGED: 'merged', CLOSED: 'closed' } as const;
const CHECKS: Record<string, PullRequest['checks']> = {
  SUCCESS: 'passing',
  FAILURE: 'failing',
  ERROR: 'failing',
};

function foundIn(node: Node): Found {
  const rollup = node.commits[0]?.commit.statusCheckRollup;
  const reviewed = node.latestOpinionatedReviews.flatMap(({ state, commit }) =>
    state === 'CHANGES_REQUESTED' && commit ? commit.oid : [],
  );
  const changesRequestedOn = reviewed.find((commit) => commit === node.headRefOid) ?? reviewed[0];
  return {
    pullRequest: {
      url: node.url,
      number: node.number,
      state: node.state === 'OPEN' && node.isDraft ? 'draft' : STATES[node.state],
      head: node.headRefOid,
      checks: rollup ? (CHECKS[rollup.state] ?? 'pending') : 'none',
      review: reviewOf(node),
      ...(changesRequestedOn && { changesRequestedOn }),
      hasConflicts: node.state === 'OPEN' && node.mergeable === 'CONFLICTING',
    },
    base: node.baseRefName,
    closedAt: node.closedAt ? Date.parse(node.closedAt) : null,
    mergeCommit: node.mergeCommit?.oid ?? null,
    reviewCount: node.reviews?.totalCount ?? 0,
  };
}

/** A repository that requires no review may have no decision. */
function reviewOf({ reviewDecision, latestOpinionatedReviews }: Node): PullRequest['review'] {
  const states = reviewDecision ? [reviewDecision] : latestOpinionatedReviews.map(({ state }) => state);
  if (states.includes('CHANGES_REQUESTED')) return 'changes-requested';
  if (states.includes('APPROVED')) return 'approved';
  return states.includes('REVIEW_REQUIRED') ? 'required' : 'none';
}
