import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';
import { Supervisor } from '../../src/supervisor/runtime/supervisor.ts';
import { sweepRegularly } from '../../src/supervisor/sessions/retention.ts';
import { COMPLETED, runs, STARTED } from '../rig/agent-events.ts';
import { startPuppet } from '../rig/puppet.ts';

const DAY = 86_400_000;

async function start(config: string) {
  const recover = vi.spyOn(Supervisor.prototype, 'recover');
  const puppet = await startPuppet({}, { config });
  const supervisor = recover.mock.contexts.at(-1);
  recover.mockRestore();
  return { ...puppet, supervisor };
}
type Puppet = Awaited<ReturnType<typeof start>>;

const says = (id: string, text: string) =>
  ({ type: 'item', item: { kind: 'text', id, subagent: null, status: 'done', text } }) as const;

function reclaimAfterTenDays(puppet: Puppet, params = {}) {
  puppet.clock.advance(10 * DAY);
  return puppet.handle('store/reclaim', { olderThanMs: 7 * DAY, dryRun: false, ...params });
}

test('an old session goes, the file shrinks by what is reported, and the ledger stays', async () => {
  const puppet = await startPuppet();
  await puppet.emit(STARTED, runs('ls'));
  await puppet.call('request/decide', {
    request: puppet.record().requests[0].id,
    decision: { type: 'approve' },
  });
  const texts = Array.from({ length: 40 }, (_, index) =>
    says(`${index}`, randomBytes(5000).toString('base64')),
  );
  await puppet.emit(...texts, COMPLETED);
  const size = () => statSync(join(puppet.cwd, 'store.db')).size;
  expect(await puppet.handle('store/reclaim', { dryRun: false })).toMatchObject({ removed: [] });
  const before = size();

  const removed = [{ id: puppet.session }];
  expect(await reclaimAfterTenDays(puppet, { olderThanMs: 11 * DAY })).toMatchObject({
    removed: [],
    kept: [],
  });
  expect(await reclaimAfterTenDays(puppet, { dryRun: true })).toMatchObject({ removed });
  expect(puppet.items()).not.toEqual([]);

  const result = await reclaimAfterTenDays(puppet);
  expect(result).toMatchObject({ removed, bytesAfter: size() });
  expect(size()).toBeLessThan(before / 5);
  await puppet.crash();
  expect(puppet.overview().records).toEqual([]);
  expect(await puppet.handle('ledger/list', { limit: 10 })).toMatchObject([{ decision: 'approved' }]);
});

test.each<[string, (puppet: Puppet) => Promise<unknown>]>([
  ['it is at work', (puppet) => puppet.emit(STARTED)],
  ['it needs you', (puppet) => puppet.emit(STARTED, runs('ls'))],
  [
    'it has undelivered messages',
    async (puppet) => {
      await puppet.emit(STARTED);
      await puppet.call('message/send', { text: 'later', mode: 'follow-up' });
      await puppet.call('session/stop');
    },
  ],
  [
    'it has a worktree',
    async (puppet) => {
      const worktree = { path: puppet.cwd, branch: 'b', source: puppet.cwd, target: null, setup: 'done' };
      puppet.supervisor.runner(puppet.session).apply((step) => step.update({ worktree }));
    },
  ],
  ['it has a draft', (puppet) => puppet.handle('draft/save', { key: puppet.session, text: 'unsent' })],
  [
    'it has an active grant',
    (puppet) =>
      puppet.call('grant/add', { cover: { type: 'command', command: 'ls' }, forMs: 30 * DAY, uses: 1 }),
  ],
])('an old session is kept if %s', async (because, arrange) => {
  const puppet = await start('[watchdogs]\nstall_after = "off"');
  await arrange(puppet);
  expect(await reclaimAfterTenDays(puppet)).toMatchObject({ removed: [], kept: [{ because }] });
  expect(puppet.overview().records).toHaveLength(1);
});

test('a standing grant does not keep its session for ever, and ends with it', async () => {
  const puppet = await start('[watchdogs]\nstall_after = "off"');
  await puppet.call('grant/add', { cover: { type: 'command', command: 'ls' }, always: true });
  expect(await reclaimAfterTenDays(puppet)).toMatchObject({ kept: [] });
  expect(puppet.overview()).toMatchObject({ records: [], grants: [{ ended: { how: 'revoked' } }] });
});

test.each([
  ['', 1],
  ['[store]\nkeep = "Forever"', 1],
  ['[store]\nkeep = "2 weeks"', 1],
  ['[store]\nkeep = "7d"', 0],
])('with the config %j, %i session is left after ten days', async (config, left) => {
  const puppet = await start(config);
  await puppet.call('session/stop');
  puppet.clock.advance(10 * DAY);
  const log = vi.spyOn(puppet.supervisor.options, 'log').mockReturnValue();
  sweepRegularly(puppet.supervisor, () => loadConfig(puppet.paths).store.keep);
  puppet.clock.advance(60_000);
  for (let turn = 0; turn < 20; turn += 1) await setImmediate();
  expect(puppet.overview().records).toHaveLength(left);
  await expect.poll(() => log.mock.calls).toEqual(left ? [] : [[`store.keep: removed ${puppet.session}`]]);
});
