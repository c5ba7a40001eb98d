import { expect, test } from 'vitest';
import { goalJson } from '../../src/client/json.ts';
import { asks, runs } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';
import { lines, startShop } from './rig.ts';

test('the message returns below what is in the draft, and leaves it with the undo', async () => {
  const { add } = await startShop();
  const cart = await add('cart');
  await cart.turn('One.', 'touch one');
  await cart.turn('Two.', 'touch two');
  await cart.call('draft/save', { key: cart.id, text: 'Half a thought' });
  await cart.rewind();
  expect([cart.draft(), await cart.marks()]).toEqual(['Half a thought\n\nTwo.', [null, 'both']]);
  await cart.rewind();
  expect([cart.draft(), await cart.marks()]).toEqual(['Half a thought\n\nOne.', ['both', 'both']]);
  await expect(cart.rewind()).rejects.toThrow('rewound already');
  await cart.rewind({ to: 'undo' });
  expect([cart.draft(), await cart.marks()]).toEqual(['Half a thought', [null, 'both']]);
});

test('a message that starts with ! returns as a message, and not as a command, also in a fork', async () => {
  const { add, puppet } = await startShop();
  const cart = await add('cart');
  await cart.turn('!important wins too often.');
  const { id } = await cart.call('session/fork', { at: 1 });
  await cart.rewind();
  expect([puppet.store().drafts.read(id), cart.draft()]).toEqual(
    Array(2).fill(' !important wins too often.'),
  );
});

test('the agent is told once, also after a crash, and not of a rewind that was undone before it heard', async () => {
  const { add, puppet } = await startShop();
  const cart = await add('cart');
  await cart.turn('One.', 'touch one');
  await cart.rewind({ scope: 'files' });
  await cart.rewind({ to: 'undo' });
  expect(await cart.turn('Two.', 'touch two')).toBe('Two.');
  await cart.rewind({ scope: 'files' });
  await puppet.restartFrom({ PATH: process.env.PATH });
  expect(await cart.turn('Three.')).toMatch(
    /^The user has undone the file changes .*"Two\.".*two: deleted.*Three\.$/s,
  );
  expect(await cart.turn('Four.')).toBe('Four.');
  await cart.rewind({ to: 'undo' });
  expect(await cart.turn('Five.')).toMatch(/has now brought that back.*two: brought back/s);
});

test('it waits for a running turn, takes all of it back, and holds what was queued', async () => {
  const { add, shop } = await startShop();
  const cart = await add('cart');
  await cart.begin();
  await cart.run('touch early');
  await cart.call('message/send', { text: 'Next.', mode: 'follow-up' });
  const { digest, isAtWork, notes } = await cart.call('rewind/preview');
  expect([isAtWork, notes.at(-1)]).toEqual([true, '1 queued message is held.']);
  const rewound = cart.rewind({ digest });
  await expect(cart.rewind()).rejects.toThrow('being rewound already');
  await cart.run('touch late');
  await cart.end();
  await rewound;
  expect([shop.read('early'), shop.read('late')]).toEqual([null, null]);
  expect(cart.record()).toMatchObject({
    session: { turn: null },
    outbox: [{ text: 'Next.', delivery: 'held' }],
  });
});

test('a turn that waits for an answer has to be interrupted', async () => {
  const { add, puppet, shop } = await startShop();
  const cart = await add('cart');
  await cart.begin();
  await cart.run('touch early');
  await cart.emit(runs('rm -r /srv'));
  await expect(cart.rewind()).rejects.toThrow('--interrupt');
  const rewound = cart.rewind({ interrupt: true });
  await expect.poll(() => puppet.received.at(-1)).toEqual(['interrupt']);
  await cart.emit(
    { type: 'request-closed', key: 'k' },
    { type: 'turn-ended', outcome: { status: 'interrupted' } },
  );
  await rewound;
  expect(shop.read('early')).toBeNull();
});

test('a client that gives up waiting calls its rewind off, and the queue goes on', async () => {
  const { add, puppet } = await startShop();
  const cart = await add('cart');
  await cart.begin();
  await cart.call('message/send', { text: 'Next.', mode: 'follow-up' });
  await expect(
    puppet.handle('rewind/apply', { session: cart.id }, { closed: Promise.resolve() }),
  ).rejects.toThrow();
  await cart.end();
  await expect.poll(() => puppet.received.at(-1)).toEqual(['send', 'Next.']);
});

