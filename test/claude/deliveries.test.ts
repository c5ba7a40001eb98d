import { expect, test } from 'vitest';
import { Deliveries } from '../../src/agents/claude/deliveries.ts';

const DELIVERED = { type: 'delivered', message: 'm' };

/** Claude Code has said that the message is in its next call to the model. */
function named() {
  const events = [];
  const deliveries = new Deliveries((event) => events.push(event));
  const { uuid } = deliveries.track({ id: 'm', text: 'Hello' });
  deliveries.follow(uuid, 'started');
  deliveries.noteNamed(uuid);
  return { events, deliveries, uuid };
}

test('a message that is named is delivered only once the model replies', () => {
  const { events, deliveries } = named();
  expect(events).toEqual([]);
  deliveries.confirmNamed();
  expect(events).toEqual([DELIVERED]);
});

test('an interrupt before the reply leaves it in the conversation', () => {
  const { events, deliveries, uuid } = named();
  deliveries.follow(uuid, 'cancelled');
  expect(events).toEqual([DELIVERED]);
});

test.each([
  [true, DELIVERED],
  [false, { type: 'undelivered', message: 'm', cause: 'unknown' }],
])('after a kill before the reply, the history decides (it holds the message: %s)', (isStored, event) => {
  const { events, deliveries, uuid } = named();
  deliveries.reconcile(deliveries.unconfirmed, { messages: isStored ? [uuid] : [], lastTurn: [] });
  expect(events).toEqual([event]);
});
