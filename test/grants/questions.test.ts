import { expect, test } from 'vitest';
import { COMPLETED } from '../rig/agent-events.ts';
import { startGranting } from './rig.ts';

const question = (text, more = {}) => ({
  kind: 'question',
  questions: [
    { id: 'q', text, options: [], typed: 'text', multiple: false, optional: false, secret: false, ...more },
  ],
});
const PICK = { type: 'pick', answers: ['pnpm', 'npm'], facts: ['CI runs on Linux', 'The project uses pnpm'] };
const says = (text) => ({
  type: 'item',
  item: { kind: 'text', id: 't', subagent: null, status: 'done', text },
});
const picks = (reply) => says(JSON.stringify({ answer: 'pnpm', fact: 2, consent: false, ...reply }));

async function picking() {
  const puppet = await startGranting();
  puppet.openWith({ type: 'mode', mode: { access: 'read-only' } });
  const grant = await puppet.grant(PICK, { uses: 1 });
  await puppet.raise(question('Which package manager should I use?'));
  const answers = () =>
    puppet.received.filter(([method]) => method === 'answer').map(([, , decision]) => decision);
  return { puppet, grant, answers };
}

test('a fixed answer goes to its exact question only, if the question takes it', async () => {
  const puppet = await startGranting();
  await puppet.grant({ type: 'answer', question: 'Which format?', answer: 'Markdown' });
  expect(await puppet.raise(question('Which format?'))).toBe('answer');
  expect(puppet.received[0][2].answers).toEqual([['Markdown']]);
  expect(await puppet.raise(question('Which format? Really?'))).toBe('asked');
  expect(
    await puppet.raise(question('Which format?', { typed: 'nothing', options: [{ label: 'HTML' }] })),
  ).toBe('asked');
  expect(await puppet.raise(question('Which format?', { secret: true }))).toBe('asked');
});

test('a model picks in a read-only conversation of its own, and the ledger names its fact', async () => {
  const { puppet, answers } = await picking();
  expect(puppet.opens[1]).toMatchObject({
    agentSessionId: null,
    settings: { access: 'read-only', approvals: 'never' },
  });
  expect(puppet.received).toEqual([
    ['send', expect.stringMatching(/Which package manager should I use\?[\s\S]*The project uses pnpm/)],
  ]);
  await puppet.emitOnLatest(picks(), COMPLETED);
  expect(answers()).toEqual([{ type: 'answer', answers: [['pnpm']] }]);
  expect(puppet.received).toContainEqual(['close']);
  expect(await puppet.handle('ledger/list', { limit: 1 })).toMatchObject([
    { by: 'grant', fact: 'The project uses pnpm' },
  ]);
  expect(puppet.usesLeft()).toEqual([0]);
});

test.each([
  [
    'used a tool',
    (puppet) => puppet.emitOnLatest({ type: 'item', item: { kind: 'command' } }, picks(), COMPLETED),
  ],
  ['outside the list', (puppet) => puppet.emitOnLatest(picks({ answer: 'yarn' }), COMPLETED)],
  ['named no fact', (puppet) => puppet.emitOnLatest(picks({ fact: 3 }), COMPLETED)],
  ['asks for consent', (puppet) => puppet.emitOnLatest(picks({ consent: true }), COMPLETED)],
  ['could not be read', (puppet) => puppet.emitOnLatest(says('pnpm, I think'), COMPLETED)],
  ['took more than 25 s', (puppet) => puppet.clock.advance(25_000)],
  [
    'no longer holds',
    (puppet, { id }) =>
      puppet.call('grant/revoke', { grant: id }).then(() => puppet.emitOnLatest(picks(), COMPLETED)),
  ],
])('the question stays with the person if the pick %s', async (why, happen) => {
  const { puppet, grant, answers } = await picking();
  await happen(puppet, grant);
  await expect.poll(puppet.why).toContain(why);
  expect([answers(), puppet.usesLeft()]).toEqual([[], [1]]);
});

