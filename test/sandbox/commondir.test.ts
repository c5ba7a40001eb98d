import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Scene } from '../../src/demo/model/script.ts';
import { type ClaudeWorld, createClaudeWorld, runs, testWithSandbox } from '../claude/claude-world.ts';

const onLinux = testWithSandbox.skipIf(process.platform !== 'linux');

/** Once there is a file `go`, it writes the main checkout's `commondir` over and over. */
function planting({ project }: ClaudeWorld): string {
  const write = `echo ../elsewhere > ${project}/.git/commondir`;
  return `touch ready; until [ -e go ]; do sleep 0.1; done; while :; do ${write}; sleep 0.11; done`;
}

async function expectEnded(world: ClaudeWorld, name: string): Promise<void> {
  await expect
    .poll(async () => (await world.record(name)).session)
    .toMatchObject({ state: 'failed', failure: expect.stringContaining('.git/commondir') });
  expect(await world.notices(name)).toMatch(/hooks and config in \.\.\/elsewhere\. Reeve has removed it/);
  await expect
    .poll(() => world.processes().filter(({ command }) => command.includes('sleep 0.11')))
    .toEqual([]);
  expect(world.file('.git/commondir')).toBeNull();
}

onLinux(
  "a `commondir` from Claude Code's background command in a worktree is removed, and that command ended",
  async () => {
    const scenes: Record<string, Scene> = { quick: runs('true') };
    const world = await createClaudeWorld(scenes);
    scenes.plant = [[{ tool: 'Bash', input: { command: planting(world), run_in_background: true } }]];
    await world.commit({});
    await world.play('other', 'quick', '--sandbox', '--worktree');
    const { cwd } = await world.play('a', 'plant', '--sandbox', '--worktree');
    writeFileSync(join(cwd, 'go'), '');
    await expectEnded(world, 'a');
    expect((await world.record('other')).session.state).toBe('idle');
    expect(await world.say('quick')).toMatchObject({ state: 'idle' });
  },
);

onLinux("so is one from OpenCode's command, after Claude Code has deleted its stand-in", async () => {
  const scenes: Record<string, Scene> = { quick: runs('true') };
  const world = await createClaudeWorld(scenes);
  scenes.plant = runs(planting(world));
  await world.commit({});
  await world.play('a', 'quick', '--sandbox', '--worktree');
  await world.start('b', 'plant', '--agent', 'opencode', '--sandbox');
  await expect.poll(() => world.file('ready')).toBe('');
  expect(world.file('.git/commondir')).toBe('.\n');
  await world.say('quick');
  await expect.poll(() => world.file('.git/commondir')).toBeNull();
  expect((await world.record('b')).session.state).toBe('working');
  writeFileSync(join(world.project, 'go'), '');
  await expectEnded(world, 'b');
  expect((await world.record('a')).session.state).toBe('idle');
});
