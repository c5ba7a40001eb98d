import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { PROCESS_TABLES, useProcessTable } from '../rig/without-proc.ts';
import { createWorld, type World } from '../rig/world.ts';

/** The line waits until both are deaf to a hang-up and on their own. */
const linger = (seconds: string) => [
  [
    {
      run: `nohup sleep ${seconds} >/dev/null 2>&1 & setsid nohup sleep ${seconds} >/dev/null 2>&1 & until [ $(pgrep -cfx 'sleep ${seconds}') -ge 2 ]; do sleep 0.05; done`,
    },
  ],
];

function recordsOf({ env }: World): { mark: string; startTime: string }[] {
  const { processes } = resolvePaths(env);
  return readdirSync(processes).map((file) => JSON.parse(readFileSync(join(processes, file), 'utf8')));
}

describe.each(PROCESS_TABLES)('%s', (table) => {
  async function lingeringWorld(agent: string) {
    const scenes = {};
    const world = await createWorld(scenes);
    useProcessTable(world, table);
    // Reeve's plugin tells the commands of OpenCode's sessions apart.
    delete world.env.OPENCODE_PURE;
    /** Returns how many of the session's two processes are left. */
    async function start(name: string) {
      // No other test's process has this command line.
      const seconds = `999.${randomInt(1e9)}`;
      scenes[name] = linger(seconds);
      await world.start(name, name, '--agent', agent, '--access', 'full');
      await world.run('wait', name);
      const left = () => world.processes().filter(({ command }) => command === `sleep ${seconds} `).length;
      // Codex itself ends the one that stays in its command's process group.
      await expect.poll(left).toBe(agent === 'codex' ? 1 : 2);
      return left;
    }
    return { world, start };
  }

  // OpenCode is slow to start, and test/opencode/unseen.test.ts has it with /proc.
  test.each(['codex', 'claude', ...(table === 'without /proc' ? ['opencode'] : [])])(
    'what a %s session left running ends with that session, and all else with the supervisor',
    async (agent) => {
      const { world, start } = await lingeringWorld(agent);
      const [first, second] = [await start('first'), await start('second')];
      // Only `ps` gives a start as a date.
      for (const { startTime } of recordsOf(world))
        expect(/ \d{4}$/.test(startTime)).toBe(table === 'without /proc');

      const before = second();
      await world.run('stop', 'first');
      expect([first(), second()]).toEqual([0, before]);
      await world.run('daemon', 'stop');
      expect(world.processes()).toEqual([]);
    },
  );

  test('it also ends after the supervisor and the agent were killed, unlike one that only names the mark', async () => {
    const { world, start } = await lingeringWorld('codex');
    const left = await start('first');
    const [{ mark }] = recordsOf(world);
    const stranger = execa('sh', ['-c', 'read line', `REEVE_PROCESS=${mark}`, 'more'], { reject: false });
    onTestFinished(() => void stranger.kill());
    await world.killSupervisor();
    await world.killAgents();
    expect(left()).toBe(1);

    await world.run('daemon', 'stop');
    expect(world.processes()).toEqual([]);
    stranger.stdin.end('still here\n');
    expect(await stranger).toMatchObject({ exitCode: 0 });
  });
});