const several = (...texts) => ({
  kind: 'question',
  questions: texts.map((text, index) => ({ ...question(text).questions[0], id: `q${index}` })),
});
const replies = (...each) => says(JSON.stringify(each.map((reply) => ({ consent: false, ...reply }))));

async function pickingSeveral() {
  const puppet = await startGranting();
  puppet.openWith({ type: 'mode', mode: { access: 'read-only' } });
  await puppet.grant({ type: 'answer', question: 'Which format?', answer: 'Markdown' }, { uses: 1 });
  await puppet.grant(
    { type: 'pick', question: 'Which system?', answers: ['Linux'], facts: ['CI runs on Linux'] },
    { uses: 1 },
  );
  await puppet.grant(PICK, { uses: 5 });
  await puppet.raise(several('Which system?', 'Which format?', 'Install with?', 'Publish with?'));
  return puppet;
}
const [LINUX, PNPM] = [
  { answer: 'Linux', fact: 1 },
  { answer: 'pnpm', fact: 2 },
];

test('one call picks for several questions, each by its own grant and at one use', async () => {
  const puppet = await pickingSeveral();
  expect(puppet.received).toEqual([['send', expect.not.stringContaining('Which format?')]]);
  await puppet.emitOnLatest(replies(LINUX, PNPM, PNPM), COMPLETED);
  const answers = [['Linux'], ['Markdown'], ['pnpm'], ['pnpm']];
  expect(puppet.received).toContainEqual(['answer', 'k1', { type: 'answer', answers }]);
  expect(puppet.usesLeft()).toEqual([0, 0, 3]);
});

test.each([
  ['for question 4, no fact settles it', [LINUX, PNPM, { answer: null }]],
  ['for question 1, the model picked an answer outside the list', [PNPM, PNPM, PNPM]],
  ['could not be read', [LINUX, PNPM]],
])('all of the questions stay with the person, at no use: %s', async (why, each) => {
  const puppet = await pickingSeveral();
  await puppet.emitOnLatest(replies(...each), COMPLETED);
  expect(puppet.why()).toContain(why);
  expect(puppet.usesLeft()).toEqual([1, 1, 5]);
});

test("the model that picks sees the goal's objective", async () => {
  const puppet = await startGranting();
  await puppet.call('goal/set', { draft: { objective: 'Move the shop to pnpm', criteria: [] } });
  puppet.openWith({ type: 'mode', mode: { access: 'read-only' } });
  await puppet.grant(PICK);
  await puppet.raise(question('Install with?'));
  expect(puppet.received.at(-1)[1]).toContain('"objective": "Move the shop to pnpm"');
});

test('if the person answers while the model picks, theirs stands', async () => {
  const { puppet, answers } = await picking();
  const decision = { type: 'answer', answers: [['npm']] };
  await puppet.call('request/decide', { request: puppet.record().requests[0].id, decision });
  await puppet.emitOnLatest(picks(), COMPLETED);
  expect([answers(), puppet.usesLeft()]).toEqual([[decision], [1]]);
});

test.each([
  'May I drop the table?',
  'Do you approve this migration?',
  'OK to force-push?',
  'The tests show what broke. May I force-push?',
  'When the build is done, can I deploy?',
  'What is DB_PASSWORD?',
  'Paste your GitHub token',
  'What is the database password?',
])('no model is even asked about "%s"', async (text) => {
  const puppet = await startGranting();
  await puppet.grant(PICK);
  expect(await puppet.raise(question(text))).toBe('asked');
  expect(puppet.why()).toMatch(/it asks for (consent|a secret)/);
  expect(puppet.opens).toHaveLength(1);
});

test('an answer is kept out of the ledger when only the wording asks for a secret', async () => {
  const puppet = await startGranting();
  await puppet.raise(question('What is the database password?'));
  const decision = { type: 'answer', answers: [['hunter2']] };
  await puppet.call('request/decide', { request: puppet.record().requests[0].id, decision });
  expect(puppet.received).toEqual([['answer', 'k1', decision]]);
  expect(JSON.stringify([await puppet.handle('ledger/list', { limit: 9 }), puppet.items()])).not.toContain(
    'hunter2',
  );
});
