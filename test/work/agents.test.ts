import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';

test('of three agents on one repository, one is merged, one conflicts and resolves it, and one is kept from removal', async () => {
  const place = (name, file) => join(world.env.REEVE_HOME, 'worktrees', 'project', name, file);
  const world = await createWorld({
    'Say hello': [() => [{ edit: place('first', 'greeting.txt'), before: 'hi', after: 'hello' }]],
    'Say howdy': [[{ run: 'echo howdy > greeting.txt' }]],
    'I will commit it.': [[{ run: 'grep -c "^<<<<<<<" greeting.txt && echo "hello, howdy" > greeting.txt' }]],
    'Take notes': [() => [{ create: place('third', 'notes.md'), content: 'Notes\n' }]],
  });
  writeFileSync(join(world.root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
  writeFileSync(join(world.project, 'greeting.txt'), 'hi\n');
  await world.git('init', '--initial-branch', 'main');
  await world.git('add', '.');
  await world.git('commit', '--message', 'Start');
  world.configure('[worktrees]\nsetup = "echo preparing"\n');

  const { stderr } = await world.reeve([
    'new',
    'Say hello',
    '--name',
    'first',
    '--agent',
    'opencode',
    '--worktree',
  ]);
  expect(stderr).toContain('$ echo preparing\npreparing');
  await world.start('second', 'Say howdy', '--agent', 'codex', '--worktree');
  await world.start('third', 'Take notes', '--agent', 'claude', '--worktree');
  for (const name of ['first', 'second', 'third']) await world.run('wait', name);
  await expect
    .poll(async () => (await world.run('ls')).map(({ changes }) => changes))
    .toEqual([
      { added: 1, removed: 1, files: ['greeting.txt'] },
      { added: 1, removed: 1, files: ['greeting.txt'] },
      { added: 1, removed: 0, files: ['notes.md'] },
    ]);
  expect([(await world.reeve(['diff', 'first'])).stdout, world.file('greeting.txt')]).toEqual([
    expect.stringContaining('-hi\n+hello'),
    'hi\n',
  ]);

  expect(await world.run('merge', 'first', '--dry-run')).toMatchObject({ outcome: 'merged' });
  await world.run('merge', 'first');
  expect(await world.run('merge', 'first', '--dry-run')).toMatchObject({ outcome: 'nothing-to-merge' });
  expect((await world.record('first')).session.activity).toMatch(/^Done, merged into main as /);
  expect([
    (await world.git('log', '-1', '--format=%s')).stdout,
    (await world.run('rm', 'first')).worktree.keptBecause,
  ]).toEqual(['Say hello', null]);
  expect(existsSync(place('first', ''))).toBe(false);

  expect(await world.reeve(['merge', 'second'])).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('conflicts with main in greeting.txt'),
  });
  expect([world.file('greeting.txt'), readFileSync(place('second', 'greeting.txt'), 'utf8')]).toEqual([
    'hello\n',
    'howdy\n',
  ]);
  await world.reeve(['merge', 'second', '--hand-back']);
  await world.run('wait', 'second');
  await world.run('merge', 'second');
  expect([world.file('greeting.txt'), (await world.git('status', '--porcelain')).stdout]).toEqual([
    'hello, howdy\n',
    '',
  ]);

  expect((await world.reeve(['rm', 'third'])).stdout).toContain(
    'are kept: it has uncommitted changes to 1 file',
  );
  expect(readFileSync(place('third', 'notes.md'), 'utf8')).toBe('Notes\n');
});
