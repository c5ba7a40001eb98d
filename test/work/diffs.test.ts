import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Overlaps } from '../../src/model/overlaps.ts';
import { startShop } from './rig.ts';

const ENDED = { type: 'turn-ended', outcome: { status: 'completed' } };
const item = (fields) => ({
  type: 'item',
  item: { id: `i${Math.random()}`, subagent: null, status: 'done', text: '', ...fields },
});
const edit = (path) =>
  item({ kind: 'edit', files: [{ path, movedTo: null, change: 'add', diff: '', added: 0, removed: 0 }] });

test('renames, binary files, links, modes and odd names each get their own lines, and nothing is staged', async () => {
  const { shop, add } = await startShop();
  for (const name of ['link', 'run.sh', 'gone']) shop.commit(name, `${name}\n`);
  const own = await add('a');
  const odd = '-a "b"\n\x1b[2J*é.txt';
  own.write(odd, 'diff --git a/x b/x\n');
  own.write('image.png', Buffer.from([0, 1, 2]));
  own.write('moved.txt', 'one\ntwo\nthree\n');
  own.write('z-long', 'line\n'.repeat(50_000));
  for (const name of ['a.txt', 'link', 'gone']) rmSync(join(own.path, name));
  symlinkSync('run.sh', join(own.path, 'link'));
  chmodSync(join(own.path, 'run.sh'), 0o755);

  expect((await own.call('work/diff')).files).toMatchObject([
    { path: odd, change: 'add', diff: '@@ -0,0 +1 @@\n+diff --git a/x b/x\n', added: 1 },
    { path: 'gone', change: 'delete', diff: '@@ -1 +0,0 @@\n-gone\n' },
    { path: 'image.png', note: 'binary, or very large', diff: '' },
    { path: 'link', diff: expect.stringMatching(/-link.*\+run.sh/s) },
    { path: 'a.txt', movedTo: 'moved.txt', diff: '' },
    { path: 'run.sh', note: 'mode 100644 → 100755' },
    { path: 'z-long', added: 50_000, diff: expect.stringMatching(/^@@ -0,0 \+1,50000 @@/) },
  ]);
  expect(own.git('diff', '--cached', '--name-only')).toBe('');
});

test('sessions have their lines counted, and those that changed one file are told apart from the rest', async () => {
  const { add, puppet } = await startShop();
  const sessions = [];
  for (const [name, file] of [
    ['a', 'a.txt'],
    ['b', 'a.txt'],
    ['c', 'c.txt'],
  ]) {
    const own = await add(name);
    own.write(file, 'one\nmore\n');
    await puppet.emitOnLatest({ type: 'turn-started' }, edit(file), ENDED);
    await expect.poll(() => own.session().work?.files).toEqual([file]);
    sessions.push(own.session());
  }
  const [a, b] = sessions;
  expect(a.work).toMatchObject({ added: 1, removed: 2 });
  const overlaps = new Overlaps(sessions);
  expect(sessions.map((session) => overlaps.of(session))).toEqual([
    [{ session: b.id, files: ['a.txt'] }],
    [{ session: a.id, files: ['a.txt'] }],
    [],
  ]);
  expect(sessions.map((session) => overlaps.has(session))).toEqual([true, true, false]);
});

test('in a shared directory, a session shows and commits only the files that it edited', async () => {
  const { shop, add, puppet } = await startShop({ commits: false });
  const other = await add('other', { worktree: false });
  const own = await add('own', { worktree: false });
  await expect.poll(() => other.session().work && own.session().work).toBeDefined();
  shop.write('own.txt', 'x\n');
  shop.git('add', 'a.txt');
  await puppet.emitOnLatest(edit(join(shop.path, 'own.txt')));
  expect(await own.call('work/diff')).toMatchObject({ isShared: true, files: [{ path: 'own.txt' }] });
  await expect(own.call('work/merge')).rejects.toThrow('has no worktree');
  await own.call('work/commit');
  expect([shop.git('ls-tree', '--name-only', 'HEAD'), shop.git('status', '--porcelain')]).toEqual([
    'own.txt',
    'A  a.txt',
  ]);
});

test('a pull request that a session made is shown on it, and one that it looked at is not', async () => {
  const { add, puppet } = await startShop();
  const own = await add('a');
  const link = (number) => `https://github.com/acme/shop/pull/${number}`;
  const command = (text, output) => item({ kind: 'command', text, output, exitCode: 0, durationMs: 1 });
  await puppet.emitOnLatest(
    command('gh pr view 1', link(1)),
    command('git push', 'Create one: https://github.com/acme/shop/pull/new/fix'),
    command('gh pr create --fill', `${link(2)}\n`),
    item({
      kind: 'text',
      text: `I opened [it](${link(2)}), and https://gitlab.example/a/b/-/merge_requests/3.`,
    }),
  );
  expect(own.session().pullRequests).toEqual([link(2), 'https://gitlab.example/a/b/-/merge_requests/3']);
});
