/** A session's life: opening the link to its agent, losing it, closing it. */
import type { AgentEvent } from '../../agents/contract.ts';
import { open } from './advance.ts';
import { withdraw, withdrawBlocking } from './inbox.ts';
import { holdQueued, markUndelivered, releaseHeld } from './outbox.ts';
import type { Step } from './step.ts';
import { cutShort, fail, turnEnded, turnStarted } from './turns.ts';

/** Runs for every session when a supervisor starts. */
export function recover(step: Step): void {
  const { link, turn, workingSubagents } = step.session;
  if (link === 'open' || link === 'opening') open(step);
  // It was told to stop, and the last supervisor ended before it had passed that on.
  else if (turn || workingSubagents > 0) step.effects.push({ type: 'open' }, { type: 'close' });
}

export function opened(step: Step, { turn, openRequests }: Extract<AgentEvent, { type: 'opened' }>): void {
  withdrawBlocking(step, openRequests);
  if (turn === 'running') turnStarted(step);
  else turnEnded(step, turn ?? { status: 'interrupted' });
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
    if (wasAtWork) fail(step, reason);
  }
  closed(step);
}

/** The connection is gone, so whatever still depended on it is settled here. */
export function closed(step: Step): void {
  turnEnded(step, { status: 'interrupted' });
  step.update({ workingSubagents: 0 });
  cutShort(step, step.around.runningItems);
  withdrawBlocking(step);
  for (const { id } of step.outbox) markUndelivered(step, id, 'unknown');
}

export function stop(step: Step): void {
  holdQueued(step, 'The session was stopped.');
  for (const request of step.requests) withdraw(step, request);
  close(step, 'stopped');
}

export function resume(step: Step): void {
  const { link, failure } = step.session;
  if (failure) step.update({ failure: null, activity: 'Resumed' });
  if (link === 'stopped' || link === 'closed') open(step);
  releaseHeld(step);
}

export function closeIfIdle(step: Step): void {
  const { link, state } = step.session;
  const isQuiet = (state === 'idle' || state === 'failed') && step.around.runningItems.length === 0;
  if (link === 'open' && isQuiet) close(step, 'closed');
}

export function shutDown(step: Step): void {
  const { link, turn } = step.session;
  if (link !== 'open' && link !== 'opening') return;
  if (turn) step.notice('warning', 'The supervisor was stopped during this turn. Send a message to go on.');
  holdQueued(step, 'The supervisor was stopped.');
  close(step, 'closed');
}

function close(step: Step, link: 'closed' | 'stopped'): void {
  step.update({ link, compactQueued: false });
  step.effects.push({ type: 'close' });
}
