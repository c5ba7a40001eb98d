import type { TurnOutcome } from '../../agents/contract.ts';
import type { ItemContent } from '../../model/item.ts';
import { lastWordsOf } from '../../model/last-words.ts';
import { Problem } from '../../model/problem.ts';
import { type Context, contextPercent, isLinked } from '../../model/session.ts';
import { checkDriven } from './elsewhere.ts';
import { holdAll, holdQueued } from './outbox.ts';
import type { Step } from './step.ts';
import { noteSuspension } from './suspension.ts';
import { endTurn, fail } from './turn-end.ts';

export function turnStarted(step: Step): void {
  const { turn } = step.session;
  if (!turn) {
    const unasked = { purpose: 'work', phase: 'running', begun: true, startedAt: step.around.now } as const;
    const begun = { ...unasked, id: step.around.newId() };
    step.update({ turn: begun, failure: null, activity: 'Working' });
    step.tell({ type: 'turn-recorded', turn: begun });
    step.tell({ type: 'work-begun' });
  } else if (!turn.begun) {
    step.update({
      turn: { ...turn, phase: turn.phase === 'requested' ? 'running' : turn.phase, begun: true },
    });
  }
}

export function turnEnded(step: Step, outcome: TurnOutcome): void {
  const { turn } = step.session;
  if (!turn) return;
  const own = step.around.runningItems.filter(({ subagent, kind }) => !subagent && kind !== 'subagent');
  if (step.policies.some((policy) => policy.endTurn?.(step, turn, outcome))) {
    cutShort(step, own);
    return;
  }
  const wasAskedToEnd = turn.phase === 'interrupting';
  // A turn that is found cut short on reconnecting went down with the last supervisor.
  const wasLost = outcome.status === 'interrupted' && !wasAskedToEnd && step.session.link === 'opening';
  endTurn(
    step,
    outcome.status,
    outcome.status === 'failed' ? outcome.cause : wasLost ? 'agent-lost' : undefined,
  );
  step.update({ unread: !wasAskedToEnd || turn.cut !== undefined });

  if (outcome.status === 'completed') {
    // A command may go on after its turn.
    for (const item of own.filter(({ kind }) => kind !== 'command'))
      step.items.push({ ...item, status: 'done' });
    if (turn.purpose !== 'compact') noteLastWords(step, step.answerOf(turn) ?? '');
    return;
  }

  cutShort(step, own);
  if (outcome.status === 'failed') {
    fail(step, outcome.reason);
  } else {
    step.update({ activity: 'Interrupted' });
    step.notice('info', 'Interrupted.');
    // Asking for it held the queue already; what was written since is meant for afterwards.
    if (!wasAskedToEnd) holdQueued(step, 'The turn was interrupted.');
  }
}

function noteLastWords(step: Step, answer: string): void {
  const { activity, isQuestion } = lastWordsOf(answer);
  const lastTurn = step.ended && { ...step.ended, endsInQuestion: isQuestion };
  step.update({ activity, lastTurn });
}

export function cutShort(step: Step, items: ItemContent[]): void {
  for (const item of items) step.items.push({ ...item, status: 'interrupted' });
}

export function interrupt(step: Step): void {
  const { turn, link } = step.session;
  holdAll(step, 'The turn was interrupted.');
  step.tell({ type: 'interrupt-asked' });
  // The agent may have gone on since the last look, and whoever asks must not be told otherwise.
  noteSuspension(step, []);
  const cut = turn?.cut && { ...turn.cut, goesOn: false };
  if (turn) step.update({ turn: { ...turn, phase: 'interrupting', ...(cut && { cut }) } });
  if (isLinked(link)) step.effects.push({ type: 'interrupt' });
}

export function queueCompaction(step: Step): void {
  checkDriven(step.session);
  const { turn, link } = step.session;
  if (!step.session.capabilities.compact) {
    throw new Problem(
      'usage',
      `${step.session.agent} cannot be told to compact. Start a new session instead.`,
    );
  }
  if (turn?.purpose === 'compact') return;
  step.update({ compactQueued: true, link: link === 'stopped' ? 'closed' : link });
}

export function compacted(step: Step, before: Context | null, after: Context | null): void {
  const size = (context: Context) =>
    `${context.used.toLocaleString('en-US')} tokens (${contextPercent(context)}%)`;
  const text = before && after ? `Compacted from ${size(before)} to ${size(after)}` : 'Compacted';
  step.update({ activity: text });
  step.notice('info', `${text}.`);
}
