import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startShop } from './rig.ts';

describe('making one', () => {
  test.each([
    ['fix the login', 'reeve/fix-the-login'],
    ['--force', 'reeve/force'],
    ['a..b.lock', 'reeve/a-b-lock'],
    ['???', 'reeve/session'],
    ['taken', 'reeve/taken-2'],
  ])('a session named %j gets the branch %s', async (name, branch) => {
    const { shop, add } = await startShop();
    shop.git('branch', 'reeve/taken');
    const own = await add(name);
    expect([own.git('branch', '--show-current'), own.read('a.txt'), own.session().state]).toEqual([
      branch,
      shop.read('a.txt'),
      'idle',
    ]);
  });

  test('a session below the root works at the same place in its worktree', async () => {
    const { shop, add } = await startShop();
    shop.commit('web/b.txt', 'b\n');
    expect((await add('web', { cwd: join(shop.path, 'web') })).read('b.txt')).toBe('b\n');
  });

  test('without a repository or a commit it is refused, and no session is left', async () => {
    const { add, home, puppet } = await startShop({ commits: false });
    await expect(add('a')).rejects.toThrow('has no commit to branch from');
    await expect(add('a', { cwd: home })).rejects.toThrow('is not in a git repository');
    expect(puppet.overview().records).toHaveLength(1);
  });

  test("files are copied and the repository's own set-up runs, before the agent starts", async () => {
    const config = `[worktrees]\ncopy = [".env", "absent"]\nsetup = "false"\n[worktrees.in."~/my shop"]\nsetup = "cat .env | tee built"\n`;
    const { shop, add, puppet } = await startShop({ config });
    shop.write('.env', 'KEY=1\n');
    const own = await add('a');
    const { items } = await own.call('transcript/page', { subagent: null });
    expect([own.read('built'), puppet.opens.at(-1).cwd]).toEqual(['KEY=1\n', own.path]);
    expect(items).toMatchObject([{ kind: 'command', status: 'done', output: 'KEY=1\n' }]);
  });

  test('a failing set-up holds the message, and a resume tries again', async () => {
    const { add, puppet } = await startShop({ config: '[worktrees]\nsetup = "test -e fixed"\n' });
    const own = await add('a', { text: 'Go' });
    expect([own.session().failure, puppet.received]).toEqual([
      expect.stringContaining('failed with exit code 1'),
      [],
    ]);
    own.write('fixed', '');
    await own.call('session/resume');
    await expect.poll(() => puppet.received).toEqual([['send', 'Go']]);
  });

  test('a new message tries a failed set-up again too', async () => {
    const { add, puppet } = await startShop({ config: '[worktrees]\nsetup = "test -e fixed"\n' });
    const own = await add('a');
    expect(own.session().failure).toContain('failed with exit code 1');
    own.write('fixed', '');
    await own.call('message/send', { text: 'Go', mode: 'follow-up' });
    await expect.poll(() => puppet.received).toEqual([['send', 'Go']]);
  });
});

describe('removing a session', () => {
  test.each([
    ['a modified file', (own) => own.write('a.txt', 'changed\n'), 'uncommitted changes to 1 file'],
    [
      'only an untracked file',
      (own) => [own.git('config', 'status.showUntrackedFiles', 'no'), own.write('new', '')],
      'uncommitted changes',
    ],
    [
      'a detached commit',
      (own) => [own.git('switch', '--detach'), own.commit('b', '')],
      'its head has 1 commit not merged into main',
    ],
    [
      'a commit on a branch that it has left',
      (own) => [own.commit('b', ''), own.git('switch', '--detach', 'main')],
      'its branch reeve/a has 1 commit',
    ],
    [
      'a change that git is told to overlook',
      (own) => [own.git('update-index', '--assume-unchanged', 'a.txt'), own.write('a.txt', 'x')],
      'told not to look',
    ],
    [
      'an index that git cannot read',
      (_, shop) => shop.write('.git/worktrees/a/index', 'junk'),
      'git status failed',
    ],
    ['a lock', (own) => own.git('worktree', 'lock', '.'), 'it is locked'],
  ])('keeps a worktree with %s, and says why', async (_, spoil, why) => {
    const { shop, add } = await startShop();
    const own = await add('a');
    spoil(own, shop);
    expect((await own.call('session/remove')).worktree.keptBecause).toContain(why);
    expect([existsSync(own.path), shop.git('branch', '--list', 'reeve/a')]).toEqual([
      true,
      expect.stringContaining('reeve/a'),
    ]);
  });

  test('keeps earlier unmerged commits of a session that was resumed', async () => {
    const { add } = await startShop();
    const own = await add('a');
    own.commit('b', '');
    await own.call('session/stop');
    await own.call('session/resume');
    expect((await own.call('session/remove')).worktree.keptBecause).toContain('1 commit not merged');
  });

  test('keeps a worktree in which another session works, until that one goes too', async () => {
    const { shop, add } = await startShop();
    const first = await add('a');
    const second = await add('b', { continues: first.id });
    expect((await first.call('session/remove')).worktree.keptBecause).toBe('b works in it');
    expect((await second.call('session/remove')).worktree.keptBecause).toBeNull();
    expect([existsSync(first.path), shop.git('branch')]).toEqual([false, '* main']);
  });

  test('of a worktree that was deleted by hand, the commits can still be merged', async () => {
    const { shop, add } = await startShop();
    const own = await add('a');
    own.commit('b', 'kept\n');
    rmSync(own.path, { recursive: true });
    await expect(own.call('work/diff')).rejects.toThrow(
      'is gone. What it committed is on the branch reeve/a',
    );
    await own.call('work/merge');
    expect([shop.read('b'), (await own.call('session/remove')).worktree.keptBecause]).toEqual([
      'kept\n',
      null,
    ]);
    expect([shop.git('branch'), shop.git('worktree', 'list').split('\n').length]).toEqual(['* main', 1]);
  });
});
