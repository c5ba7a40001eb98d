import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { SYSTEM_PATH } from '../rig/places.ts';
import { testWithSandbox } from '../rig/sandbox.ts';
import { createWorld } from '../rig/world.ts';

const place = String(process.env.REEVE_INSTALLS);
const scenes = { work: [[{ create: 'made.txt', content: 'made' }]] };

test.each(['packed', 'git'])('the %s install runs a session', async (prefix) => {
  const world = await createWorld(scenes);
  const reeve = join(place, prefix, 'bin', 'reeve');
  const inProject = execa({ cwd: world.project, env: world.env, extendEnv: false });
  await inProject`${reeve} new work --name a`;
  await inProject`${reeve} wait a`;
  expect(world.file('made.txt')).toBe('made\n');
  expect(world.processes()).toContainEqual(
    expect.objectContaining({ command: expect.stringContaining(join(place, prefix)) }),
  );
});

test('the package carries the licences of what is bundled, and of nothing else', () => {
  const file = join(place, 'packed', 'lib', 'node_modules', 'reeve', 'dist', 'THIRD-PARTY-NOTICES.txt');
  const notices = readFileSync(file, 'utf8')
    .split(/^-{80}\n/m)
    .slice(1);
  const names = notices.map((notice) => notice.split(' ')[0]);
  expect(names).toEqual(expect.arrayContaining(['ink', 'react', 'yoga-layout', 'zod', 'ws']));
  expect(names).not.toContain('vitest');
  expect(notices.filter((notice) => !/copyright/i.test(notice))).toEqual([]);
});

testWithSandbox('the packed install confines a command', async () => {
  const world = await createWorld({ work: [[{ run: 'touch inside ../outside' }]] });
  const reeve = join(place, 'packed', 'bin', 'reeve');
  const inProject = execa({ cwd: world.project, env: world.env, extendEnv: false });
  await inProject`${reeve} new work --name a --agent opencode --sandbox`;
  await inProject`${reeve} wait a`;
  expect(['inside', '../outside'].map(world.file)).toEqual(['', null]);
});

test('the packed install gives a session the tools to delegate', async () => {
  const world = await createWorld({ look: [[{ server: 'reeve', mcp: 'list_children', input: {} }]] });
  const reeve = join(place, 'packed', 'bin', 'reeve');
  const inProject = execa({ cwd: world.project, env: world.env, extendEnv: false });
  await world.git('init');
  await world.git('commit', '--allow-empty', '-m', 'Begin');
  await inProject`${reeve} new look --name a --worktree --delegate 1`;
  await inProject`${reeve} wait a`;
  expect(world.calls.at(-1)?.toolResults.join()).toContain('You have no children.');
});

test('in a fresh clone with no agent on the PATH, npm start passes its arguments on and uses the pinned ones', async () => {
  const world = await createWorld(scenes);
  const inProject = execa({ cwd: world.project, env: { ...world.env, PATH: SYSTEM_PATH }, extendEnv: false });
  await inProject`npm start --prefix ${join(place, 'clone')} -- new work --name a`;
  await world.run('wait', 'a');
  expect(world.file('made.txt')).toBe('made\n');
});
