import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ACP_CONFIG } from '../rig/acp.ts';
import { LOADED_MARK, write } from '../rig/lived-in/furniture.ts';
import { createLivedInWorld } from '../rig/lived-in/lived-in.ts';
import { createFakeWorld } from './fake-world.ts';

test('a declined repository starts no agent, and a trusted one serves its worktrees and a reviewer', async () => {
  const verdict = JSON.stringify({ verdicts: [{ holds: true, why: 'It is.' }] });
  const world = await createLivedInWorld({
    '1. It is fine': [[{ say: verdict }]],
    'GOAL: continue': [[{ say: 'GOAL: done' }]],
  });
  world.configure(ACP_CONFIG);
  const notices = async (name: string) =>
    (await world.items(name)).flatMap(({ kind, text }) => (kind === 'notice' ? [text] : []));

  await world.start('a', 'Hello', '--agent', 'acp');
  const question = await world.untilRequest('a');
  expect(question.permissions).toContain('opencode.json: Reeve cannot keep acp from loading this');
  await world.run('deny', question.id);
  await world.untilState('a', 'failed');
  expect((await world.record('a')).session.failure).toContain(
    'acp cannot be kept from loading opencode.json',
  );
  expect(world.processes().filter(({ command }) => /opencode\S* acp/.test(command))).toEqual([]);
  expect(world.file(LOADED_MARK)).toBeNull();

  await world.run('resume', 'a');
  await world.run('approve', (await world.untilRequest('a')).id);
  await world.run('wait', 'a');
  expect(world.file(LOADED_MARK)).toBe('');
  expect(await notices('a')).toContainEqual(expect.stringContaining('can stop it from asking'));
  await world.run('goal', 'set', 'a', 'Finish', '--statement', 'It is fine');
  await expect.poll(async () => (await world.record('a')).session.goal).toMatchObject({ state: 'verified' });
});

async function createRepository() {
  const world = await createFakeWorld();
  write(world.project, { '.gitignore': '.gemini/\n' });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    await execa('git', [...identity, ...args], { cwd: world.project, env: world.env, extendEnv: false });
  }
  return world;
}

test('once they are trusted, a worktree gets the settings that git ignores, and their later changes', async () => {
  const world = await createRepository();
  write(world.project, { '.gemini/settings.json': 'first', '.gemini/tmp/cache': 'large' });
  await world.play('one', '--worktree');
  const question = await world.untilRequest('a');
  const folder = join((await world.record('a')).session.cwd, '.gemini');
  expect(existsSync(folder)).toBe(false);

  await world.run('approve', question.id);
  await world.run('wait', 'a');
  expect(readdirSync(folder)).toEqual(['settings.json']);

  await world.run('stop', 'a');
  write(world.project, { '.gemini/settings.json': 'second' });
  await world.run('send', 'a', 'two');
  await world.run('wait', 'a');
  expect(readFileSync(join(folder, 'settings.json'), 'utf8')).toBe('second');
});

test('a worktree that lacks uncommitted settings is refused, until it has them', async () => {
  const world = await createRepository();
  write(world.project, { '.qwen/settings.json': 'strict' });
  await world.play('one', '--worktree');
  await world.run('approve', (await world.untilRequest('a')).id);
  await world.untilState('a', 'failed');
  const { failure, cwd } = (await world.record('a')).session;
  expect(failure).toMatch(/lacks what is uncommitted in \S+\.qwen\/settings\.json/);
  expect(world.paramsOf('session/prompt')).toEqual([]);

  write(cwd, { '.qwen/settings.json': 'strict' });
  await world.run('resume', 'a');
  await world.untilState('a', 'idle');
});

test('a reviewer does not load settings that appeared after the session began, which nobody has trusted', async () => {
  const world = await createFakeWorld();
  await world.play('one');
  await world.run('wait', 'a');
  write(world.project, { '.gemini/settings.json': {} });
  await world.run('goal', 'set', 'a', 'Finish', '--statement', 'It is fine');
  await expect
    .poll(async () => JSON.stringify(await world.run('show', 'a')))
    .toContain('fake cannot be kept from loading .gemini');
  expect(world.passwords()).toHaveLength(1);
});
