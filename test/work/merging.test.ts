import { expect, test } from 'vitest';
import { startShop } from './rig.ts';

test('uncommitted work is committed, and merged with what the target has gained', async () => {
  const { shop, add } = await startShop();
  const own = await add('a');
  own.write('new.txt', 'new\n');
  shop.commit('a.txt', 'theirs\n');
  shop.write('mine.txt', 'not committed\n');
  expect(await own.call('work/merge', { message: '-m Add it' })).toMatchObject({
    outcome: 'merged',
    target: 'main',
  });
  expect(['a.txt', 'new.txt', 'mine.txt'].map(shop.read)).toEqual(['theirs\n', 'new\n', 'not committed\n']);
  expect([shop.git('log', '-1', '--format=%s', 'HEAD^2'), own.git('status', '--porcelain')]).toEqual([
    '-m Add it',
    '',
  ]);
  expect([(await own.call('work/diff')).files, (await own.call('work/merge')).outcome]).toEqual([
    [],
    'nothing-to-merge',
  ]);
});

test('a conflict leaves both trees as they were, and markers are never committed', async () => {
  const { shop, add, puppet } = await startShop();
  const own = await add('a');
  own.write('a.txt', 'ours\n');
  shop.commit('a.txt', 'theirs\n');
  const before = [shop.state(), own.state()];
  expect(await own.call('work/merge')).toMatchObject({ outcome: 'conflict', conflicts: ['a.txt'] });
  expect([shop.state(), own.state()]).toEqual(before);

  await own.call('work/hand-back');
  expect([puppet.received.at(-1)[1], own.read('a.txt')]).toEqual([
    expect.stringContaining('- a.txt'),
    expect.stringContaining('<<<<<<<'),
  ]);
  await expect(own.call('work/merge')).rejects.toThrow('still at work');
  await puppet.emitOnLatest({ type: 'turn-ended', outcome: { status: 'completed' } });
  await expect(own.call('work/merge')).rejects.toThrow('still marked in a.txt');
  await expect(own.call('work/commit')).rejects.toThrow('still marked in a.txt');
  expect(shop.state()).toEqual(before[0]);
});

test.each([
  ['changed', 'a.txt'],
  ['untracked', 'new.txt'],
])(
  "a file of the person's that is %s in the target stops the merge before anything is done",
  async (_, name) => {
    const { shop, add } = await startShop();
    const own = await add('a');
    own.write(name, 'ours\n');
    shop.write(name, 'precious\n');
    const before = own.state();
    await expect(own.call('work/merge')).rejects.toThrow(`uncommitted changes to ${name}`);
    expect([shop.read(name), own.state()]).toEqual(['precious\n', before]);
  },
);

test('a file that the target ignores is not overwritten', async () => {
  const { shop, add } = await startShop();
  shop.commit('.gitignore', '.env\n');
  shop.write('.env', 'precious\n');
  const own = await add('a');
  own.write('.gitignore', '');
  own.write('.env', 'ours\n');
  await expect(own.call('work/merge')).rejects.toThrow('.env');
  expect(shop.read('.env')).toBe('precious\n');
});

test('a target that is checked out nowhere moves, and no working tree does', async () => {
  const { shop, add } = await startShop();
  const own = await add('a');
  own.write('new.txt', '');
  shop.commit('b.txt', '');
  shop.git('switch', '--create', 'other');
  await own.call('work/merge');
  expect([shop.git('ls-tree', '--name-only', 'main'), shop.read('new.txt')]).toEqual([
    'a.txt\nb.txt\nnew.txt',
    null,
  ]);
});

test('a worktree from a detached head is merged into the branch that is named', async () => {
  const { shop, add } = await startShop();
  shop.git('switch', '--detach');
  const own = await add('a');
  own.commit('new.txt', 'x\n');
  expect((await own.call('work/diff')).files).toMatchObject([{ path: 'new.txt' }]);
  await expect(own.call('work/merge')).rejects.toThrow('detached head');
  await expect(own.call('work/merge', { into: '--all' })).rejects.toThrow('There is no branch "--all"');
  await own.call('work/merge', { into: 'main' });
  expect([shop.git('show', 'main:new.txt'), (await own.call('session/remove')).worktree.keptBecause]).toEqual(
    ['x', null],
  );
});

test('work that changed after it was shown is not merged', async () => {
  const { add } = await startShop();
  const own = await add('a');
  own.write('a.txt', 'seen\n');
  const { tree, uncommitted } = await own.call('work/landing');
  own.write('a.txt', 'sneak\n');
  await expect(own.call('work/merge', { tree })).rejects.toThrow('has changed since it was shown');
  expect(uncommitted).toEqual(['a.txt']);
});

test('a hook that refuses the commit is quoted, and nothing is staged', async () => {
  const { shop, add } = await startShop();
  shop.write('.git/hooks/pre-commit', '#!/bin/sh\necho "lint failed"; exit 1\n', 0o755);
  const own = await add('a');
  own.write('new.txt', '');
  await expect(own.call('work/merge')).rejects.toThrow('git commit failed: lint failed');
  expect(own.git('status', '--porcelain')).toBe('?? new.txt');
});

test('two merges at once both land', async () => {
  const { shop, add } = await startShop();
  const sessions = [await add('a'), await add('b')];
  for (const own of sessions) own.write(own.id, '');
  await Promise.all(sessions.map((own) => own.call('work/merge')));
  expect(sessions.map((own) => shop.read(own.id))).toEqual(['', '']);
});
