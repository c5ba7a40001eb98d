import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { findExecutable } from '../../src/system/environment.ts';
import { findProcess } from '../../src/system/process-table.ts';
import { endFamily } from '../../src/system/processes.ts';
import { useProcessTable } from '../rig/without-proc.ts';
import { createWorld, type World } from '../rig/world.ts';

/** As a person may write one. npm's for Codex stays in between only where Node has no `execve`. */
function wrap(world: World, agent: string) {
  const directory = join(world.root, 'wrappers');
  mkdirSync(directory);
  const script = `#!/bin/sh\n'${findExecutable(agent, world.env)}' "$@"\nexit $?\n`;
  writeFileSync(join(directory, agent), script, { mode: 0o755 });
  world.env.PATH = directory + delimiter + world.env.PATH;
}

test.each([
  ['codex', 'with /proc'],
  ['codex', 'without /proc'],
  ['opencode', 'with /proc'],
] as const)('a %s server that outlives its launcher is adopted, %s', async (agent, table) => {
  const world = await createWorld({ work: [[{ run: 'echo approved >> log', because: 'why' }]] });
  useProcessTable(world, table);
  wrap(world, agent);
  await world.start('a', 'work', '--agent', agent);
  const request = await world.untilRequest('a');
  const servers = () => world.processes().filter(({ command }) => / (app-server|serve) --/.test(command));
  const launcher = servers().find(({ pid }) => findProcess(pid)?.group === pid);
  const others = servers().filter(({ pid }) => pid !== launcher.pid);
  process.kill(launcher.pid, 'SIGKILL');
  await world.killSupervisor();

  const { exitCode, stdout, stderr } = await world.reeve(['wait', 'a']);
  expect(exitCode, stdout + stderr).toBe(3);
  expect(servers()).toEqual(others);
  await world.run('approve', request.id);
  await world.run('wait', 'a');
  expect(world.file('log')).toBe('approved\n');

  await world.run('stop', 'a');
  expect(servers()).toEqual([]);
});

test("a stranger that has a dead launcher's pid and arguments is left alone", async () => {
  const stranger = execa('sleep', ['600'], { detached: true, reject: false });
  onTestFinished(() => void stranger.kill());
  await endFamily({ pid: stranger.pid, startTime: 'earlier', mark: 'ours', args: ['600'] });
  expect(findProcess(stranger.pid)).toBeDefined();
});
