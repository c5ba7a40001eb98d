/** A session's life: opening the link to its agent, losing it, closing it. */
import { isDeepStrictEqual } from 'node:util';
import type { AgentEvent } from '../../agents/contract.ts';
import type { Settings } from '../../model/session.ts';
import { open } from './advance.ts';
import { comeBack } from './elsewhere.ts';
import { fail } from './ending.ts';
import { pauseGoal } from './goal.ts';
import { withdraw, withdrawBlocking } from './inbox.ts';
import { holdAll, markUndelivered, releaseHeld } from './outbox.ts';
import type { Step } from './step.ts';
import { reconsiderTrust } from './trust.ts';
import { cutShort, turnEnded, turnStarted } from './turns.ts';

/** Runs for every session when a supervisor starts. */
export function recover(step: Step): void {
  const { link, turn, workingSubagents } = step.session;
  if (link === 'open' || link === 'opening') open(step);
  // It was told to stop, and the last supervisor ended before it had passed that on.
  else if (turn || workingSubagents > 0)
    step.effects.push({ type: 'open', profileChanged: false }, { type: 'close' });
}

export function opened(step: Step, event: Extract<AgentEvent, { type: 'opened' }>): void {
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
  if (step.session.link !== 'opening') return;
  step.update({ link: 'open' });
  if (step.session.turn?.phase === 'interrupting') step.effects.push({ type: 'interrupt' });
}

export function openFailed(step: Step, reason: string): void {
  if (step.session.link === 'opening') {
    step.update({ link: 'closed' });
    fail(step, reason);
  }
  closed(step);
}

export function lost(step: Step, reason: string): void {
  const wasAtWork = step.session.turn !== null || step.session.workingSubagents > 0;
  if (step.session.link === 'open') {
    step.update({ link: 'closed' });
    if (wasAtWork) fail(step, reason, 'agent-lost');
  }
  closed(step);
}

export function released(step: Step): void {
  if (step.session.link !== 'stopped') step.update({ link: 'closed' });
  closed(step);
  comeBack(step);
}

/** The connection is gone, so whatever still depended on it is settled here. */
export function closed(step: Step): void {
  turnEnded(step, { status: 'interrupted' });
  step.update({ workingSubagents: 0 });
  cutShort(step, step.stillRunning);
  withdrawBlocking(step);
  for (const { id } of step.outbox) markUndelivered(step, id, 'unknown');
}

export function stop(step: Step): void {
  holdAll(step, 'The session was stopped.');
  for (const request of step.requests) withdraw(step, request);
  step.update({ failure: null });
  close(step, 'stopped');
}

export function resume(step: Step): void {
  const { link, failure } = step.session;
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
  if (link !== 'closed') return;
  if (failure) step.update({ failure: null, activity: 'Changed its settings' });
  open(step);
}

/** For a question that only a running agent can answer. */
export function wake(step: Step): void {
  if (step.session.link === 'closed' && !step.session.failure) open(step);
}

export function closeIfIdle(step: Step): void {
  const { state } = step.session;
  const isQuiet = (state === 'idle' || state === 'failed') && step.around.runningItems.length === 0;
  if (isQuiet && !step.session.elsewhere) letGo(step);
}

/** The next message starts the agent anew. */
export function letGo(step: Step): void {
  if (step.session.link === 'open') close(step, 'closed');
}

export function shutDown(step: Step): void {
  const { link, turn } = step.session;
  pauseGoal(step, 'The supervisor was stopped.');
  if (link !== 'open' && link !== 'opening') return;
  if (turn) step.notice('warning', 'The supervisor was stopped during this turn. Send a message to go on.');
  holdAll(step, 'The supervisor was stopped.');
  close(step, 'closed');
}

function close(step: Step, link: 'closed' | 'stopped'): void {
  const { turn } = step.session;
  step.update({ link, compactQueued: false, turn: turn && { ...turn, phase: 'interrupting' } });
  step.effects.push({ type: 'close' });
}
