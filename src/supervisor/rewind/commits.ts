/** Takes back commits, only ever on the branch of a session's own worktree. Any other branch stays where it is. */
import { join, relative } from 'node:path';
import type { RestorePlan } from '../../checkpoints/model.ts';
import { underWayIn } from '../../git/commit.ts';
import type { Checkout } from '../../git/git.ts';
import { stage } from '../../git/locks.ts';
import { withScratchIndex } from '../../git/scratch-index.ts';
import { describeFew, plural, shortCommit } from '../../model/format.ts';
import { Problem } from '../../model/problem.ts';
import type { GitMove } from '../../model/rewind-record.ts';
import { realPath } from '../../system/real-path.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import type { TurnWithHeads } from './acts.ts';
import type { Acts } from './authors.ts';
import type { FilesPart } from './proposal.ts';

type CommitsPart = Pick<FilesPart, 'commits' | 'gitMove'> & { notes: string[] };
type JudgedTurn = { turn: TurnWithHeads; acts: Acts; before: string };

const MOST_LISTED = 200;
const UNCOMMITTED = 'so the files go back as uncommitted changes';

export function noCommits(...notes: string[]): CommitsPart {
  return { commits: [], gitMove: async () => null, notes };
}

/** `turns` are newest first. */
export async function planCommits(
  live: LiveSession,
  turns: JudgedTurn[],
  plan: RestorePlan,
): Promise<CommitsPart> {
  const { worktree, cwd } = live.record.session;
  const present = await live.services.checkpoints.find(plan.present);
  const { head, branch } = present ?? {};
  if (!head) return noCommits();
  const root = live.checkout().at(await live.checkout().read('rev-parse', '--show-toplevel'));
  const inRoot = (paths: string[]) =>
    paths.map((path) => join(relative(root.path, realPath(cwd) ?? cwd), path));
  const moving = turns.filter(({ turn: { heads } }) => heads.before !== heads.after);
  const operation = await underWayIn(root);
  if (operation)
    return noCommits(`A ${operation} is under way there, so commits and the index stay as they are.`);
  if (!worktree || branch !== worktree.branch) {
    const staged = await stagedAmong(root, inRoot(plan.files.map(({ path }) => path)));
    return noCommits(
      ...(moving.length > 0
        ? [`${branch ?? 'The head'} is yours and never moves: commits of those turns stay, ${UNCOMMITTED}.`]
        : []),
      ...(staged.length > 0
        ? [`Your index is not touched, and keeps what is staged of ${describeFew(staged)}.`]
        : []),
    );
  }

  let target = head;
  let obstacle: string | null = null;
  for (const judged of moving) {
    obstacle = await whyStaying(live, root, judged, target);
    if (obstacle) break;
    target = judged.turn.heads.before ?? target;
  }
  const commits = await commitsBetween(root, target, head);
  return {
    commits,
    notes: [
      ...(commits.length > 0 ? [describeKept(live, commits.length)] : []),
      ...(obstacle ? [obstacle] : []),
      ...(!obstacle && (await isCommittedSince(root, turns, head, inRoot(plan.files.map(({ path }) => path))))
        ? [`What was committed or merged after those turns stays, ${UNCOMMITTED}.`]
        : []),
    ],
    async gitMove(restored) {
      const committed = await root.changedBetween(target, head);
      const paths = [...new Set([...committed, ...(await stagedAmong(root, inRoot(restored)))])];
      if (paths.length === 0 && target === head) return null;
      return { from: { head, index: await indexTree(root) }, to: { head: target, index: target }, paths };
    },
  };
}

/** The way back, if the branch is still where that move left it. */
export async function planMovingBack(live: LiveSession, move: GitMove | null): Promise<CommitsPart> {
  const { worktree } = live.record.session;
  if (!move || !worktree) return noCommits();
  const root = live.checkout().at(worktree.path);
  const { from, to, paths } = move;
  const isInPlace = (await root.branch()) === worktree.branch && (await root.commitOf('HEAD')) === to.head;
  const leaving = await commitsBetween(root, from.head, to.head);
  const holder = leaving.length > 0 && (await holderOf(live, root, to.head));
  if (!isInPlace || holder || (await underWayIn(root))) {
    const why = holder ? `Its commits are on ${holder} by now` : 'Its branch has moved on since';
    return noCommits(
      `${why}, so only the files change. The branch was at ${shortCommit(from.head)}, which is kept.`,
    );
  }
  return {
    commits: [...(await commitsBetween(root, to.head, from.head)), ...leaving],
    notes: leaving.length > 0 ? [describeKept(live, leaving.length)] : [],
    gitMove: async () => ({ from: { head: to.head, index: await indexTree(root) }, to: from, paths }),
  };
}

