/** A session's life: opening the link to its agent, losing it, closing it. */

import { isDeepStrictEqual } from 'node:util';
import type { AgentEvent } from '../../agents/contract.ts';
import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import type { Settings } from '../../model/session.ts';
import { isLinked } from '../../model/session.ts';
import { open } from './advance.ts';
import { keepBackground } from './background.ts';
import { comeBack } from './elsewhere.ts';
import { withdraw, withdrawBlocking } from './inbox.ts';
import { holdAll, markUndelivered, releaseHeld } from './outbox.ts';
import type { Step } from './step.ts';
import { noteSuspension } from './suspension.ts';
import { reconsiderTrust } from './trust.ts';
import { fail } from './turn-end.ts';
import { cutShort, turnEnded, turnStarted } from './turns.ts';

/** Runs for every session when a supervisor starts. */
export function recover(step: Step): void {
  const { link, elsewhere, state } = step.session;
  step.tell({ type: 'recovered' });
  noteSuspension(step, []);
  const wasJoined = isLinked(link);
  // The server may be down, which is no failure. If it still has the conversation, that is joined again.
  if (wasJoined && elsewhere?.how === 'server' && state === 'idle') step.update({ link: 'closed' });
  else if (wasJoined) open(step);
  else if (isWatched(step)) closed(step);
  // It was told to stop, and the last supervisor ended before it had passed that on.
  else if (busyWith(step, ...AGENT_WORK, 'sent-message', 'blocking-request'))
    step.effects.push({ type: 'open', profileChanged: false }, { type: 'close' });
}

type Opened = Extract<AgentEvent, { type: 'opened' }>;

export function opened(step: Step, event: Opened): void {
  catchUp(step, event);
  if (step.session.link !== 'opening') return;
  step.update({ link: 'open', capabilities: event.capabilities ?? step.session.capabilities });
  const { applied } = step.session;
  if (applied && event.isOutdated) step.update({ applied: { ...applied, outdated: true } });
  if (step.session.turn?.phase === 'interrupting') step.effects.push({ type: 'interrupt' });
}

/** Takes the agent's word for how its turn and its requests stand. */
export function catchUp(step: Step, event: Opened): void {
  withdrawBlocking(step, event.openRequests);
  if (event.turn === 'running') {
    turnStarted(step);
  } else {
    const { turn } = step.session;
    turnEnded(step, event.turn ?? { status: 'interrupted' });
    if (turn?.purpose === 'compact') {
      step.update({ activity: 'Reconnected' });
      step.notice(
        'warning',
        'Reeve was away during the compaction. If the context is no smaller, compact again.',
      );
    }
    if (!event.hasBackgroundWork) cutShort(step, step.stillRunning);
  }
}

export function openFailed(step: Step, reason: string): void {
  if (step.session.link === 'opening') {
    step.update({ link: 'closed' });
    fail(step, reason);
  }
  cutOff(step);
}

export function lost(step: Step, reason: string): void {
  const wasAtWork = busyWith(step, ...AGENT_WORK);
  if (step.session.link === 'open') {
    step.update({ link: 'closed' });
    if (wasAtWork) fail(step, reason, 'agent-lost');
  }
  cutOff(step);
}

export function released(step: Step): void {
  if (step.session.link !== 'stopped') step.update({ link: 'closed' });
  cutOff(step);
  comeBack(step);
}

/** Reeve has closed the connection. Work that it only watched goes on without it. */
export function closed(step: Step): void {
  const { elsewhere, turn } = step.session;
  if (!isWatched(step)) {
    cutOff(step);
    return;
  }
  if (turn) {
    step.update({ turn: null, activity: `Goes on in ${elsewhere?.where}` });
    step.notice('info', `Reeve stopped watching. The turn goes on in ${elsewhere?.where}.`);
  }
  endLooseEnds(step);
}

export function cutOff(step: Step): void {
  turnEnded(step, { status: 'interrupted' });
  cutShort(step, step.stillRunning);
  endLooseEnds(step);
}

/** The connection is gone, so whatever still depended on it ends here. */
function endLooseEnds(step: Step): void {
  step.update({ workingSubagents: 0 });
  if (step.session.notReady) step.update({ notReady: null });
  keepBackground(step, []);
  withdrawBlocking(step);
  for (const { id } of step.outbox) markUndelivered(step, id, 'unknown');
}

export function stop(step: Step): void {
  step.tell({ type: 'stop-asked' });
  holdAll(step, 'The session was stopped.');
  step.update({ failure: null });
  close(step, 'stopped');
  for (const request of step.requests) withdraw(step, request);
}

export function resume(step: Step): void {
  const { link, failure, archived } = step.session;
  if (archived) step.update({ archived: false });
  if (failure) step.update({ failure: null, activity: 'Resumed' });
  if (link === 'stopped' || (failure && link === 'closed')) reconsiderTrust(step);
  if (link === 'stopped' || link === 'closed') open(step);
  releaseHeld(step);
}

/** An agent that is not running is started for it, so that settings which it refuses are refused now. */
export function changeSettings(step: Step, settings: Settings): void {
  const { link, failure, turn, applied } = step.session;
  const isRepeat = isDeepStrictEqual(settings, step.session.settings);
  step.update({ settings });
  // The agent's own commands may have changed what is in force, so even the same settings are given again.
  if (isRepeat && link === 'open' && !turn && applied?.confirmed)
    step.effects.push({ type: 'configure', settings: applied.settings });
  if (link !== 'closed' || step.session.worktree?.removed) return;
  if (failure) step.update({ failure: null, activity: 'Changed its settings' });
  open(step);
}

/** For a question that only a running agent can answer. */
export function wake(step: Step): void {
  const { link, failure, worktree } = step.session;
  if (link === 'closed' && !failure && !worktree?.removed) open(step);
}

export function closeIfIdle(step: Step): void {
  const { state } = step.session;
  const isAtWork = busyWith(step, 'turn', 'background') || step.around.runningItems.length > 0;
  const isQuiet = (state === 'idle' || state === 'failed') && !isAtWork;
  // A server cannot unload what Reeve follows, and tells when it stirs again.
  if (isQuiet && step.session.elsewhere?.how !== 'hooks') letGo(step);
}

/** The next message starts the agent anew. */
export function letGo(step: Step): void {
  if (step.session.link === 'open') close(step, 'closed');
}

export function stopWatching(step: Step): void {
  const { link } = step.session;
  holdAll(step, 'Its server is no longer watched.');
  if (isLinked(link)) close(step, 'closed');
}

export function close(step: Step, link: 'closed' | 'stopped'): void {
  const { turn } = step.session;
  step.update({ link, compactQueued: false });
  if (turn && !isWatched(step)) step.update({ turn: { ...turn, phase: 'interrupting' } });
  step.effects.push({ type: 'close' });
}

export function isWatched({ session: { elsewhere } }: Step): boolean {
  return elsewhere?.how === 'server' || elsewhere?.how === 'hooks';
}
