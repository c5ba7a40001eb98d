import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { Checkout } from '../../src/git/git.ts';
import { reviewDiff } from '../../src/git/review-diff.ts';
import { digestTree } from '../../src/git/tree-digest.ts';
import { startShop } from './rig.ts';

const MIB = 1024 * 1024;

function filesIn(folder: string) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name)));
  return paths.sort().map((path) => [path, statSync(path).isFile() && readFileSync(path, 'base64')]);
}

function linesOf({ files }) {
  return files.map(({ path, added, removed }) => `${path} +${added} -${removed}`);
}

test('a huge file is listed unread, no look writes into .git, and the merge then takes the real file', async () => {
  const { shop, add, home } = await startShop();
  const a = await add('a');
  shop.commit('other.txt', 'other\n');
  shop.git('config', 'core.splitIndex', 'true');
  a.write('a.txt', 'changed\n');
  a.write('dump.bin', '');
  // Git would need minutes for it. It takes no room.
  truncateSync(join(a.path, 'dump.bin'), 64 * 1024 * MIB);
  const before = filesIn(join(shop.path, '.git'));

  expect((await a.call('work/diff')).files).toMatchObject([
    { path: 'a.txt', added: 1 },
    { path: 'dump.bin', change: 'add', note: 'binary, or very large' },
  ]);
  const first = await a.call('work/landing');
  expect(first).toMatchObject({ uncommitted: ['a.txt', 'dump.bin'], merge: { obstacle: null } });
  const checkout = new Checkout(a.path, { PATH: process.env.PATH, HOME: home });
  await digestTree(checkout);
  expect(await reviewDiff(checkout, { type: 'uncommitted' })).toContain('dump.bin');
  expect(filesIn(join(shop.path, '.git'))).toEqual(before);

  truncateSync(join(a.path, 'dump.bin'), 9 * MIB);
  await expect(a.call('work/merge', { tree: first.tree })).rejects.toThrow('has changed since it was shown');
  await a.call('work/merge', { tree: (await a.call('work/landing')).tree });
  expect(shop.git('cat-file', '-s', 'main:dump.bin')).toBe(String(9 * MIB));
});

test('a repository whose git hangs holds up the counts of no other', async () => {
  const { shop, add, home } = await startShop();
  const other = join(home, 'other');
  shop.git('clone', '.', other);
  const [slow, quick] = [await add('slow'), await add('quick', { cwd: other })];
  const [gate, log] = [join(home, 'gate'), join(shop.path, 'entered')];
  writeFileSync(gate, '');
  onTestFinished(() => rmSync(gate, { force: true }));
  shop.git(
    'config',
    'filter.slow.clean',
    `echo $$ >> '${log}'; while [ -e '${gate}' ]; do sleep 0.1; done; cat`,
  );
  shop.write('.git/info/attributes', 'a.txt filter=slow\n');
  slow.write('a.txt', 'slow\n');
  const stuck = slow.call('work/diff');
  // The diff and the count.
  await expect.poll(() => shop.read('entered')?.trim().split('\n').length).toBeGreaterThanOrEqual(2);

  quick.write('new.txt', 'new\n');
  await quick.call('work/diff');
  await expect.poll(() => quick.session().work.added).toBe(1);
  rmSync(gate);
  await stuck;
});

test('a nested repository is refused with the reason, also once the agent has committed it', async () => {
  const { shop, add } = await startShop();
  const a = await add('a');
  const before = shop.state();
  const refused = () =>
    expect(a.call('work/merge')).rejects.toThrow(/^lib in .* is a git repository of its own/);
  a.write('lib/code.txt', 'code\n');
  a.git('-C', 'lib', 'init');
  await refused();
  a.git('-C', 'lib', 'add', '.');
  a.git('-C', 'lib', 'commit', '--message', 'Start');
  await refused();
  expect((await a.call('work/diff')).files).toMatchObject([
    { path: 'lib', note: 'a git repository of its own' },
  ]);
  a.git('add', '.');
  a.git('commit', '--message', 'Add a library');
  await refused();
  expect(shop.state()).toEqual(before);

  rmSync(join(a.path, 'lib/.git'), { recursive: true });
  a.git('rm', '--cached', 'lib');
  await a.call('work/merge');
  expect(shop.read('lib/code.txt')).toBe('code\n');
});

test('a file that cannot be read leaves the rest shown, and is named when the work is committed', async () => {
  const { add } = await startShop();
  const a = await add('a');
  a.write('new.txt', 'new\n');
  // Root can read a file of any mode, but no git can read this.
  rmSync(join(a.path, 'a.txt'));
  execaSync('mkfifo', [join(a.path, 'a.txt')]);
  expect((await a.call('work/diff')).files).toMatchObject([
    { path: 'a.txt', note: expect.stringContaining('cannot be read') },
    { path: 'new.txt', diff: expect.stringContaining('+new') },
  ]);
  await expect(a.call('work/commit')).rejects.toThrow(/^a\.txt in .* cannot be read/);
});

test('with git 2.34, the diff is shown, and a merge says to upgrade', async () => {
  const { shop, add, puppet, home } = await startShop();
  const a = await add('a');
  a.write('new.txt', 'new\n');
  const real = execaSync('sh', ['-c', 'command -v git']).stdout;
  const unknown = '*--write-tree*|*"worktree list"*-z*';
  const script = `#!/bin/sh\ncase "$*" in ${unknown}) echo 'usage: git' >&2; exit 129;; esac\nexec '${real}' "$@"\n`;
  shop.write('../old/git', script, 0o755);
  const environment = { PATH: `${join(home, 'old')}:${process.env.PATH}`, HOME: home };
  const call = (method: string) => puppet.handle(method, { session: a.id }, { environment });
  expect(linesOf(await call('work/diff'))).toEqual(['new.txt +1 -0']);
  await expect(call('work/merge')).rejects.toThrow(/git 2\.38 or later\. Upgrade/);
  expect(await call('work/commit')).toMatchObject({ files: ['new.txt'] });
});

test('a session in the checkout keeps its own lines, committed or not, and gains none that are merged there', async () => {
  const { shop, add } = await startShop();
  const here = await add('here', { worktree: false });
  await here.call('work/diff');
  const [b, c] = [await add('b'), await add('c')];
  shop.write('mine.txt', 'mine\n');
  b.write('b.txt', 'b\n');
  await b.call('work/merge');
  expect(linesOf(await here.call('work/diff'))).toEqual(['mine.txt +1 -0']);

  shop.commit('a.txt', 'ONE\ntwo\nthree\n');
  c.write('a.txt', 'one\ntwo\nthree\nfour\nfive\n');
  await c.call('work/merge');
  expect(linesOf(await here.call('work/diff'))).toEqual(['a.txt +1 -1', 'mine.txt +1 -0']);
  await expect.poll(() => here.session().work).toMatchObject({ files: ['a.txt', 'mine.txt'], added: 2 });

  const d = await add('d');
  d.write('a.txt', 'Uno\ntwo\nthree\nfour\nfive\n');
  await d.call('work/merge');
  expect(linesOf(await here.call('work/diff'))).toEqual(['mine.txt +1 -0']);
});