/** It can be repeated. What it leaves behind gets a ref first, so that `git gc` keeps it. */
export async function moveGit(
  live: LiveSession,
  { from, to, paths }: GitMove,
  number: number,
): Promise<void> {
  const { worktree } = live.record.session;
  if (!worktree) return;
  const root = live.checkout().at(worktree.path).with({ skipsHooks: true });
  const head = await root.commitOf('HEAD');
  if ((await root.branch()) !== worktree.branch || (head !== from.head && head !== to.head))
    throw new Problem('conflict', `The branch ${worktree.branch} has moved meanwhile.`);
  await root.read('update-ref', keptRef(live, number), from.head);
  if ((await root.changedBetween(from.head, from.index)).length > 0)
    await root.read('update-ref', `${keptRef(live, number)}-index`, from.index);
  await stage(root, to.index, paths);
  if (head !== to.head)
    await root.read('update-ref', '-m', 'reeve rewind', `refs/heads/${worktree.branch}`, to.head, from.head);
}

async function whyStaying(
  live: LiveSession,
  root: Checkout,
  judged: JudgedTurn,
  head: string,
): Promise<string | null> {
  const { turn, acts, before } = judged;
  const stay = (why: string) => `The commits up to turn ${turn.number} stay, as ${why}, ${UNCOMMITTED}.`;
  const holder = turn.heads.after && (await holderOf(live, root, turn.heads.after));
  if (holder)
    return `${stay(`they are on ${holder} already`)} ${holder} keeps that work until you merge again.`;
  if (turn.heads.after !== head) return stay('a later commit builds on them');
  const began = await live.services.checkpoints.find(before);
  if (!began?.head || began.branch !== live.record.session.worktree?.branch)
    return stay('it began on another branch');
  const runsGit = (isOwn: boolean) =>
    acts.commands.some((command) => command.isOwn === isOwn && /\bgit\b/.test(command.text ?? ''));
  const hasRun = acts.commands.some(({ isOwn }) => isOwn);
  return runsGit(false) || !hasRun ? stay('someone else may have made them') : null;
}

/** A branch that has this commit, other than those of the sessions' worktrees. */
async function holderOf(live: LiveSession, root: Checkout, commit: string): Promise<string | undefined> {
  const own = live.services.sessions().map(({ worktree }) => worktree?.branch);
  const format = '--format=%(refname:lstrip=2)';
  const all = await root.read('for-each-ref', format, '--contains', commit, 'refs/heads', 'refs/remotes');
  const target = live.record.session.worktree?.target;
  const holders = all.split('\n').filter((name) => name && (name === target || !own.includes(name)));
  return holders.find((name) => name === target) ?? holders[0];
}

async function isCommittedSince(root: Checkout, [last]: JudgedTurn[], head: string, paths: string[]) {
  const then = last?.turn.heads.after;
  if (!then || then === head || !(await root.commitOf(then))) return false;
  const committed = new Set(await root.changedBetween(then, head));
  return paths.some((path) => committed.has(path));
}

async function commitsBetween(root: Checkout, base: string, tip: string): Promise<CommitsPart['commits']> {
  if (base === tip) return [];
  const flags = ['-z', '--no-show-signature', '--format=%H %s', `--max-count=${MOST_LISTED}`];
  return (await root.list('log', ...flags, tip, `^${base}`, '--')).map((line) => {
    const [id = '', ...words] = line.split(' ');
    return { id, subject: words.join(' ') };
  });
}

async function stagedAmong(root: Checkout, paths: string[]): Promise<string[]> {
  const staged = new Set(await root.list('diff-index', '--cached', '--name-only', '-z', 'HEAD', '--'));
  return paths.filter((path) => staged.has(path));
}

function indexTree(root: Checkout): Promise<string> {
  return withScratchIndex(root, (scratch) => scratch.read('write-tree'));
}

function keptRef({ record: { session } }: LiveSession, number: number): string {
  return `refs/reeve/rewound/${session.id}/${number}`;
}

function describeKept(live: LiveSession, count: number): string {
  const ref = keptRef(live, (live.record.session.rewinds ?? 0) + 1);
  return `${plural(count, 'commit stays', 'commits stay')} reachable as ${ref}.`;
}
