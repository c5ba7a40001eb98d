import { expect, test } from 'vitest';
import { snapshotsOf } from '../../src/supervisor/snapshots.ts';
import { COMPLETED, OPENED, runs, STARTED } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';

const FAILED = { type: 'turn-ended', outcome: { status: 'failed', reason: 'No luck.' } };

async function archivedAfter(...events) {
  const puppet = await startPuppet({}, { name: 'cart' });
  await puppet.emit(STARTED, ...events);
  await puppet.call('session/archive', { archived: true });
  return puppet;
}

test('archiving lets go of the agent, and a message brings session and agent back', async () => {
  const puppet = await archivedAfter(COMPLETED);
  expect(puppet.record().session).toMatchObject({ archived: true, state: 'idle', link: 'closed' });
  expect(puppet.received).toEqual([['close']]);
  await puppet.call('message/send', { text: 'One more thing', mode: 'steer' });
  expect(puppet.record().session).toMatchObject({ archived: false, state: 'working' });
  expect(puppet.received.at(-1)).toEqual(['send', 'One more thing']);
});

test.each([
  ['is still at work', [STARTED]],
  ['waits for your answer', [STARTED, runs('make')]],
  [
    'has work in the background',
    [{ type: 'background', tasks: [{ id: 'b', kind: 'command', text: 'make' }] }],
  ],
])('a session that %s is left as it is, until it is stopped', async (reason, events) => {
  const puppet = await startPuppet({}, { name: 'cart' });
  await puppet.emit(...events);
  await expect(puppet.call('session/archive', { archived: true })).rejects.toThrow(`cart ${reason}`);
  expect(puppet.received).toEqual([]);
  await puppet.call('session/stop');
  await puppet.call('session/archive', { archived: true });
  expect(puppet.record().session.archived).toBe(true);
});

test.each(['session/resume', 'session/retry', 'session/compact'])('%s brings it back', async (method) => {
  const puppet = await archivedAfter(FAILED);
  await puppet.call(method);
  expect(puppet.record().session.archived).toBe(false);
});

test.each([
  ['session/stop', {}],
  ['session/mark-read', {}],
  ['session/rename', { name: 'old-cart' }],
])('%s leaves it archived', async (method, params) => {
  const puppet = await archivedAfter(FAILED);
  await puppet.call(method, params);
  expect(puppet.record().session.archived).toBe(true);
});

test('one whose agent was started to ask it something comes back if that begins a turn', async () => {
  const puppet = await archivedAfter(COMPLETED);
  await puppet.call('session/set', { settings: { model: 'other' } });
  expect(puppet.record().session.archived).toBe(true);
  await puppet.emitOnLatest(STARTED, runs('make'));
  expect(puppet.record().session).toMatchObject({ archived: false, state: 'needs-you' });
});

test('a new supervisor neither reads nor counts it, and lists it last', async () => {
  const puppet = await archivedAfter(FAILED);
  const { id: other } = await puppet.handle('session/create', { cwd: puppet.cwd });
  await puppet.call('session/stop', { session: other });
  const counts = { needsYou: 0, working: 0, failed: 0, idle: 0, stopped: 1, requests: 0 };
  for (const _ of ['before', 'after']) {
    const snapshots = snapshotsOf(puppet.supervisor());
    expect([snapshots.counts(), snapshots.idsByUrgency()]).toEqual([counts, [other, puppet.session]]);
    await puppet.crash(OPENED);
  }
  expect(puppet.supervisor().runners.awake()).toEqual([]);
  expect(puppet.record().session).toMatchObject({ archived: true, state: 'failed' });
});

test('it is left out of what happened while the person was away', async () => {
  const puppet = await startPuppet();
  await puppet.handle('away/seen', {});
  puppet.clock.advance(1000);
  await puppet.emit(STARTED, FAILED);
  expect((await puppet.handle('away/read', {})).failed).toEqual([puppet.session]);
  await puppet.call('session/archive', { archived: true });
  expect((await puppet.handle('away/read', {})).failed).toEqual([]);
});

test('it keeps its name, and a clash says where that is', async () => {
  const puppet = await archivedAfter(COMPLETED);
  await expect(puppet.handle('session/create', { cwd: puppet.cwd, name: 'cart' })).rejects.toThrow(
    'An archived session is named "cart".',
  );
});

test('old sessions are reclaimed from the archive too, and a pinned one is not', async () => {
  const puppet = await archivedAfter(FAILED);
  const { id: session } = await puppet.handle('session/create', { cwd: puppet.cwd, name: 'kept' });
  await puppet.call('session/pin', { session, pinned: true });
  puppet.clock.advance(2000);
  expect(await puppet.handle('store/reclaim', { olderThanMs: 1000, dryRun: true })).toMatchObject({
    removed: [{ name: 'cart' }],
    kept: [{ name: 'kept', because: 'it is pinned' }],
  });
});
