import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { trashFor } from '../../src/git/forget-worktree.ts';
import { describeLeftover } from '../../src/model/work.ts';
import { startShop } from './rig.ts';

const DAY_MS = 86_400_000;
const LINES = 'one\ntwo\nthree\n';

async function keptBecause(own) {
  return (await own.call('session/remove')).worktree.keptBecause;
}

function squash(shop, branch = 'reeve/a') {
  shop.git('merge', '--squash', branch);
  shop.git('commit', '--message', 'Squashed');
}

async function withTwoCommits() {
  const started = await startShop();
  const own = await started.add('a');
  own.commit('a.txt', LINES.replace('one', 'first'));
  own.commit('b', 'new\n');
  started.shop.commit('other', 'meanwhile\n');
  return { ...started, own };
}

describe('work is judged by its content', () => {
  test.each([
    [
      'squashed, and its lines have changed since',
      (shop) => [squash(shop), shop.commit('a.txt', 'rewritten\n'), shop.commit('b', 'rewritten\n')],
    ],
    [
      'squashed onto other changes to the same file',
      (shop) => [shop.commit('a.txt', LINES.replace('three', 'third')), squash(shop)],
    ],
    [
      'picked commit by commit, with a change in between',
      (shop) => [
        shop.git('cherry-pick', 'reeve/a~1'),
        shop.commit('a.txt', 'rewritten\n'),
        shop.git('cherry-pick', 'reeve/a'),
      ],
    ],
    ['rebased onto a target that had moved', (shop) => shop.git('cherry-pick', 'main..reeve/a')],
    [
      "squashed into the target's upstream alone",
      (shop) => {
        squash(shop);
        shop.git('remote', 'add', 'origin', shop.path);
        shop.git('fetch', 'origin', 'main');
        shop.git('branch', '--set-upstream-to', 'origin/main');
        shop.git('reset', '--hard', 'HEAD~1');
      },
    ],
  ])('and goes if it was %s', async (_, merge) => {
    const { shop, own } = await withTwoCommits();
    merge(shop);
    expect([await keptBecause(own), existsSync(own.path), shop.git('branch')]).toEqual([
      null,
      false,
      '* main',
    ]);
  });

  test.each([
    ['only a part was picked', (shop) => shop.git('cherry-pick', 'reeve/a')],
    [
      'a commit after the squash takes some of it back',
      (shop, own) => [squash(shop), own.commit('a.txt', LINES)],
    ],
    [
      'a merge driver would drop its side',
      (shop) => {
        shop.git('config', 'merge.ours.driver', 'true');
        shop.commit('.gitattributes', 'a.txt merge=ours\n');
        shop.commit('a.txt', 'theirs\n');
        squash(shop);
      },
    ],
  ])('and stays if %s', async (_, merge) => {
    const { shop, own } = await withTwoCommits();
    merge(shop, own);
    expect(await keptBecause(own)).toContain('not merged into main');
  });
});

test('a worktree with a submodule goes only once nothing in that would be lost', async () => {
  const { shop, add, call, home } = await startShop();
  const allowed = ['-c', 'protocol.file.allow=always'];
  shop.git('clone', '.', join(home, 'library'));
  shop.git(...allowed, 'submodule', 'add', join(home, 'library'), 'vendor/lib');
  shop.git('commit', '--message', 'Add a library');
  const own = await add('a');
  own.git(...allowed, 'submodule', 'update', '--init');
  own.write('vendor/lib/draft', 'x');
  expect(await keptBecause(own)).toBe('its submodule vendor/lib has uncommitted changes');

  const inLibrary = (...args: string[]) => own.git('-C', 'vendor/lib', ...args);
  inLibrary('switch', '--create', 'fix');
  inLibrary('add', 'draft');
  inLibrary('commit', '--message', 'Fix');
  inLibrary('switch', '--detach', 'HEAD~1');
  expect(await call('worktree/prune', {})).toMatchObject([
    { keptBecause: 'its submodule vendor/lib has commits that are not pushed' },
  ]);

  await call('worktree/discard', { path: own.path });
  await call('worktree/restore', { name: 'a' });
  inLibrary('push', 'origin', 'fix');
  expect(await call('worktree/prune', {})).toMatchObject([{ keptBecause: null }]);
  expect([existsSync(own.path), shop.read('vendor/lib/a.txt')]).toEqual([false, LINES]);
});

