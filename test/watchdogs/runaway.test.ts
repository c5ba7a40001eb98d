import { expect, test } from 'vitest';
import { atWork, delta, INTERRUPTED, MINUTE, REOPENED, says } from './rig.ts';

const schema = { type: 'object' };
const STRUCTURED = { access: 'read-only', message: { schema, readOnly: true } };
const blanks = (id = 'answer') => [
  says('{', 'running', id),
  delta(' '.repeat(2000), id),
  delta('\n'.repeat(48), id),
];

test('whitespace counts only when it is unbroken, and in a structured answer', async () => {
  const structured = await atWork('', STRUCTURED);
  await structured.emit(says(''), delta(' '.repeat(2047)), delta(`1${' '.repeat(2047)}`));
  const prose = await atWork();
  await prose.emit(...blanks());
  expect([...structured.calls('interrupt'), ...prose.calls('interrupt')]).toEqual([]);
});

test('a read-only turn is tried once more on the same terms, ahead of the queue', async () => {
  const agent = await atWork('', STRUCTURED);
  await agent.call('message/send', { text: 'Next', mode: 'follow-up' });
  await agent.emit(...blanks());
  expect(agent.calls('interrupt')).toHaveLength(1);
  expect(agent.calls('send')).toHaveLength(1);
  await agent.emit(INTERRUPTED);
  expect(agent.sending()).toMatchObject({ schema, readOnly: true, retryOf: 'first', from: 'watchdog' });
  expect(agent.sending().text).toMatch(/Work$/);
  expect(agent.alerts).toEqual([]);

  await agent.takeMessage();
  await agent.emit(...blanks('second'), INTERRUPTED);
  expect(agent.now()).toMatchObject({ state: 'failed', failure: expect.stringContaining('second try') });
  expect(agent.calls('send')).toHaveLength(2);
});

test('a text that is too long is no answer even if its turn completes, and only its ends are kept', async () => {
  const agent = await atWork('output_limit = 10000');
  const whole = `head${'x'.repeat(50_000)}tail`;
  await agent.emit(says(whole, 'done'));
  await agent.complete();
  await agent.crash(says(whole, 'done'), REOPENED);
  expect(agent.now()).toMatchObject({ state: 'failed', lastTurn: { status: 'failed', cause: 'watchdog' } });
  expect(agent.now().lastTurn.answer).toBeUndefined();
  const { text, status } = agent.items().find(({ kind }) => kind === 'text');
  expect(status).toBe('interrupted');
  expect(text).toMatch(/^headx{1,2048}\n.*left out.*\nx{1,2048}tail$/);
  expect(agent.calls('send')).toEqual(['Work']);
});

test.each([
  [
    'the confirmation is late',
    (agent) => agent.pass(MINUTE).then(() => agent.emit(INTERRUPTED)),
    /was stopped/,
  ],
  ['the agent is lost', (agent) => agent.emit({ type: 'lost', reason: 'It died.' }), /did not confirm/],
  ['the supervisor dies', (agent) => agent.crash(REOPENED), /did not confirm/],
  [
    'the person interrupts',
    (agent) => agent.call('session/interrupt').then(() => agent.emit(INTERRUPTED)),
    /was stopped/,
  ],
])('nothing is retried if %s', async (_, happen, words) => {
  const agent = await atWork('', STRUCTURED);
  await agent.emit(...blanks());
  await happen(agent);
  expect(agent.now()).toMatchObject({ state: 'failed', lastTurn: { cause: 'watchdog' } });
  expect(agent.now().failure).toMatch(words);
  expect(agent.calls('send')).toEqual(['Work']);
});

test("nothing is retried once the cut has used up the goal's budget", async () => {
  const agent = await atWork('', STRUCTURED);
  await agent.call('goal/set', { draft: { objective: 'Look', budget: { failures: 1 } } });
  await agent.complete();
  await expect.poll(agent.sending).toBeDefined();
  await agent.takeMessage();
  await agent.emit(says('x'.repeat(1_000_001)), INTERRUPTED);
  expect(agent.now().goal.state).toBe('exhausted');
  expect(agent.calls('send')).toHaveLength(2);
});
