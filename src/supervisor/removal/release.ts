/** Removes the worktree of a session that stays. */
import { existsSync } from 'node:fs';
import { Checkout } from '../../git/git.ts';
import { AGENT_WORK, busyWith, MESSAGES_UNDER_WAY } from '../../model/busy.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Session } from '../../model/session.ts';
import { isLinked } from '../../model/session.ts';
import type { Leftover, Worktree } from '../../model/work.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { close, letGo } from '../step/link.ts';
import type { Step } from '../step/step.ts';
import { childrenOf } from './children.ts';
import { queueOf, removableOf, tearDownAndRemove, whyItStays } from './take-away.ts';

const MOST_TARGET_MOVES = 30;

/**
 * Ends the agent and what it left running, runs the teardown, and removes the worktree and its branch, all only if
 * that loses nothing. Call it once `landed` is on record. It is safe to repeat after a crash, and takes no lock of
 * the repository's. Its children's go first. Resolves with undefined for a session without a worktree.
 */
export async function releaseWorktree(live: LiveSession): Promise<Leftover | undefined> {
  for (const child of childrenOf(live)) await releaseWorktree(child);
  const { worktree } = live.record.session;
  if (!worktree) return undefined;
  const { path, branch } = worktree;
  return live.services.queues.run(queueOf(path), async () => {
    const keptBecause = await release(live, worktree);
    if (keptBecause && existsSync(path)) live.applyInTurn(markKept);
    return { path, branch, keptBecause };
  });
}

async function release(live: LiveSession, worktree: Worktree): Promise<string | null> {
  const { session } = live.record;
  const environment = live.environment();
  // Children that only read do so in their parent's worktree.
  const readers = childrenOf(live).filter(({ record }) => !record.session.worktree);
  const leaving = {
    worktree: removableOf(session, worktree, live.services.sessions()),
    sessions: [live, ...readers].map(({ record }) => record.session.id),
    environment,
  };
  const whyNeeded = () => [live, ...readers].map(({ record }) => whyAtWork(record)).find(Boolean) ?? null;
  const obstacle = whyNeeded() ?? (await whyItStays(live.services, leaving));
  if (obstacle) return obstacle;
  const removed =
    session.worktree?.removed ??
    (await extentOf(new Checkout(leaving.worktree.source, environment), session, worktree));
  if (whyNeeded()) return whyNeeded();
  // First, so that a message from here on waits for a new worktree, and a crash leaves no session that seems broken.
  live.apply((step) => markRemoved(step, removed));
  for (const reader of readers) reader.apply(letGo);
  await Promise.all([live, ...readers].map((each) => each.effectsDone()));
  return tearDownAndRemove(live.services, leaving, whyNeeded);
}

function whyAtWork(record: SessionRecord): string | null {
  const { name, elsewhere } = record.session;
  if (elsewhere) return `${name} is open in ${elsewhere.where}`;
  const isAtWork = busyWith(
    record,
    ...AGENT_WORK,
    ...MESSAGES_UNDER_WAY,
    'checkpoint',
    'goal',
    'set-up',
    'rewind',
    'review',
  );
  return isAtWork ? `${name} is at work in it again` : null;
}

function markRemoved(step: Step, removed: Worktree['removed']): void {
  const { worktree, work, link } = step.session;
  // With no files, it no longer counts as overlapping with others.
  step.update({
    worktree: worktree && { ...worktree, setup: 'done', removed },
    work: work && { ...work, files: [] },
  });
  if (isLinked(link)) close(step, 'closed');
}

function markKept(step: Step): void {
  if (!step.session.worktree?.removed) return;
  const { removed, ...worktree } = step.session.worktree;
  step.update({ worktree });
}

/** Its work begins where it parted from the target, as that was before it had the work. */
async function extentOf(source: Checkout, { landed, work }: Session, { path, branch, target }: Worktree) {
  const head = await (existsSync(path)
    ? source.at(path).commitOf('HEAD')
    : source.commitOf(`refs/heads/${branch}`));
  const ref = `refs/heads/${landed?.target ?? target}`;
  const moves = await source.find(
    'rev-list',
    '--walk-reflogs',
    `--max-count=${MOST_TARGET_MOVES}`,
    ref,
    '--',
  );
  for (const earlier of [...(moves ? moves.split('\n') : [ref]), `${landed?.commit ?? ref}^`]) {
    const base = head && (await source.find('merge-base', earlier, head));
    if (base && base !== head) return { base, head };
  }
  return { base: work?.startCommit ?? null, head };
}