describe('discarded work', () => {
  test('leaves no ref, outlasts the hardest gc, and comes back as it was', async () => {
    const { shop, own, call } = await withTwoCommits();
    own.write('b', 'staged\n');
    own.git('add', 'b');
    own.write('b', 'on disk\n');
    own.write('notes/untracked', 'draft\n');
    const before = [...own.state(), own.git('diff', '--cached')];

    const { worktree } = await own.call('session/remove', { discard: true });
    expect(worktree).toMatchObject({ keptBecause: null, discarded: { name: 'a' } });
    expect([existsSync(own.path), shop.git('for-each-ref', '--format=%(refname)')]).toEqual([
      false,
      'refs/heads/main',
    ]);
    shop.git('reflog', 'expire', '--expire=now', '--all');
    shop.git('gc', '--prune=now');

    await call('worktree/restore', { name: 'a' });
    expect([...own.state(), own.git('diff', '--cached')]).toEqual(before);
    expect([own.read('notes/untracked'), shop.git('fsck', '--no-dangling')]).toEqual(['draft\n', '']);
    expect(await call('worktree/list', {})).toMatchObject({
      worktrees: [{ path: own.path, keptBecause: 'it has uncommitted changes to 2 files' }],
      discarded: [],
    });
  });

  test('goes although its teardown fails, and the person is told', async () => {
    const { add } = await startShop({
      config: '[worktrees]\nsandbox = false\nteardown = "echo No docker; exit 4"\n',
    });
    const own = await add('a');
    own.write('b', 'draft\n');
    const { worktree } = await own.call('session/remove', { discard: true });
    expect(describeLeftover(worktree)).toMatch(
      /is discarded.*teardown command failed with exit code 4 \(No docker\)/,
    );
  });

  test('keeps its place from a new session of the same name, and is swept after 14 days', async () => {
    const { own, add, call, puppet } = await withTwoCommits();
    await own.call('session/remove', { discard: true });
    const next = await add('a');
    expect(next.session().worktree.branch).toBe('reeve/a-2');
    await next.call('session/remove');

    await puppet.clock.advance(13 * DAY_MS);
    await call('worktree/prune', {});
    expect((await call('worktree/list', {})).discarded).toHaveLength(1);
    await puppet.clock.advance(DAY_MS);
    await call('worktree/prune', {});
    expect(readdirSync(join(dirname(own.path), '.discarded'))).toEqual([]);
    await expect(call('worktree/restore', { name: 'a' })).rejects.toThrow('No discarded work is named "a"');
  });
});

test("prune removes what has been merged since, and neither other work nor a session's worktree", async () => {
  const { shop, own, add, call } = await withTwoCommits();
  const [unmerged, inUse] = [await add('b'), await add('c')];
  unmerged.commit('c', 'work\n');
  await own.call('session/remove');
  await unmerged.call('session/remove');
  squash(shop);
  expect(await call('worktree/prune', {})).toMatchObject([
    { branch: 'reeve/a', keptBecause: null },
    { branch: 'reeve/b', keptBecause: 'its branch reeve/b has 1 commit not merged into main' },
  ]);
  expect([own, unmerged, inUse].map(({ path }) => existsSync(path))).toEqual([false, true, true]);
  await expect(call('worktree/discard', { path: inUse.path })).rejects.toThrow(
    'not a worktree without a session',
  );
});

test('a removal that was cut off after the folder had moved is finished', async () => {
  const { shop, own, add, puppet } = await withTwoCommits();
  const change = {
    kind: 'delete-worktree',
    path: own.path,
    branch: 'reeve/a',
    tip: own.git('rev-parse', 'HEAD'),
  };
  const entry = { id: 'cut', repository: shop.path, root: shop.path, change };
  mkdirSync(puppet.paths.journal, { recursive: true });
  writeFileSync(join(puppet.paths.journal, 'cut.json'), JSON.stringify(entry));
  renameSync(own.path, trashFor(own.path));

  await keptBecause(await add('b'));
  expect(shop.git('branch')).toBe('* main');
  await expect.poll(() => readdirSync(dirname(own.path))).toEqual([]);
});
