import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findExecutable } from '../../src/system/environment.ts';
import { write } from '../rig/lived-in/furniture.ts';
import { SYSTEM_PATH } from '../rig/places.ts';
import { createWorld, type World } from '../rig/world.ts';
import { FAKE } from './fake-world.ts';

/** Its PATH has no agent. */
async function createBareWorld() {
  const world = await createWorld();
  const bin = join(world.root, 'bin');
  mkdirSync(bin, { recursive: true });
  for (const name of ['git', 'sh', 'ps']) {
    const found = findExecutable(name, { PATH: SYSTEM_PATH });
    if (found) symlinkSync(found, join(bin, name));
  }
  symlinkSync(process.execPath, join(bin, 'node'));
  world.env.PATH = bin;
  return world;
}

/** As npm installs it. The program itself only fails, so a version can come from nowhere but its package. */
function install(world: World, command: string, version: string) {
  const [folder, bin] = [join(world.root, command), join(world.root, 'bin')];
  write(folder, {
    'package.json': { version, bin: { [command]: 'dist/cli' } },
    'dist/cli': '#!/bin/sh\nexit 1',
  });
  chmodSync(join(folder, 'dist/cli'), 0o755);
  symlinkSync(join(folder, 'dist/cli'), join(bin, command));
}

test('doctor finds them without starting them, and one that is not installed is no fault', async () => {
  const world = await createBareWorld();
  install(world, 'gemini', '99.0.0');
  install(world, 'qwen', '0.1.0');
  const { stdout, exitCode } = await world.reeve(['doctor']);
  expect(stdout).toMatch(/✓ gemini +99\.0\.0 at \S+, newer than the/);
  expect(stdout).toMatch(/✗ qwen .*Qwen Code 0\.1\.0 is too old/);
  expect(stdout).toMatch(/– copilot +Copilot CLI is not on the PATH\. Install it with/);
  expect(exitCode).toBe(0);

  await world.reeve(['new', 'one', '--name', 'a', '--agent', 'qwen']);
  await world.untilState('a', 'failed');
  expect((await world.record('a')).session.failure).toContain('Qwen Code 0.1.0 is too old');
});

test("with no login for the SDK's copy of Claude Code, the one agent that is installed is the default", async () => {
  const world = await createBareWorld();
  install(world, 'gemini', '99.0.0');
  const agentOf = async (name: string) => {
    await world.reeve(['new', '--name', name]);
    return (await world.record(name)).session.agent;
  };
  expect(await agentOf('with-a-key')).toBe('claude');
  delete world.env.ANTHROPIC_API_KEY;
  delete world.env.ANTHROPIC_BASE_URL;
  expect(await agentOf('with-none')).toBe('gemini');
  write(world.env.CLAUDE_CONFIG_DIR, { '.credentials.json': {} });
  expect(await agentOf('logged-in')).toBe('claude');
});

test('an agent in the config wins over the preset of its name, and keeps its place in line for the default', async () => {
  const world = await createBareWorld();
  install(world, 'gemini', '99.0.0');
  install(world, 'qwen', '99.0.0');
  world.configure(`[agents.qwen]\ncommand = ${JSON.stringify(FAKE)}\nasks = true`);
  await world.run('new', 'one', '--name', 'a', '--agent', 'qwen');
  expect(await world.run('wait', 'a')).toMatchObject({ agent: 'qwen', activity: 'OK' });
  const names = (await world.call('agent/list', {})).map(({ name }) => name);
  expect(names).toEqual(['codex', 'claude', 'opencode', 'qwen', 'gemini', 'copilot']);
});
