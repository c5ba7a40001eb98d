/** What Copilot CLI and Qwen Code tell in ways of their own, and their work with nobody there. */
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { COPILOT_DIALECT } from '../../src/agents/acp/presets/copilot-dialect.ts';
import type { Scene } from '../../src/demo/model/script.ts';
import { variablesOf } from '../../src/system/process-table.ts';
import { write } from '../rig/lived-in/furniture.ts';
import { CAN_RUN_QWEN } from '../rig/pinned-agents.ts';
import { createWorld, gate } from '../rig/world.ts';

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

    test('a command that closes its streams runs to its end', async () => {
      const run = `sh -c 'exec <&- >&- 2>&-; sleep 0.5; touch made'`;
      const world = await createWorld({ Try: [[{ run }], [{ say: 'Made.' }]] });
      await world.start('a', 'Try', '--agent', agent, '--access', 'full');
      await world.run('wait', 'a');
      expect((await world.items('a'))[1]).toMatchObject({ kind: 'command', status: 'done' });
      expect(world.file('made')).toBe('');
    });

    test('`reeve run` fails on a refused login', async () => {
      const world = await createWorld({ Try: Array.from({ length: 9 }, () => [{ fail: 401 }]) });
      const { exitCode, stderr } = await world.reeve(['run', 'Try', '--agent', agent]);
      expect([exitCode, stderr]).toEqual([1, expect.stringContaining('The login is missing or was refused')]);
    });

    test('it delegates unasked in its first turn, and the proof is in no command line, command or file', async () => {
      const input = { id: 'cart', agent, prompt: 'Add a cart' };
      const world = await inRepository({
        'Have a cart made': [
          [{ server: 'reeve', mcp: 'delegate', input }],
          [{ server: 'reeve', mcp: 'list_children', input: {} }],
          [{ run: 'env > variables; cat variables' }],
          [{ say: 'Handed over.' }],
        ],
        'Add a cart': [[{ create: 'cart.txt', content: 'a cart' }], [{ say: 'The cart has four wheels.' }]],
      });
      const calls = () =>
        world.calls.filter(
          ({ purpose, messages }) => purpose === 'turn' && messages[0] === 'Have a cart made',
        );
      await world.start('lead', 'Have a cart made', '--agent', agent, '--worktree', '--delegate', '1');
      const { id, ...request } = await world.untilRequest('lead');
      expect(request).toMatchObject({ command: 'env > variables; cat variables' });
      await world.run('approve', id);
      expect(calls()[0].body).toContain('Do not wait, sleep or poll');
      expect(await world.items('lead')).toContainEqual(
        expect.objectContaining({ title: `Delegate cart to ${agent}: Add a cart` }),
      );

      expect(await world.items('lead')).toContainEqual(
        expect.objectContaining({ title: 'See how the children stand' }),
      );

      await expect
        .poll(() => calls().at(-1)?.messages.at(-1), { timeout: 180_000 })
        .toContain('The cart has four wheels.');
      const { cwd } = (await world.record('lead')).session;
      expect(readFileSync(join(cwd, 'cart.txt'), 'utf8')).toBe('a cart\n');
      const [server] = world
        .processes()
        .filter(({ command }) => command.includes('main-delegation-tools.cjs'));
      const proof = String(variablesOf(server.pid).REEVE_PROOF);
      expect(proof).toMatch(/^\w{64}$/);
      expect(world.processes().filter(({ command }) => command.includes(proof))).toEqual([]);
      expect(world.calls.filter(({ body }) => body.includes(proof))).toEqual([]);
      const found = await execa('grep', ['-rlsF', '-f', '-', world.root], { input: proof, reject: false });
      expect(found.stdout).toBe('');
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

test.runIf(CAN_RUN_QWEN)('Qwen keeps a message that the model refused, so that is delivered', async () => {
  const world = await createWorld({
    Try: Array.from({ length: 9 }, () => [{ fail: 401 }]),
    Again: [[{ say: 'OK' }]],
  });
  await world.start('a', 'Try', '--agent', 'qwen');
  await world.untilState('a', 'failed');
  await world.run('send', 'a', 'Again');
  await expect.poll(() => world.calls.at(-1).messages).toEqual(['Try', 'Again']);
  await world.run('wait', 'a');
  expect(await world.deliveries('a')).toEqual({ Try: 'delivered', Again: 'delivered' });
});

test.runIf(CAN_RUN_QWEN)(
  'a turn that Qwen begins after background work is work, which ends or is interrupted',
  async () => {
    const inBackground = (file: string) => ({
      tool: 'run_shell_command',
      input: { command: `until test -e ${file}; do sleep 0.1; done`, is_background: true },
    });
    const world = await createWorld({
      Try: [[inBackground('first'), inBackground('second')], [{ say: 'Started.' }]],
    });
    await world.start('a', 'Try', '--agent', 'qwen', '--access', 'full');
    await world.run('wait', 'a');

    const answer = gate();
    world.improvise = () => [{ until: answer.until }, { say: 'The first is done.' }];
    write(world.project, { first: '' });
    await world.untilState('a', 'working');
    answer.open();
    expect(await world.run('wait', 'a')).toMatchObject({ state: 'idle', activity: 'The first is done.' });

    world.improvise = () => [{ until: gate().until }];
    write(world.project, { second: '' });
    await world.untilState('a', 'working');
    expect(await world.run('interrupt', 'a')).toMatchObject({ failure: null });
    await world.untilState('a', 'idle');
  },
);

test("a profile's MCP program gets its variables from Copilot, whose commands do not", async () => {
  const world = await createWorld({
    Try: [[{ run: 'env' }], [{ say: 'OK' }]],
  });
  world.configure(`
[profiles.shop]
agent = "copilot"
[profiles.shop.mcp.stock]
command = "sh"
args = ["-c", "printenv TOKEN > given"]
env = { TOKEN = "made-up token" }
`);
  await world.start('a', 'Try', '--agent', 'shop', '--access', 'full');
  await world.run('wait', 'a');
  await expect.poll(() => world.file('given')).toBe('made-up token\n');
  const [output] = world.calls.at(-1).toolResults;
  expect(output).toContain('COPILOT_HOME=');
  expect(output).not.toContain('made-up token');
});

test("the model's description of a call to Copilot does not pass for the name of a tool to delegate", () => {
  const call = { sessionUpdate: 'tool_call', toolCallId: 'a', title: 'reeve-delegate' };
  expect(COPILOT_DIALECT.call({ ...call, rawInput: { id: 'cart' } })).toEqual({ name: 'reeve-delegate' });
  expect(COPILOT_DIALECT.call({ ...call, rawInput: { description: 'reeve-delegate' } })).toEqual({});
});
