/**
 * Brings each parent's record up to how its children stand. It looks only at what is on record, so a new
 * supervisor goes on where the last one was cut off.
 */
import { isDeepStrictEqual } from 'node:util';
import { within } from '../../model/authority.ts';
import { type BacklogStatus, hasEnded, type TaskStatus } from '../../model/backlog.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Backlogs } from '../backlog/backlogs.ts';
import type { LiveSession, Services } from '../runtime/live-session.ts';
import { childrenOf, countSpending, queueResult, type Result, updateChildren } from './reducers.ts';
import { describeEnd } from './result-text.ts';

export function followChildren(backlogs: Backlogs, services: Services): void {
  for (const backlog of backlogs.ofParents()) {
    const parent = services.live(backlog.parent ?? '');
    if (parent) {
      noteStanding(parent, backlog);
      narrowChildren(parent, backlog);
      reportEnds(parent, backlog);
    }
    const open = backlog.tasks.filter((task) => !hasEnded(task));
    const parallel = parent?.record.session.settings.delegate;
    if (!parent || parent.record.session.children?.halted) {
      if (open.length > 0) backlogs.cancel(open, { reason: "Its parent's work was ended." });
    } else if (parallel && parallel !== backlog.parallel) {
      backlogs.setTerms({ id: backlog.id, parallel });
    }
  }
}

function noteStanding(parent: LiveSession, { tasks, spent }: BacklogStatus): void {
  const known = childrenOf(parent.record);
  const open = tasks.filter((task) => !hasEnded(task));
  const awaited = [...new Set([...known.awaited, ...open.map(({ id }) => id)])];
  // What a shutdown has paused goes on together with the parent.
  const needing = open.find(
    ({ state, session }) =>
      state === 'needs-you' && !parent.services.live(session ?? '')?.record.session.pausedWork,
  );
  const stuck = needing ? `Its child ${needing.id} needs you. ${needing.reason ?? ''}`.trim() : null;
  if (isDeepStrictEqual(known, { ...known, awaited, stuck, spent })) return;
  parent.apply((step) => {
    updateChildren(step, { awaited, stuck });
    countSpending(step, spent);
  });
}

/** Any step of a child's does it. */
function narrowChildren({ record, services }: LiveSession, { tasks }: BacklogStatus): void {
  const { authority } = record.session;
  for (const child of tasks.flatMap(({ session }) => services.live(session ?? '') ?? [])) {
    const { session } = child.record;
    if (authority && !isDeepStrictEqual(within(authority, session), session.settings)) child.apply(() => {});
  }
}

function reportEnds(parent: LiveSession, { tasks }: BacklogStatus): void {
  const { children, link, failure, pausedWork, elsewhere } = parent.record.session;
  // A message would set it going again, or be lost to the same failure.
  if (!children || children.halted || link === 'stopped' || failure || pausedWork || elsewhere) return;
  const ended = tasks
    .filter((task) => hasEnded(task) && children.awaited.includes(task.id))
    .sort((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0));
  for (const task of ended) {
    const child = parent.services.live(task.session ?? '');
    const isBeingStopped = child?.record.session.task && !child.record.session.task.isOver;
    if (isBeingStopped || parent.record.outbox.length >= LIMITS.outboxMessages) return;
    parent.apply((step) => queueResult(step, resultOf(task, child)));
  }
}

function resultOf(task: TaskStatus, child: LiveSession | undefined): Result {
  const session = child?.record.session;
  const item = session?.lastTurn?.answer;
  const answer = session && item ? child.services.store.items.byId(session.id, item)?.text : undefined;
  return {
    task: task.id,
    text: describeEnd(task, session, answer),
    work: session?.worktree && { child: session.id, isDone: task.state === 'done' },
  };
}
