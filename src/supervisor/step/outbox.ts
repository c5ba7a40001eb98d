/** The person's messages, from the moment they are written until the agent has them. */
import { LIMITS } from '../../model/limits.ts';
import {
  type Delivery,
  isChangeable,
  type Message,
  type MessageMode,
  waitsForPerson,
} from '../../model/message.ts';
import { Problem } from '../../model/problem.ts';
import { checkDriven, checkOwned } from './elsewhere.ts';
import type { Step } from './step.ts';

const CANNOT_STEER = 'This agent cannot be steered, so it waits for the turn to end.';

export type NewMessage = Pick<
  Message,
  'id' | 'text' | 'mode' | 'images' | 'review' | 'from' | 'readOnly' | 'effort' | 'schema' | 'retryOf'
>;

export function queueMessage(step: Step, message: NewMessage): void {
  (message.review || message.readOnly || message.effort ? checkOwned : checkDriven)(step.session);
  if (step.outbox.length >= LIMITS.outboxMessages) {
    const cause = `${LIMITS.outboxMessages} messages are waiting in this session already.`;
    throw new Problem('failed', `${cause} Let some go out, or remove some.`);
  }
  const { id: session } = step.session;
  if (message.images && !step.session.capabilities.images) {
    throw new Problem('usage', `${step.session.agent} takes no images. Name the file in the text instead.`);
  }
  const position = positionFor(step.outbox, message.mode);
  queue(step, { ...message, session, position, delivery: 'queued', note: null, createdAt: step.around.now });
}

export function editMessage(step: Step, id: string, text: string): void {
  const message = changeable(step, id);
  if (message.review)
    throw new Problem('usage', 'A review has no text to edit. Remove it, and ask for another.');
  step.putMessage({ ...message, text });
}

export function removeMessage(step: Step, id: string): void {
  step.removeMessage(changeable(step, id));
}

export function moveMessage(step: Step, id: string, direction: 'up' | 'down'): void {
  const message = changeable(step, id);
  const movable = step.outbox.filter(isChangeable);
  const neighbour = movable[movable.indexOf(message) + (direction === 'up' ? -1 : 1)];
  if (!neighbour) return;
  step.putMessage({ ...message, position: neighbour.position });
  step.putMessage({ ...neighbour, position: message.position });
}

export function promoteMessage(step: Step, id: string): void {
  const message = changeable(step, id);
  if (message.review) throw new Problem('usage', 'A review needs a turn of its own. Move it up instead.');
  if (message.effort)
    throw new Problem('usage', 'A message with an effort needs a turn of its own. Move it up instead.');
  const others = step.outbox.filter((other) => other !== message);
  queue(step, { ...message, mode: 'steer', position: positionFor(others, 'steer') });
}

export function releaseMessage(step: Step, id: string): void {
  checkDriven(step.session);
  const message = changeable(step, id);
  if (waitsForPerson(message)) queue(step, message);
}

/** Uncertain and failed messages stay as they are: each is sent again only when asked for by itself. */
export function releaseHeld(step: Step): void {
  for (const message of step.outbox.filter(({ delivery }) => delivery === 'held')) queue(step, message);
}

export function holdQueued(step: Step, note: string, noteCause?: Message['noteCause']): void {
  for (const message of step.outbox.filter(({ delivery }) => delivery === 'queued')) {
    mark(step, message, 'held', note, noteCause);
  }
}

/** For when the person ends the work. A sent message that comes back unread is then held too. */
export function holdAll(step: Step, note: string): void {
  holdQueued(step, note);
  for (const message of step.outbox.filter(({ delivery }) => delivery === 'sent')) {
    mark(step, message, 'sent', 'Its turn is being interrupted.', 'turn-interrupting');
  }
}

export function markDelivered(step: Step, id: string): void {
  const message = step.outbox.find((candidate) => candidate.id === id);
  if (!message) return;
  mark(step, message, 'delivered', null);
  const { text, mode, images, from } = message;
  step.items.push({
    kind: 'message',
    id: `message:${id}`,
    subagent: null,
    status: 'done',
    text,
    mode,
    images,
    from,
  });
}

export function markUndelivered(step: Step, id: string, cause: 'missed' | 'dropped' | 'unknown'): void {
  const message = sent(step, id);
  if (!message) return;
  const workWasCut = message.noteCause === 'turn-interrupting' || step.session.failure !== null;
  if (cause === 'unknown') {
    mark(step, message, 'uncertain', 'The agent may or may not have read it.');
    holdQueued(step, 'An earlier message may not have arrived.');
  } else if (cause === 'dropped' || workWasCut) {
    holdUnsent(step, id, 'The turn ended before the agent read it.');
  } else {
    mark(step, { ...message, mode: 'follow-up' }, 'queued', 'It missed its turn.');
  }
}

export function holdUnsent(step: Step, id: string, note: string): void {
  const message = sent(step, id);
  if (message) mark(step, message, 'held', note);
}

export function markRefused(step: Step, id: string, reason: string): void {
  const message = sent(step, id);
  if (!message) return;
  mark(step, message, 'failed', reason);
  holdQueued(step, 'An earlier message failed.');
}

function queue(step: Step, message: Message): void {
  const { turn, link } = step.session;
  const mustWait = message.mode === 'steer' && turn !== null && !step.session.capabilities.steer;
  mark(step, message, 'queued', mustWait ? CANNOT_STEER : null);
  if (link === 'stopped') step.update({ link: 'closed' });
}

function mark(
  step: Step,
  message: Message,
  delivery: Delivery,
  note: string | null,
  noteCause?: Message['noteCause'],
): void {
  step.putMessage({ ...message, delivery, note, noteCause });
}

/** A follow-up goes last. A steer goes ahead of the follow-ups that still wait. */
function positionFor(outbox: Message[], mode: MessageMode): number {
  const index = outbox.findIndex((message) => message.mode === 'follow-up' && isChangeable(message));
  const next = mode === 'steer' ? outbox[index] : undefined;
  if (!next) return (outbox.at(-1)?.position ?? 0) + 1;
  return ((outbox[index - 1]?.position ?? next.position - 2) + next.position) / 2;
}

function sent(step: Step, id: string): Message | undefined {
  return step.outbox.find((message) => message.id === id && message.delivery === 'sent');
}

function changeable(step: Step, id: string): Message {
  const message = step.outbox.find((candidate) => candidate.id === id);
  if (message && isChangeable(message)) return message;
  throw new Problem('conflict', 'That message has already gone out or been removed. Send a new one instead.');
}
