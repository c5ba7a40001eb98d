/** What is wrong with a pull request, in the forge's words. All of it is foreign text, not yet cleaned. */
import { z } from 'zod';
import { nodesOf } from './find.ts';
import { download, type Forge, ForgeFailure, query } from './gh.ts';

const MOST_CHECKS = 3;
const LOG_LENGTH = 6000;
const FAILED = ['FAILURE', 'ERROR', 'TIMED_OUT', 'STARTUP_FAILURE', 'CANCELLED', 'ACTION_REQUIRED'];
const LINE_TIME = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /gm;

export interface FailedRun {
  name: string;
  link: string | null;
  /** The end of its log, or else its summary. */
  log: string;
}

const CHECK_FIELDS = `object(expression: $head) { ... on Commit { statusCheckRollup { contexts(first: 100) { nodes {
  ... on CheckRun { name conclusion detailsUrl summary databaseId checkSuite { app { slug } } }
  ... on StatusContext { name: context result: state targetUrl description }
} } } } }`;

const Text = z.string().nullish();
const Check = z.object({
  name: z.string(),
  conclusion: Text,
  result: Text,
  detailsUrl: Text,
  targetUrl: Text,
  summary: Text,
  description: Text,
  databaseId: z.number().nullish(),
  checkSuite: z.object({ app: z.object({ slug: z.string() }).nullable() }).optional(),
});
type Check = z.infer<typeof Check>;
const Checks = z.object({
  object: z.object({ statusCheckRollup: z.object({ contexts: nodesOf(Check) }).nullable() }).nullable(),
});

export async function failedRuns(forge: Forge, head: string): Promise<FailedRun[]> {
  const { object } = await query(forge, 'ChecksOfCommit', CHECK_FIELDS, { head }, Checks);
  const checks = object?.statusCheckRollup?.contexts ?? [];
  // A real failure comes before the runs that were cancelled because of it.
  const failed = FAILED.flatMap((how) =>
    checks.filter((check) => (check.conclusion ?? check.result) === how),
  );
  const runs = [];
  for (const check of failed.slice(0, MOST_CHECKS)) {
    const log = (await logOf(forge, check)) ?? check.summary ?? check.description ?? '';
    runs.push({
      name: check.name,
      link: check.detailsUrl ?? check.targetUrl ?? null,
      log: log.slice(-LOG_LENGTH),
    });
  }
  return runs;
}

/** Only GitHub Actions keeps its logs at the forge, and they expire. */
async function logOf(forge: Forge, { checkSuite, databaseId }: Check): Promise<string | null> {
  if (checkSuite?.app?.slug !== 'github-actions' || !databaseId) return null;
  try {
    const log = await download(forge, `actions/jobs/${databaseId}/logs`);
    // What follows the last error is the runner's tidying, which can fill the whole excerpt.
    const lastError = log.lastIndexOf('##[error]');
    const end = lastError < 0 ? -1 : log.indexOf('\n', lastError);
    return (end < 0 ? log : log.slice(0, end)).slice(-4 * LOG_LENGTH).replace(LINE_TIME, '');
  } catch (error) {
    if (error instanceof ForgeFailure && error.kind === 'failed') return null;
    throw error;
  }
}

export interface Review {
  id: string;
  author: string;
  remarks: { place: string | null; text: string }[];
}

const REVIEW_FIELDS = `pullRequest(number: $number) {
  reviews(last: 30, states: [COMMENTED, CHANGES_REQUESTED, APPROVED]) { nodes {
    id state body authorCanPushToRepository viewerDidAuthor author { login }
    comments(first: 50) { nodes { path line body outdated replyTo { id } } }
  } } }`;

const Comment = z.object({
  path: z.string(),
  line: z.number().nullable(),
  body: z.string(),
  outdated: z.boolean(),
  replyTo: z.object({}).nullable(),
});
const ReviewNode = z.object({
  id: z.string(),
  state: z.string(),
  body: z.string(),
  authorCanPushToRepository: z.boolean(),
  viewerDidAuthor: z.boolean(),
  author: z.object({ login: z.string() }).nullable(),
  comments: nodesOf(Comment),
});
const Reviews = z.object({ pullRequest: z.object({ reviews: nodesOf(ReviewNode) }) });

/** Those that ask for something, by people who could push the change themselves. */
export async function reviewsByWriters(forge: Forge, number: number): Promise<Review[]> {
  const { pullRequest } = await query(forge, 'ReviewsOfPullRequest', REVIEW_FIELDS, { number }, Reviews);
  return pullRequest.reviews
    .filter((review) => review.authorCanPushToRepository)
    .map(({ id, state, body, author, viewerDidAuthor, comments }) => {
      // The person's replies are meant for the reviewer, and may be the agent's own.
      const open = comments.filter(({ outdated, replyTo }) => !outdated && !(viewerDidAuthor && replyTo));
      const remarks = [
        ...(body.trim() && state !== 'APPROVED' ? [{ place: null, text: body }] : []),
        ...open.map(({ path, line, body }) => ({ place: line ? `${path}:${line}` : path, text: body })),
      ];
      return { id, author: author?.login ?? 'someone', remarks };
    })
    .filter(({ remarks }) => remarks.length > 0);
}
