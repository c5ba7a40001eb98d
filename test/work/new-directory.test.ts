import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startShop } from './rig.ts';

test('a renamed folder is named with the cure, and its session keeps its work, grants and denials', async () => {
  const { shop, add, call, home } = await startShop();
  const a = await add('a', { worktree: false });
  await a.call('work/diff');
  shop.commit('mine.txt', 'mine\n');
  const cover = (command: string) => ({ type: 'prefix', command });
  await call('grant/add', { session: a.id, cover: cover('npm test'), always: true });
  await call('grant/add', { repo: shop.path, deny: true, cover: cover('git push'), always: true });
  const store = join(home, 'store');
  renameSync(shop.path, store);
  await expect(a.call('work/diff')).rejects.toThrow('`reeve set a --cwd DIR`');
  await expect(a.call('session/set-directory', { cwd: shop.path })).rejects.toThrow('is not a directory');

  await a.call('session/set-directory', { cwd: store });
  expect(a.session()).toMatchObject({ cwd: store, repo: store, work: { root: store, files: ['mine.txt'] } });
  const { grants } = await call('overview/read', {});
  expect(grants.filter(({ session, ended }) => session === a.id && !ended)).toMatchObject([
    { dir: store, deny: false, cover: cover('npm test') },
    { dir: store, deny: true, cover: cover('git push') },
  ]);
});

test('in an unrelated folder, a session has its denials, and neither its old work nor what it was allowed', async () => {
  const { shop, add, call, home } = await startShop();
  const a = await add('a', { worktree: false });
  shop.write('mine.txt', 'mine\n');
  await a.call('work/diff');
  for (const deny of [false, true])
    await call('grant/add', {
      session: a.id,
      deny,
      cover: { type: 'prefix', command: 'make' },
      always: true,
    });
  const other = join(home, 'other');
  mkdirSync(other);
  await a.call('session/set-directory', { cwd: other });
  expect([a.session().repo, a.session().work]).toEqual([other, undefined]);
  const { grants } = await call('overview/read', {});
  expect(grants.filter(({ dir }) => dir === other)).toMatchObject([{ deny: true, ended: null }]);
});

test('a worktree follows its repository to a new name, and is itself found again after a move', async () => {
  const { shop, add, home } = await startShop();
  const a = await add('a');
  a.write('new.txt', 'new\n');
  await expect(a.call('session/set-directory', { cwd: shop.path })).rejects.toThrow(
    'would leave that behind',
  );
  const [store, clone, moved] = ['store', 'clone', 'moved'].map((name) => join(home, name));
  shop.git('clone', '.', clone);
  renameSync(shop.path, store);
  for (const method of ['work/diff', 'work/landing', 'work/commit', 'work/merge'])
    await expect(a.call(method)).rejects.toThrow(
      /^Its repository .*my shop is gone.*`reeve set a --cwd DIR`/,
    );
  await expect(a.call('session/set-directory', { cwd: clone })).rejects.toThrow('is not the repository');

  await a.call('session/set-directory', { cwd: store });
  expect(a.session()).toMatchObject({ cwd: a.path, repo: store, worktree: { source: store } });
  renameSync(a.path, moved);
  await a.call('session/set-directory', { cwd: moved });
  expect(a.session()).toMatchObject({ cwd: moved, repo: store, worktree: { path: moved } });
  await a.call('work/merge');
  expect(readFileSync(join(store, 'new.txt'), 'utf8')).toBe('new\n');
});
