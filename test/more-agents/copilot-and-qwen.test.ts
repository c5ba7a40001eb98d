/** What Copilot CLI and Qwen Code tell in ways of their own, and their work with nobody there. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Scene } from '../../src/demo/model/script.ts';
import { write } from '../rig/lived-in/furniture.ts';
import { CAN_RUN_QWEN } from '../rig/pinned-agents.ts';
import { createWorld } from '../rig/world.ts';

async function inRepository(scenes: Record<string, Scene>) {
  const world = await createWorld(scenes);
  write(world.root, { '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n' });
  await world.git('init', '-b', 'main');
  await world.git('commit', '--allow-empty', '-m', 'Begin');
  return world;
}

for (const agent of ['copilot', 'qwen'])
  describe.runIf(agent !== 'qwen' || CAN_RUN_QWEN)(agent, () => {
    test('a command has its output and exit code, and each model call counts once, also after a resume', async () => {
      const world = await createWorld({
        Try: [
          { acts: [{ run: 'echo out; exit 3' }], contextTokens: 1000 },
          { acts: [{ say: 'Error: it failed.' }], contextTokens: 2000 },
        ],
        Again: [{ acts: [{ say: 'OK' }], contextTokens: 4000 }],
      });
      const again = async () => {
        await world.run('send', 'a', 'Again');
        return (await world.run('wait', 'a')).tokens;
      };
      await world.start('a', 'Try', '--agent', agent, '--access', 'full');
      expect(await world.run('wait', 'a')).toMatchObject({ state: 'idle', failure: null });
      expect(await world.items('a')).toMatchObject([
        { kind: 'message' },
        { kind: 'command', text: 'echo out; exit 3', output: 'out', exitCode: 3, status: 'failed' },
        { kind: 'text', text: 'Error: it failed.' },
      ]);
      expect(await again()).toEqual({ input: 7000, output: 60 });
      await world.run('stop', 'a');
      expect(await again()).toEqual({ input: 11_000, output: 80 });
    });

    test('`reeve run` fails on a refused login', async () => {
      const world = await createWorld({ Try: Array.from({ length: 9 }, () => [{ fail: 401 }]) });
      const { exitCode, stderr } = await world.reeve(['run', 'Try', '--agent', agent]);
      expect([exitCode, stderr]).toEqual([1, expect.stringContaining('The login is missing or was refused')]);
    });

    test('a task of the backlog lands', async () => {
      const world = await inRepository({});
      const replies = [[{ create: 'cart.txt', content: 'a cart' }], [{ say: 'Made.' }]];
      world.improvise = () => replies.shift() ?? [{ say: 'OK' }];
      await world.run('backlog', 'add', 'Add a cart', '--agent', agent, '--land', 'merge');
      await world.run('backlog', 'wait');
      expect(world.file('cart.txt')).toBe('a cart\n');
    });
  });

test.runIf(CAN_RUN_QWEN)("Qwen's request names the command's folder, and nothing unknown", async () => {
  const scenes: Record<string, Scene> = {};
  const world = await createWorld(scenes);
  const directory = join(world.project, 'sub');
  mkdirSync(directory);
  scenes.Try = [[{ tool: 'run_shell_command', input: { command: 'ls', directory, is_background: false } }]];
  await world.start('a', 'Try', '--agent', 'qwen');
  expect(await world.untilRequest('a')).toMatchObject({ command: 'ls', cwd: directory, extras: [] });
  expect(await world.items('a')).toContainEqual(expect.objectContaining({ kind: 'command', text: 'ls' }));
});

test('Copilot, which would drop the tools to delegate, is refused them', async () => {
  const world = await inRepository({});
  await world.reeve(['new', '--name', 'a', '--agent', 'copilot', '--worktree', '--delegate', '1']);
  await world.untilState('a', 'failed');
  expect((await world.record('a')).session.failure).toContain('copilot cannot delegate');
});
