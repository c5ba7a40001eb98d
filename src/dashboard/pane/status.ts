import { busyWith, isOwnWorkUnfinished, isRewindWaiting, isSettingUp } from '../../model/busy.ts';
import { whyNotContinued, whyNotDriven } from '../../model/elsewhere.ts';
import { plural } from '../../model/format.ts';
import { asksAtRest } from '../../model/need.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { describeRounds } from '../../model/review-wording.ts';
import type { Session } from '../../model/session.ts';
import { describeSuspension } from '../../model/suspension.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { withAdvice } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';
import { betweenTurns, canResume, isBlocked } from '../goals/summary.ts';
import { asksForTrust, inboxKey } from '../inbox/inbox.ts';
import { landingStatus } from '../landing/status.ts';
import { isLandingInFront } from '../landing/summary.ts';
import { staleness } from '../machines/machines.ts';
import { waitingChanges } from '../session/settings.ts';
import { STATE_MARKS, STATE_WORDS } from '../session/states.ts';
import { limitStatus, stalledFor } from '../session/watchdogs.ts';
import { hang } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { type Pane, transcriptOf } from './pane.ts';

const TAKES_OVER = 'Reeve takes over when it ends there';

/** What the session is doing, and what happens next. */
export function statusLines(pane: Pane, record: SessionRecord, width: number): Line[] {
  const { scene } = pane;
  const { state } = record.session;
  const mark = STATE_MARKS[state];
  const stale = staleness(scene, record.session.id);
  if (stale)
    return wrap([span(`${mark.text} Last known: ${STATE_WORDS[state]} · ${stale}`, theme.quiet)], width);
  const landing = isLandingInFront(record) && landingStatus(scene, record.session, width);
  if (landing) return landing;
  const facts = [describe(pane, record), ...whatWaits(record.session)].join(' · ');
  const isAtLimit = record.session.watch?.limit && !record.session.turn;
  const text = isAtLimit ? withAdvice(scene, facts, 'session.handoff', 'hands off') : facts;
  const calm =
    record.session.suspended || stalledFor(record.session, scene.now) ? theme.attention : theme.quiet;
  const style = state === 'failed' || state === 'needs-you' ? mark.style : calm;
  return hang([mark, span(' ')], width, (room) => wrap([span(text, style)], room));
}

function whatWaits(session: Session): string[] {
  const changes = waitingChanges(session);
  const { reviewRounds: rounds, turn } = session;
  return [
    ...(rounds?.phase === 'reviewing' && turn ? [`then ${cleanLine(rounds.wishes.agent)} reviews`] : []),
    ...(session.compactQueued ? ['compacts when next idle'] : []),
    ...(changes ? [`${session.turn ? 'after this turn' : 'from the next turn'}: ${changes}`] : []),
  ];
}

/** Whether these very words stand right above the status. Another error there does not say why it failed. */
function endsWith(pane: Pane, text: string): boolean {
  return !pane.reading.anchor && transcriptOf(pane)?.items.at(-1)?.text === text;
}

/** Held messages are the work that is left, so releasing them is the way to try again. */
function describeFailure(pane: Pane, { session, outbox }: SessionRecord): string {
  const { scene } = pane;
  const { failure } = session;
  const fact =
    limitStatus(session, scene.now) ?? (failure && !endsWith(pane, failure) ? cleanLine(failure) : 'Failed');
  if (outbox.some(({ delivery }) => delivery === 'held'))
    return withAdvice(scene, fact, 'session.resume', 'resumes');
  return withAdvice(scene, withAdvice(scene, fact, 'session.retry', 'retries'), 'session.stop', 'stops');
}

function describeBlock(scene: Scene, session: Session): string {
  const { goal } = session;
  const fact = cleanLine(goal?.reason ?? 'Waits for you');
  if (!goal || !canResume(goal)) return fact;
  const takesAnswer = goal.report === 'blocked' && !whyNotDriven(session);
  const withAnswer = takesAnswer ? withAdvice(scene, fact, 'session.steer', 'answers') : fact;
  return withAdvice(scene, withAnswer, 'session.resume', 'resumes');
}

function describe(pane: Pane, record: SessionRecord): string {
  const { scene } = pane;
  const { session, requests } = record;
  const { state, turn, goal, workingSubagents } = session;
  if (session.suspended) return cleanLine(describeSuspension(session.agent, session.suspended));
  if (turn?.phase === 'interrupting') return 'Interrupting · waiting for the agent to stop';
  if (isRewindWaiting(session))
    return withAdvice(scene, 'Rewinds when this turn ends', 'rewind.open', 'shows it');
  const stalled = stalledFor(session, scene.now);
  if (stalled)
    return withAdvice(scene, `Stalled: nothing heard for ${stalled}`, 'session.interrupt', 'interrupts');
  if (session.watch?.fallback)
    return `Usage limit reached · ${cleanLine(session.watch.fallback.to)} takes over`;
  if (isBlocked(record)) return describeBlock(scene, session);
  if (session.reviewRounds && busyWith(record, 'review') && (state === 'working' || state === 'idle')) {
    const isDue = session.reviewRounds.phase === 'reviewing' && isOwnWorkUnfinished(record);
    if (!isDue)
      return withAdvice(
        scene,
        cleanLine(describeRounds(session.reviewRounds)),
        'session.interrupt',
        'ends that',
      );
  }
  switch (state) {
    case 'failed':
      return describeFailure(pane, record);
    case 'stopped':
      return withAdvice(scene, 'Stopped', 'session.resume', 'or a message resumes it');
    case 'starting':
      return isSettingUp(session) ? 'Setting up its worktree' : 'Starting the agent';
    case 'needs-you': {
      const fact = requests.some(asksForTrust) ? 'Not started yet' : 'Waits for you';
      return requests.length > 0 && inboxKey(scene) ? `${fact} · ${inboxKey(scene)} to answer` : fact;
    }
    case 'idle':
      if (whyNotContinued(session)) return TAKES_OVER;
      if (goal?.pausedWithAll) return withAdvice(scene, 'All goals are paused', 'grants.pause', 'ends that');
      if (goal?.state === 'paused') return withAdvice(scene, 'Idle', 'session.resume', 'resumes the goal');
      if (goal?.state === 'exhausted' && session.activityCause === 'goal')
        return withAdvice(scene, 'Its budget is spent', 'goal.extend-selected', 'extends the goal');
      if (whyNotDriven(session)) return TAKES_OVER;
      if (session.children && busyWith(record, 'children'))
        return withAdvice(
          scene,
          `Waits for ${plural(session.children.awaited.length, 'child', 'children')}`,
          'backlog.open',
          'shows them',
        );
      if (asksAtRest(record)) return withAdvice(scene, 'Asks you', 'session.steer', 'replies');
      if (busyWith(record, 'background'))
        return withAdvice(scene, 'Idle', 'session.interrupt', 'stops background work');
      return withAdvice(scene, limitStatus(session, scene.now) ?? 'Idle', 'session.steer', 'sends a message');
    case 'working':
      if (turn?.purpose === 'compact') return 'Compacting · messages go out afterwards';
      if (turn?.purpose === 'review') return 'Reviewing, read-only · messages go out afterwards';
      if (workingSubagents > 0) return `Working with ${plural(workingSubagents, 'sub-agent')}`;
      return (!turn && goal && betweenTurns(goal, scene.now)) || 'Working';
  }
}
