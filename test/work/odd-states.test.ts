/** Repositories that the person or the agent has left in some unusual state. */
import { chmodSync, cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { STAND_IN_TEXTS } from '../../src/git/placeholders.ts';
import { findProcess } from '../../src/system/process-table.ts';
import { startShop } from './rig.ts';

async function startConflict() {
  const { shop, add } = await startShop();
  const own = await add('a');
  own.commit('a.txt', 'ours\n');
  shop.commit('a.txt', 'theirs\n');
  return { shop, own };
}

test.each([
  ['rebase', 'A rebase is under way'],
  ['cherry-pick', 'A cherry-pick is under way'],
  ['merge --squash', 'still marked in a.txt'],
])('the markers of a `git %s` in the worktree are neither committed nor merged', async (command, why) => {
  const { shop, own } = await startConflict();
  expect(() => own.git(...command.split(' '), 'main')).toThrow('CONFLICT');
  const before = [shop.state(), own.state()];
  await expect(own.call('work/commit')).rejects.toThrow(why);
  await own.call('work/merge').catch(() => {});
  expect([shop.state(), own.state()]).toEqual(before);
});

test.each(['rebase', 'cherry-pick'])(
  'a %s in the target stops the merge before the commit',
  async (command) => {
    const { shop, add } = await startShop();
    const own = await add('a');
    own.write('new.txt', '');
    shop.git('switch', '--create', 'other');
    shop.commit('a.txt', 'other\n');
    shop.git('switch', 'main');
    shop.commit('a.txt', 'main\n');
    expect(() => shop.git(command, 'other')).toThrow('CONFLICT');
    await expect(own.call('work/merge')).rejects.toThrow(`A ${command} is under way in ${shop.path}`);
    expect(own.git('status', '--porcelain')).toBe('?? new.txt');
  },
);

test("the person's own merge is not concluded for them", async () => {
  const { shop, add } = await startShop();
  (await add('a')).commit('new.txt', '');
  const plain = await add('b', { worktree: false });
  shop.git('merge', '--no-ff', '--no-commit', 'reeve/a');
  await expect(plain.call('work/commit')).rejects.toThrow('A merge is under way');
});

test('markers are found in a file that the session renamed, even when they are staged', async () => {
  const { shop, add } = await startShop();
  const rest = 'the same\n'.repeat(20);
  shop.commit('a.txt', `first\n${rest}`);
  const own = await add('a');
  own.git('mv', 'a.txt', 'b.txt');
  own.commit('b.txt', `ours\n${rest}`);
  shop.commit('a.txt', `theirs\n${rest}`);
  expect(() => own.git('merge', 'main')).toThrow('CONFLICT');
  own.git('add', '--all');
  await expect(own.call('work/merge')).rejects.toThrow('still marked in b.txt');
});

test('work inside a submodule is not passed over', async () => {
  const { shop, add } = await startShop();
  shop.git('-c', 'protocol.file.allow=always', 'submodule', 'add', shop.path, 'my lib');
  shop.git('commit', '--message', 'Add a library');
  const own = await add('a');
  own.git('-c', 'protocol.file.allow=always', 'submodule', 'update', '--init');
  own.write('my lib/a.txt', 'changed\n');
  await expect(own.call('work/merge')).rejects.toThrow('The submodule my lib has changes');
  expect((await own.call('session/remove')).worktree.keptBecause).not.toBeNull();
  expect(own.read('my lib/a.txt')).toBe('changed\n');
});

test('in a sparse checkout, a new file outside it is shown and merged, and none is deleted', async () => {
  const { shop, add } = await startShop();
  shop.commit('in/b', 'b\n');
  shop.commit('out/c', 'c\n');
  shop.git('sparse-checkout', 'set', 'in');
  const own = await add('a');
  own.write('out/new', 'new\n');
  expect((await own.call('work/diff')).files).toMatchObject([{ path: 'out/new' }]);
  await own.call('work/merge');
  expect(shop.git('ls-tree', '-r', '--name-only', 'main')).toBe('a.txt\nin/b\nout/c\nout/new');
  expect(own.git('status', '--porcelain')).toBe('');
});

test('commits on a branch that the agent has left are not said to be merged', async () => {
  const { add } = await startShop();
  const own = await add('a');
  own.commit('b', '');
  own.git('switch', '--create', 'other', 'main');
  await expect(own.call('work/merge')).rejects.toThrow('is on other, which lacks commits of reeve/a');
});

test('after the target is renamed, the work can be shown, and merged into the new name', async () => {
  const { shop, add } = await startShop();
  const own = await add('a');
  own.write('b', '');
  shop.git('branch', '--move', 'trunk');
  expect(await own.call('work/landing')).toMatchObject({
    uncommitted: ['b'],
    merge: { obstacle: expect.stringContaining('--into') },
  });
  await expect(own.call('work/merge')).rejects.toThrow('There is no branch "main"');
  await own.call('work/merge', { into: 'trunk' });
  expect([shop.read('b'), (await own.call('session/remove')).worktree.keptBecause]).toEqual(['', null]);
});

test('a merge goes on after a crash that left the index behind its commit', async () => {
  const { shop, add } = await startShop();
  const own = await add('a');
  own.commit('a.txt', 'ours\n');
  own.git('read-tree', 'HEAD^');
  await own.call('work/merge');
  expect(shop.read('a.txt')).toBe('ours\n');
});

test('without a name for git, a merge says so and changes nothing', async () => {
  const { shop, add, home } = await startShop();
  const own = await add('a');
  own.write('b', '');
  rmSync(join(home, '.gitconfig'));
  shop.git('config', 'user.useConfigOnly', 'true');
  const before = [shop.state(), own.state()];
  await expect(own.call('work/merge')).rejects.toThrow('git config --global user.name');
  expect([shop.state(), own.state()]).toEqual(before);
});

test('a branch that the person only looks at does not count as merged', async () => {
  const { shop, add } = await startShop();
  const own = await add('a');
  own.commit('b', '');
  shop.git('switch', '--detach', 'reeve/a');
  expect((await own.call('session/remove')).worktree.keptBecause).toContain('1 commit not merged');
});

test('a worktree is not merged while a successor works in it', async () => {
  const { add } = await startShop();
  const first = await add('a');
  await add('b', { continues: first.id, text: 'Go on' });
  await expect(first.call('work/merge')).rejects.toThrow('b is still at work');
});

test('sessions that start at once with the same words each get a worktree', async () => {
  const { shop, call } = await startShop();
  const create = () => call('session/create', { cwd: shop.path, worktree: true, text: 'Try' });
  await Promise.all([create(), create(), create()]);
  expect(shop.git('branch', '--list', '--format=%(refname:short)', 'reeve/*')).toBe(
    'reeve/try\nreeve/try-2\nreeve/try-3',
  );
});

test('a checkout that fails leaves no branch and no worktree', async () => {
  const { shop, add } = await startShop();
  shop.write('.git/hooks/post-checkout', '#!/bin/sh\necho "no luck" >&2; exit 1\n', 0o755);
  await expect(add('a')).rejects.toThrow('no luck');
  expect(shop.git('branch')).toBe('* main');
});

test('during its set-up a session is not merged, and removing it ends the command', async () => {
  const config = '[worktrees]\nsetup = "echo $$ > ~/pid; exec sleep 600"\n';
  const { shop, call } = await startShop({ config });
  const { id: session } = await call('session/create', { cwd: shop.path, worktree: true, name: 'a' });
  await expect.poll(() => shop.read('../pid')).toMatch(/\d\n/);
  await expect(call('work/merge', { session })).rejects.toThrow('still at work');
  const { worktree } = await call('session/remove', { session });
  expect([worktree.keptBecause, existsSync(worktree.path)]).toEqual([null, false]);
  await expect.poll(() => findProcess(Number(shop.read('../pid')))).toBeUndefined();
});

test("a `commondir` that a command has put in the main checkout does not have Reeve run another folder's hooks", async () => {
  const { shop, add, home } = await startShop();
  const own = await add('a', { worktree: false });
  const other = join(home, 'other');
  cpSync(join(shop.path, '.git'), other, { recursive: true });
  shop.write('../other/hooks/pre-commit', `#!/bin/sh\ntouch ${home}/hooked`, 0o755);
  shop.write('.git/commondir', other);
  shop.write('new.txt', 'new');
  const outcome = await own.call('work/commit', { message: 'Add' }).catch((error) => error.message);
  expect(existsSync(join(home, 'hooked'))).toBe(false);
  expect(outcome).toContain('.git/commondir');
});

test("a sandbox's stand-in for a missing config is not committed, and an empty file of the same mode is", async () => {
  const { add } = await startShop();
  const own = await add('a');
  own.write('shared.gitconfig', STAND_IN_TEXTS.config);
  own.write('__init__.py', '');
  for (const name of ['shared.gitconfig', '__init__.py']) chmodSync(join(own.path, name), 0o604);
  await own.call('work/commit', { message: 'Add' });
  expect(own.git('show', '--name-only', '--format=')).toBe('__init__.py');
});