test('a rewind that waits can be called off from elsewhere, and the queue goes on', async () => {
  const { add, puppet, shop } = await startShop();
  const cart = await add('cart');
  await cart.begin();
  await cart.run('touch early');
  await cart.call('message/send', { text: 'Next.', mode: 'follow-up' });
  await expect(cart.call('rewind/cancel')).rejects.toThrow('No rewind of cart waits');
  const refused = expect(cart.rewind()).rejects.toThrow('was called off');
  await expect.poll(() => cart.record().session.rewinding).toBe('preparing');
  await cart.call('rewind/cancel');
  await refused;
  await cart.end();
  await expect.poll(() => puppet.received.at(-1)).toEqual(['send', 'Next.']);
  expect(shop.read('early')).toBe('');
});

test('it does nothing if the files have changed since the preview', async () => {
  const { add, shop } = await startShop();
  const cart = await add('cart');
  await cart.begin();
  await cart.edit('a.txt', lines({ 1: 'first' }));
  await cart.end();
  const { digest } = await cart.call('rewind/preview');
  shop.write('a.txt', lines({ 1: 'mine' }));
  await expect(cart.rewind({ digest, otherwise: 'restore' })).rejects.toThrow('since the preview');
  expect(shop.read('a.txt')).toBe(lines({ 1: 'mine' }));
});

test('it withdraws a plan, and names what is not covered and what could write again', async () => {
  const { add, shop } = await startShop();
  shop.write('.gitignore', '.env\n');
  const cart = await add('cart');
  await cart.begin();
  await cart.edit('.env', 'KEY=1');
  await cart.run('touch one');
  const plan = asks({ kind: 'plan', plan: 'Do it.' });
  await cart.emit(
    { type: 'background', tasks: [{ id: 'dev', kind: 'command', text: 'npm run dev' }] },
    { ...plan, request: { ...plan.request, blocking: false } },
  );
  await cart.end();
  expect((await cart.rewind({ scope: 'files' })).notes).toEqual([
    'Its edits of these files are not covered, and stay: .env.',
    'Ignored files are not covered: .env.',
    'What its commands and tools did outside its directory is not covered.',
    'This goes on, and could write again: `npm run dev`. `reeve background stop cart` ends it.',
  ]);
  expect(cart.record()).toMatchObject({ requests: [], session: { state: 'idle' } });
  expect(await cart.call('ledger/list', { limit: 10 })).toMatchObject([
    { decision: 'withdrawn', by: 'person' },
  ]);
});

test('it pauses a goal, and makes a verified one stale', async () => {
  const { add } = await startShop();
  const cart = await add('cart');
  const goal = () => goalJson(cart.record().session.goal);
  async function pursue() {
    await expect.poll(() => cart.record().session.turn).not.toBeNull();
    await cart.emit(
      { type: 'turn-started' },
      { type: 'delivered', message: cart.record().session.turn.message },
    );
    await cart.run('touch done');
    const item = { kind: 'text', id: `t${goal().turns}`, subagent: null, status: 'done', text: 'GOAL: done' };
    await cart.emit({ type: 'item', item });
  }
  const draft = {
    objective: 'Finish.',
    criteria: [{ type: 'check', text: 'test -e done' }],
    unsandboxed: true,
  };
  await cart.call('goal/set', { draft });
  await pursue();
  const rewound = cart.rewind();
  await cart.end();
  await rewound;
  expect([goal().state, goal().reason, cart.draft()]).toEqual(['paused', 'You rewound turn 1.', '']);

  await cart.call('goal/resume');
  await pursue();
  await cart.end();
  await expect.poll(goal).toMatchObject({ state: 'verified', stale: false });
  await cart.rewind();
  expect(goal()).toMatchObject({
    state: 'verified',
    stale: true,
    reason: expect.stringContaining('no longer'),
  });
});

test('it says why it cannot: no turn, no checkpoint, nothing to undo, a watched session, a run', async () => {
  const { call, emit, supervisor, session } = await startPuppet();
  await expect(call('rewind/apply')).rejects.toThrow('has had no turn yet');
  const { id } = await call('message/send', { text: 'One.', mode: 'steer' });
  await emit({ type: 'delivered', message: id }, { type: 'turn-ended', outcome: { status: 'completed' } });
  await expect(call('rewind/apply', { to: 2 })).rejects.toThrow('has no turn 2');
  await expect(call('rewind/apply', { to: 'undo' })).rejects.toThrow('nothing to undo');
  await expect(call('rewind/apply')).rejects.toThrow(/Turn 1 has no checkpoint.*`--conversation`/);
  expect(await call('rewind/apply', { scope: 'conversation' })).toMatchObject({ conversation: 'told' });

  const runner = supervisor().runner(session);
  const { record } = runner;
  runner.record = { ...record, run: { id: 'night' } };
  await expect(call('rewind/apply')).rejects.toThrow('is in the run night');
  runner.record = {
    ...record,
    session: { ...record.session, elsewhere: { how: 'hooks', where: 'a terminal' } },
  };
  await expect(call('rewind/preview')).rejects.toThrow('runs in a terminal. Reeve only watches it');
});
