/** What is done to a session only once it is confirmed, and what the person is told first. */

import { type BackgroundTask, describeTasks } from '../../model/background.ts';
import { plural } from '../../model/format.ts';
import { isPursued } from '../../model/goal.ts';
import { hostOf } from '../../model/host.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Session, Settings } from '../../model/session.ts';
import { DISCARDED_DAYS, describeLeftover, type Leftover } from '../../model/work.ts';
import { revealLine } from '../../terminal/clean.ts';
import { confirmFor } from '../confirm/confirm-page.ts';
import { type Change, call, type Effect, notify } from '../core/change.ts';
import { changeSettings, describeSettings, meaningOf, waitsForTurn } from '../session/settings.ts';

function tasksOf({ background = [] }: Session): string {
  return revealLine(describeTasks(background));
}

function alsoEnds(session: Session): string {
  const tasks = tasksOf(session);
  return `${session.goal && isPursued(session.goal) ? ' The goal pauses.' : ''}${tasks && ` This also ends ${tasks}.`}`;
}

export function ifCompacted({ session }: SessionRecord): string {
  return `The agent replaces its context with a summary${session.turn ? ', once this turn ends' : ''}.`;
}

export function ifInterrupted({ session }: SessionRecord): string {
  const also = alsoEnds(session);
  if (session.turn || !also) return `The turn ends now, and queued messages are held.${also}`;
  return session.goal && isPursued(session.goal) ? also.trim() : `It ends ${tasksOf(session)}.`;
}

export function ifStopped({ session }: SessionRecord): string {
  return `${session.turn ? 'The turn and the agent end now' : 'The agent ends'}. You can resume it later.${alsoEnds(session)}`;
}

export function ifRemoved({ session, outbox }: SessionRecord): string {
  const messages = outbox.length > 0 ? ` and ${plural(outbox.length, 'undelivered message')}` : '';
  const files =
    session.worktree && !session.worktree.removed
      ? 'Its worktree and branch go too, unless anything in them is uncommitted or unmerged.'
      : 'Its files stay.';
  return `It stops, and Reeve forgets its transcript${messages} for good. ${files}`;
}

export function ifDiscarded(): string {
  return `It stops, and Reeve forgets its transcript for good. Its worktree and branch go, whatever they hold, and can be brought back for ${DISCARDED_DAYS} days.`;
}

export const askToCompact = (id: string) =>
  confirmFor(id, {
    answer: 'compact',
    question: (name) => `Compact ${name}?`,
    consequence: ifCompacted,
    act: () => ({ effect: call('session/compact', { session: id }) }),
  });

export const askToInterrupt = (id: string) =>
  confirmFor(id, {
    answer: 'interrupt',
    question: (name) => `Interrupt ${name}?`,
    consequence: ifInterrupted,
    act: () => ({ effect: call('session/interrupt', { session: id }) }),
  });

export const askToStop = (id: string) =>
  confirmFor(id, {
    answer: 'stop',
    question: (name) => `Stop ${name}?`,
    consequence: ifStopped,
    act: () => ({ effect: call('session/stop', { session: id }) }),
  });

export const askToRemove = (id: string) =>
  confirmFor(id, {
    answer: 'remove',
    question: (name) => `Remove ${name}?`,
    consequence: ifRemoved,
    act: () => ({
      effect: call('session/remove', { session: id }, { done: (_, left) => removed(id, left) }),
    }),
  });

export const askToDiscard = (id: string) =>
  confirmFor(id, {
    answer: 'remove',
    question: (name) => `Remove ${name}, and discard its work?`,
    consequence: ifDiscarded,
    act: () => ({
      effect: call(
        'session/remove',
        { session: id, discard: true },
        { done: (_, left) => removed(id, left) },
      ),
    }),
  });

/** What is kept, and why, stays on screen until the next key. */
function removed(id: string, { worktree }: { worktree?: Leftover }): Change {
  if (!worktree) return notify('done', 'Removed. Its files stay.');
  return notify(
    worktree.keptBecause || worktree.discarded?.teardownFailure ? 'failed' : 'done',
    `Removed. ${describeLeftover(worktree, hostOf(id))}`,
  );
}

export const askToStopTask = (id: string, task: BackgroundTask) =>
  confirmFor(id, {
    answer: 'stop-background',
    question: (name) => `Stop this in ${name}?`,
    consequence: () =>
      `${task.kind === 'command' ? 'It ends' : 'It calls off'} ${revealLine(describeTasks([task]))}, and all else goes on.`,
    act: () => ({ effect: call('session/stop-background', { session: id, task: task.id }) }),
  });

export const askToOpen = (id: string, effect: Effect) =>
  confirmFor(id, {
    answer: 'open',
    question: (name) => `Open ${name}?`,
    consequence: ({ session }) =>
      `Reeve lets go of its agent${tasksOf(session) && `, which ends ${tasksOf(session)}`}.`,
    act: () => ({ effect }),
  });

export const askToLoosen = (id: string, settings: Settings) =>
  confirmFor(id, {
    answer: 'loosen',
    question: (name) => `${settings.sandbox ? 'Ask less' : 'Allow more'} in ${name}?`,
    consequence({ session }) {
      return `${waitsForTurn(session, settings) ? 'After this turn' : 'From now on'}: ${describeSettings(settings)}. ${meaningOf(settings)}`;
    },
    act: (session) => ({ effect: changeSettings(session, settings) }),
  });
