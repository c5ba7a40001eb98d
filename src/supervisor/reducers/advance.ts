/** The one place that decides what goes to the agent next. */
import type { Message } from '../../model/message.ts';
import type { Turn } from '../../model/session.ts';
import type { Step } from './step.ts';

export function advance(step: Step): void {
  const { link, turn, compactQueued } = step.session;
  const queued = step.outbox.filter(({ delivery }) => delivery === 'queued');
  if (link === 'closed' && (queued.length > 0 || compactQueued)) open(step);
  if (link !== 'open') return;
  if (turn) steerInto(step, turn, queued);
  else startNextTurn(step, queued);
}

export function open(step: Step): void {
  step.update({ link: 'opening' });
  step.effects.push({ type: 'open' });
}

function steerInto(step: Step, turn: Turn, queued: Message[]): void {
  if (turn.purpose !== 'work' || turn.phase !== 'running' || !step.around.capabilities.steer) return;
  for (const message of queued.filter(({ mode }) => mode === 'steer')) {
    step.putMessage({ ...message, delivery: 'sent', note: null });
    step.effects.push({ type: 'steer', message });
  }
}

function startNextTurn(step: Step, [message]: Message[]): void {
  // A message that is still unaccounted for may yet come back, and must then keep its place.
  if (step.outbox.some(({ delivery }) => delivery === 'sent')) return;
  if (step.session.compactQueued) {
    step.update({ compactQueued: false });
    requestTurn(step, 'compact');
    step.effects.push({ type: 'compact' });
    return;
  }
  const awaitsAnswer = step.requests.some(({ blocking }) => !blocking);
  if (!message || (awaitsAnswer && message.mode === 'follow-up')) return;
  step.putMessage({ ...message, mode: 'follow-up', delivery: 'sent' });
  requestTurn(step, 'work');
  step.effects.push({ type: 'send', message });
}

function requestTurn(step: Step, purpose: Turn['purpose']): void {
  const turn = { purpose, phase: 'requested', startedAt: step.around.now } as const;
  step.update({ turn, failure: null, activity: purpose === 'compact' ? 'Compacting' : 'Working' });
}
