/** The one place that says what a session is busy with. */
import { isUnderWay } from './landing.ts';
import type { SessionRecord } from './overview.ts';
import { isUnderReview } from './review-rounds.ts';
import type { Session } from './session.ts';

type Subject = Pick<SessionRecord, 'session'> & Partial<SessionRecord>;

const SIGNS = {
  turn: ({ session }) => session.turn !== null,
  subagents: ({ session }) => session.workingSubagents > 0,
  /** A turn's closing checkpoint is being taken. That waits for its sub-agents, unless the next turn is at hand. */
  checkpoint: ({ session: { checkpoints, workingSubagents, turn } }) =>
    Boolean(checkpoints?.unclosed.length && (workingSubagents === 0 || turn || checkpoints.waiting)),
  'opening-checkpoint': ({ session }) => Boolean(session.checkpoints?.waiting),
  opening: ({ session }) => session.link === 'opening',
  'set-up': ({ session: { worktree, link, failure } }) =>
    worktree?.setup === 'due' && link !== 'stopped' && !failure,
  'queued-compaction': ({ session }) => session.compactQueued,
  'queued-message': ({ outbox = [] }) => outbox.some(({ delivery }) => delivery === 'queued'),
  /** The agent has yet to say that it has read it. */
  'sent-message': ({ outbox = [] }) => outbox.some(({ delivery }) => delivery === 'sent'),
  /** The agent waits for the answer. */
  'blocking-request': ({ session, requests = [] }) =>
    requests.some(({ blocking }) => blocking) || Boolean(session.heldAnswers?.length),
  request: ({ requests = [] }) => requests.length > 0,
  goal: ({ session }) => session.goal?.state === 'active',
  /** It goes on by itself when the usage limit resets. */
  'limit-reset': ({ session }) => session.watch?.limit?.resumes === true,
  background: ({ session }) => Boolean(session.background?.length),
  rewind: ({ session }) => Boolean(session.rewinding),
  /** It may still wait for the agent, or for its turn. */
  landing: ({ session }) => isUnderWay(session.landing),
  /** Another agent reviews its work, or will when it is done, or it mends what that one found. */
  review: ({ session }) => isUnderReview(session.reviewRounds) && !session.pausedWork?.review,
  /** A child's result is still to come, and will wake it. */
  children: ({ session: { children, link, failure } }) =>
    Boolean(children?.awaited.length && !children.halted && link !== 'stopped' && !failure),
  'person-command': ({ session }) => Boolean(session.untold?.some(({ isRunning }) => isRunning)),
} satisfies Record<string, (subject: Subject) => boolean>;

export type Busy = keyof typeof SIGNS;

/** The agent itself is at work. */
export const AGENT_WORK = ['turn', 'subagents'] as const;
export const MESSAGES_UNDER_WAY = ['queued-message', 'sent-message'] as const;

/** The first of these that the session is busy with. Messages and requests show only in a whole record. */
export function busyWith<Kind extends Busy>(subject: Subject, ...kinds: Kind[]): Kind | undefined {
  return kinds.find((kind) => SIGNS[kind](subject));
}

export function isSettingUp(session: Session): boolean {
  return busyWith({ session }, 'set-up') !== undefined;
}

/** A rewind has been asked for, and begins when the agent's work ends. */
export function isRewindWaiting(session: Session): boolean {
  return session.rewinding === 'preparing' && busyWith({ session }, ...AGENT_WORK) !== undefined;
}

/** Its work may still change, so a landing waits. */
export function isWorkUnfinished(subject: Subject): boolean {
  return isOwnWorkUnfinished(subject) || busyWith(subject, 'review') !== undefined;
}

/** The same apart from a review, which waits for this. */
export function isOwnWorkUnfinished(subject: Subject): boolean {
  const others = [
    'request',
    'checkpoint',
    'goal',
    'set-up',
    'rewind',
    'limit-reset',
    'children',
    'person-command',
  ] as const;
  return busyWith(subject, ...AGENT_WORK, ...MESSAGES_UNDER_WAY, ...others) !== undefined;
}

/** Why its files may still change under a commit or a merge. */
export function whyBusy(session: Session): string | null {
  return busyWith({ session }, ...AGENT_WORK, 'checkpoint', 'goal', 'set-up', 'rewind', 'review')
    ? describeStillAtWork(session.name)
    : null;
}

export function describeStillAtWork(name: string): string {
  return `${name} is still at work. Wait for it, or interrupt it.`;
}
