/** The real supervisor ends in the midst of a change to a repository, with its gits or without them. */
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';

const HOLD =
  'if [ -e "$HOME/hold" ]; then touch "$HOME/held"; while [ -e "$HOME/hold" ]; do sleep 0.05; done; fi';

/** While it is held, git waits before it writes `slow.txt`, and after a commit. */
async function slowWorld() {
  const world = await createWorld();
  const write = (path: string, content = '') => writeFileSync(path, content, { mode: 0o755 });
  const git = async (...args: string[]) => (await world.git(...args)).stdout;
  write(join(world.root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
  for (const name of ['a.txt', 'mine.txt', 'slow.txt']) write(join(world.project, name), 'old\n');
  await git('init', '--initial-branch', 'main');
  await git('add', '.');
  await git('commit', '--message', 'Start');
  await git('config', 'filter.slow.smudge', `${HOLD}; cat`);
  write(join(world.project, '.git/info/attributes'), 'slow.txt filter=slow\n');
  write(join(world.project, '.git/hooks/post-commit'), `#!/bin/sh\n${HOLD}\n`);
  const gits = () =>
    world.processes().filter(({ command }) => /reeve\.change=|^\S*git |\/hold/.test(command));
  return {
    world,
    git,
    write,
    async holdDuring(...args: string[]) {
      rmSync(join(world.root, 'held'), { force: true });
      write(join(world.root, 'hold'));
      const ended = world.reeve(args);
      await expect.poll(() => existsSync(join(world.root, 'held'))).toBe(true);
      // The command would otherwise ask the next supervisor again.
      ended.kill('SIGKILL');
      await ended;
    },
    release: () => rmSync(join(world.root, 'hold')),
    /** As at a power cut, none of them gets to act on another's end. */
    async killAll() {
      await world.killSupervisor();
      const held = gits().filter(({ command }) => !command.startsWith('sleep'));
      for (const signal of ['SIGSTOP', 'SIGKILL']) for (const { pid } of held) process.kill(pid, signal);
      await expect.poll(gits).toEqual([]);
      rmSync(join(world.root, 'hold'));
    },
    async untilRecovered() {
      await world.run('ls');
      await expect.poll(() => readdirSync(join(world.env.REEVE_HOME, 'state/journal'))).toEqual([]);
    },
  };
}

test('a commit and a merge are finished or undone, however the supervisor ends', async () => {
  const { world, git, write, holdDuring, release, killAll, untilRecovered } = await slowWorld();
  await world.start('a', 'Hello', '--agent', 'codex', '--worktree');
  await world.run('wait', 'a');
  const { cwd } = (await world.record('a')).session;
  const files = ['a.txt', 'added.txt', 'slow.txt'];
  const work = (content: string) => {
    for (const name of files) write(join(cwd, name), content);
  };
  const checkout = async () => [await git('status', '--porcelain'), ...files.map(world.file)];
  write(join(world.project, 'mine.txt'), 'mine\n');

  work('one\n');
  await holdDuring('commit', 'a');
  await killAll();
  expect(await git('-C', cwd, 'status', '--porcelain')).toBe('');
  await untilRecovered();

  await holdDuring('merge', 'a');
  await killAll();
  expect(world.file('added.txt')).toBe('one\n');
  await untilRecovered();
  expect(await checkout()).toEqual([' M mine.txt', 'old\n', null, 'old\n']);

  // With no supervisor at all, git still gets to its end and frees the index.
  await holdDuring('merge', 'a');
  await world.killSupervisor();
  release();
  await expect.poll(() => world.file('.git/index.lock')).toBeNull();
  expect(await checkout()).toEqual([' M mine.txt', 'one\n', 'one\n', 'one\n']);

  work('two\n');
  await world.run('commit', 'a');
  await holdDuring('merge', 'a');
  const stopping = world.run('daemon', 'stop');
  await expect
    .poll(() => readFileSync(join(world.env.REEVE_HOME, 'state/logs/supervisor.log'), 'utf8'), {
      timeout: 30_000,
    })
    .toContain('supervisor stopped');
  release();
  await stopping;
  expect([...(await checkout()), world.processes()]).toEqual([' M mine.txt', 'two\n', 'two\n', 'two\n', []]);
});

test('a worktree that was being made is tidied away with its branch', async () => {
  const { world, git, holdDuring, killAll, untilRecovered } = await slowWorld();
  await holdDuring('new', 'Hello', '--name', 'a', '--agent', 'codex', '--worktree');
  await killAll();
  await untilRecovered();
  expect([
    await git('branch'),
    (await git('worktree', 'list')).split('\n').length,
    readdirSync(join(world.env.REEVE_HOME, 'worktrees/project')),
  ]).toEqual(['* main', 1, []]);
});
