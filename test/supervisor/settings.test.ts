import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { modeFrom } from '../../src/model/session.ts';
import { COMPLETED, OPENED, STARTED } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';

const profile = (instructions: string) =>
  `[profiles.mine]\nagent = "puppet"\naccess = "Read-Only"\ninstructions = "${instructions}"`;

test('a change of settings waits for the turn to end, and goes ahead of the next message', async () => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED);
  await puppet.call('message/send', { text: 'next', mode: 'follow-up' });
  await puppet.call('session/set', { settings: { model: 'other' } });
  expect(puppet.received).toEqual([]);
  await puppet.emit(COMPLETED);
  expect(puppet.received).toEqual([
    ['configure', { model: 'other' }],
    ['send', 'next'],
  ]);
});

test('a changed profile restarts the agent between turns, never in one, and flags outrank it', async () => {
  const puppet = await startPuppet({}, { config: profile('old'), agent: 'mine', settings: { model: 'm' } });
  await puppet.emit(STARTED);
  writeFileSync(puppet.paths.config, `${profile('new')}\nmodel = "ignored"`);
  await puppet.call('message/send', { text: 'next', mode: 'follow-up' });
  expect(puppet.received).toEqual([]);

  await puppet.emit(COMPLETED);
  expect(puppet.received).toEqual([['close'], ['send', 'next']]);
  expect(puppet.opens).toMatchObject([
    { profile: { instructions: 'old' } },
    { profile: { instructions: 'new' }, settings: { access: 'read-only', model: 'm' } },
  ]);
});

test.each([
  ['broken', '[profiles'],
  ['emptied', ''],
])('a config that is %s leaves open sessions as they are', async (_, config) => {
  const puppet = await startPuppet({}, { config: profile('old'), agent: 'mine' });
  writeFileSync(puppet.paths.config, config);
  await puppet.call('message/send', { text: 'next', mode: 'follow-up' });
  expect(puppet.received).toEqual([['send', 'next']]);
  await expect(puppet.call('session/create', { cwd: puppet.cwd, agent: 'mine' })).rejects.toThrow(
    /config\.toml:1|no agent or profile/,
  );
});

test('a review is not started unless the agent confirms read-only mode', async () => {
  const puppet = await startPuppet();
  const review = (target) => puppet.call('session/review', { target });
  await expect(review({ type: 'uncommitted' })).rejects.toThrow('not in a git repository');
  await execa('git', ['init'], { cwd: puppet.cwd });
  writeFileSync(join(puppet.cwd, 'a.txt'), 'a');
  await expect(review({ type: 'branch', base: '--output=x' })).rejects.toThrow(
    'There is no branch or commit "--output=x"',
  );

  await puppet.emit({ type: 'mode', mode: modeFrom({}, 'm') });
  await review({ type: 'uncommitted' });
  expect(puppet.record().outbox).toMatchObject([
    { delivery: 'failed', note: expect.stringContaining('did not confirm read-only') },
  ]);
  expect(puppet.received).toMatchObject([
    ['configure', { access: 'read-only' }],
    ['configure', {}],
  ]);
});

test.each([
  ['approve', true],
  ['deny', false],
])("a directory's own settings are asked about once, for all of its sessions: %s", async (type, trusted) => {
  const puppet = await startPuppet();
  puppet.untrusted.push('.agent/settings.json: hooks');
  const create = () => puppet.call('session/create', { cwd: puppet.cwd, text: 'hello' });
  await create();
  await create();
  const waiting = () => puppet.overview().records.flatMap(({ requests }) => requests);
  expect(waiting()).toHaveLength(2);
  expect(puppet.opens).toHaveLength(1);

  await puppet.call('request/decide', { request: waiting()[0].id, decision: { type } });
  await create();
  expect(waiting()).toEqual([]);
  expect(puppet.opens.slice(1)).toMatchObject([{ trusted }, { trusted }, { trusted }]);
  expect(puppet.received).toEqual(Array(3).fill(['send', 'hello']));
});

test('spending adds up by turn, session and day, and a total that repeats or resets counts once', async () => {
  const puppet = await startPuppet();
  const spent = (counter, input, costUsd) => ({
    type: 'spent',
    counter,
    total: { tokens: { input, output: 0 }, costUsd },
  });
  await puppet.emit(
    STARTED,
    spent('root', 100, 1),
    spent('root', 300, 3),
    COMPLETED,
    spent('sub-agent', 50, 0.5),
  );
  await puppet.crash(spent('root', 300, 3), OPENED);
  puppet.clock.advance(24 * 60 * 60_000);
  await puppet.emit(STARTED, spent('root', 20, 0.25), COMPLETED);

  expect(puppet.record().session).toMatchObject({ tokens: { input: 370 }, costUsd: 3.75 });
  const split = [
    { tokens: { input: 350 }, costUsd: 3.5 },
    { tokens: { input: 20 }, costUsd: 0.25 },
  ];
  expect(await puppet.call('usage/read')).toMatchObject({ turns: split, days: split });
  expect(puppet.overview().today).toMatchObject(split[1]);
});

test('only images are attached, and only where the agent takes them', async () => {
  const send = (puppet, bytes) =>
    puppet.call('message/send', {
      text: 'look',
      mode: 'steer',
      images: [{ name: 'a.png', base64: Buffer.from(bytes, 'hex').toString('base64') }],
    });
  await expect(send(await startPuppet({ images: true }), '00')).rejects.toThrow(
    'a.png is not a PNG, JPEG, GIF or WebP image',
  );
  await expect(send(await startPuppet(), '89504e47')).rejects.toThrow('puppet takes no images');
});

test('resuming a session that failed in a declined directory asks about trust anew', async () => {
  const puppet = await startPuppet();
  puppet.untrusted.push('plugins');
  await puppet.call('session/stop');
  await puppet.call('session/resume');
  await puppet.call('request/decide', {
    request: puppet.record().requests[0].id,
    decision: { type: 'deny' },
  });
  await puppet.emit(STARTED, { type: 'lost', reason: 'It needs its plugins.' });
  await puppet.call('session/resume');
  await puppet.call('request/decide', {
    request: puppet.record().requests[0].id,
    decision: { type: 'approve' },
  });
  expect(puppet.opens.map(({ trusted }) => trusted)).toEqual([true, false, true]);
});

test('settings wait for the sub-agents that outlast a turn', async () => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED, { type: 'subagents', working: 1 }, COMPLETED);
  await puppet.call('session/set', { settings: { access: 'full' } });
  expect(puppet.received).toEqual([]);
  await puppet.emit({ type: 'subagents', working: 0 });
  expect(puppet.received).toEqual([['configure', { access: 'full' }]]);
});

test('a profile that is changed to what the agent cannot enforce stops the next turn', async () => {
  const withAccess = (access) => `[profiles.mine]\nagent = "puppet"\naccess = "${access}"`;
  const puppet = await startPuppet({ enforcement: 'none' }, { config: withAccess('full'), agent: 'mine' });
  writeFileSync(puppet.paths.config, withAccess('read-only'));
  await puppet.call('message/send', { text: 'next', mode: 'steer' });
  expect(puppet.received).toEqual([['close']]);
  expect(puppet.record()).toMatchObject({
    session: { failure: expect.stringContaining('The nearest is') },
    outbox: [{ delivery: 'held' }],
  });
});
