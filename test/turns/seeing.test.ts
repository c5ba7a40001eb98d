/** A session's turns and their diffs, with the real git. The test does the agent's editing. */
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dropExpired } from '../../src/supervisor/turns/retention.ts';
import { COMPLETED, STARTED } from '../rig/agent-events.ts';
import { realCheckpoints } from '../rig/in-process.ts';
import { startShop } from '../work/rig.ts';

const DAY = 86_400_000;

async function start({ isRepository = true, folder = '' } = {}) {
  const { shop, puppet, add, call } = await startShop({ checkpoints: realCheckpoints });
  await puppet.call('session/remove');
  if (!isRepository) rmSync(join(shop.path, '.git'), { recursive: true });
  shop.write(join(folder, 'notes.txt'), 'mine\n');
  const place = await add('work', { worktree: false, cwd: join(shop.path, folder) });
  return {
    ...place,
    puppet,
    add,
    reclaim: (params: object) => call('store/reclaim', params),
    checkpoints: puppet.supervisor().options.checkpoints,
    remove: (name: string) => rmSync(join(place.path, name)),
    async turn(text: string, work: () => void) {
      const { id } = await place.call('message/send', { text, mode: 'follow-up' });
      await expect.poll(() => place.session().turn).not.toBeNull();
      await puppet.emitOn(place.id, STARTED, { type: 'delivered', message: id });
      work();
      await puppet.emitOn(place.id, COMPLETED);
      await expect.poll(() => place.session().state).toBe('idle');
    },
    changed: async (span?: number | string) =>
      (await place.call('work/diff', { span })).files.map(({ change, path }) => `${change} ${path}`),
  };
}

test("each turn has its own changes, and none of the person's between them", async () => {
  const rig = await start();
  await rig.turn('Tidy up', () => {
    rig.write('a.txt', 'one\n');
    rig.remove('notes.txt');
  });
  rig.write('by-hand.txt', 'hello\n');
  await rig.turn('Add one', () => rig.write('new.txt', 'new\n'));

  expect(await rig.call('turn/list')).toMatchObject([
    { message: 'Tidy up', files: [{ path: 'a.txt', removed: 2 }, { path: 'notes.txt' }] },
    { message: 'Add one', files: [{ path: 'new.txt', change: 'add' }] },
  ]);
  expect(await rig.changed(1)).toEqual(['update a.txt', 'delete notes.txt']);
  expect(await rig.changed('last')).toEqual(['add new.txt']);
  await expect(rig.changed(3)).rejects.toThrow('work has no turn 3');
});

test('the plain diff shows an untracked file that a turn deleted, until it is back', async () => {
  const rig = await start({ folder: 'web' });
  await rig.turn('Try', () => rig.write('scratch.txt', 'its own\n'));
  await rig.turn('Tidy up', () => {
    rig.remove('scratch.txt');
    rig.remove('notes.txt');
  });
  expect((await rig.call('work/diff')).files).toMatchObject([
    { path: 'web/notes.txt', diff: '@@ -1 +0,0 @@\n-mine\n', note: 'deleted in turn 2' },
  ]);
  rig.write('notes.txt', 'mine\n');
  expect(await rig.changed()).toEqual(['add web/notes.txt']);
});

test('outside a repository the diff is since the first checkpoint, and beside another session only its own', async () => {
  const rig = await start({ isRepository: false });
  await rig.turn('Tidy up', () => rig.remove('notes.txt'));
  rig.write('other.txt', 'else\n');
  expect(await rig.changed()).toEqual(['delete notes.txt', 'add other.txt']);
  await rig.add('other', { worktree: false });
  expect(await rig.changed()).toEqual(['delete notes.txt']);
  expect(existsSync(join(rig.path, '.git'))).toBe(false);
});

test('what is unseen is all since the person last looked', async () => {
  const rig = await start();
  await rig.turn('One', () => rig.write('1.txt', 'one\n'));
  expect(await rig.changed('unseen')).toEqual(['add 1.txt']);
  await rig.call('turn/mark-seen');
  expect(await rig.changed('unseen')).toEqual([]);
  await rig.turn('Two', () => rig.write('2.txt', 'two\n'));
  expect(await rig.changed('unseen')).toEqual(['add 2.txt']);
});

test("an old turn's checkpoints go while the session is in use, and all once it is not", async () => {
  const rig = await start();
  await rig.turn('Old', () => rig.write('1.txt', 'one\n'));
  rig.puppet.clock.advance(20 * DAY);
  await rig.turn('New', () => rig.write('2.txt', 'two\n'));
  const sweepAfter = async (days: number) => {
    rig.puppet.clock.advance(days * DAY);
    await dropExpired(rig.puppet.supervisor(), 30 * DAY);
    await rig.checkpoints.collect();
  };

  await sweepAfter(15);
  await expect(rig.changed(1)).rejects.toThrow('checkpoints.keep');
  expect(await rig.changed(2)).toEqual(['add 2.txt']);
  await sweepAfter(20);
  expect(await rig.checkpoints.sessions()).toEqual([]);
  expect(await rig.call('turn/list')).toMatchObject([{ fileCount: 1 }, { fileCount: 1 }]);
  await rig.turn('Again', () => rig.write('3.txt', 'three\n'));
  expect(await rig.changed('last')).toEqual(['add 3.txt']);
});

test('checkpoints go with their session, and reclaiming frees their room and that of orphans', async () => {
  const rig = await start();
  await rig.turn('One', () => rig.write('1.txt', 'one\n'));
  const elsewhere = join(rig.path, '..', 'elsewhere');
  mkdirSync(elsewhere);
  writeFileSync(join(elsewhere, 'left.txt'), 'left\n');
  await rig.checkpoints.take({ session: 'gone', directory: elsewhere });

  const { checkpoints: dry } = await rig.reclaim({ olderThanMs: 0, dryRun: true });
  expect(dry.bytesAfter).toBeGreaterThan(0);
  expect(dry.removedSessions).toBe(2);
  expect(await rig.changed(1)).toEqual(['add 1.txt']);

  await rig.call('session/remove');
  expect(await rig.checkpoints.sessions()).not.toContain(rig.id);
  const { checkpoints } = await rig.reclaim({ dryRun: false });
  expect(checkpoints.bytesAfter).toBeLessThan(checkpoints.bytesBefore);
  expect(await rig.checkpoints.sessions()).toEqual([]);
});
