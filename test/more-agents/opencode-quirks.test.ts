import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Scene } from '../../src/demo/model/script.ts';
import { createStage } from '../conformance/stage.ts';
import { noticesOf } from '../opencode/servers.ts';
import { write } from '../rig/lived-in/furniture.ts';
import { PINNED_AGENTS } from '../rig/pinned-agents.ts';
import { createWorld } from '../rig/world.ts';

describe('OpenCode 2', () => {
  const { start, world } = createStage('opencode', 'empty');
  const sleepers = () =>
    world()
      .processes()
      .filter(({ command }) => command.startsWith('sleep 61'));

  test.runIf(process.platform === 'linux')(
    'lists what is left running, also after a crash, and is not woken by the interrupt that ends it',
    async () => {
      const lines = ['nohup sleep 614 >/dev/null 2>&1 &', 'sleep 615'];
      const inBackground = { tool: 'shell', input: { command: lines[1], background: true } };
      const session = await start(
        [[{ run: lines[0] }], [inBackground], [{ say: 'Left.' }]],
        '--access',
        'full',
      );
      const texts = async () =>
        ((await session.record()).session.background ?? []).map(({ text }) => text).sort();
      await expect.poll(texts).toEqual(lines);

      await world().killSupervisor();
      await world().run('ls');
      await expect.poll(async () => (await session.record()).session.link).toBe('open');
      expect(await texts()).toEqual(lines);
      await session.run('interrupt');
      await expect.poll(sleepers).toEqual([]);
      await session.run('send', 'Go on.');
      await session.run('wait');
      expect(await session.run('turns')).toHaveLength(2);
      expect(session.input()).toContain('Go on.');
    },
  );

  test("shows a command's output while it runs, and keeps that after an interrupt", async () => {
    const session = await start([[{ run: 'echo out-$((6 * 7)); sleep 616' }]], '--access', 'full');
    const command = async () => (await session.items()).find(({ kind }) => kind === 'command');
    await expect.poll(command).toMatchObject({ status: 'running', output: 'out-42\n' });
    await session.run('interrupt');
    expect(await command()).toMatchObject({ status: 'interrupted', output: 'out-42\n' });
  });

  test('runs commands of its own, also in a sub-agent, and names the files of a subfolder in full', async () => {
    write(world().root, {
      '.config/opencode/commands/greet.md': 'Greet $ARGUMENTS.',
      '.config/opencode/commands/chore.md': '---\nsubtask: true\n---\nSweep.',
    });
    const cwd = join(world().project, 'web');
    mkdirSync(cwd);
    const session = await start([[{ create: 'a.txt', content: 'a' }]], '--cwd', cwd, '--approvals', 'strict');
    const request = await session.request();
    expect(request).toMatchObject({ files: [{ path: join(cwd, 'a.txt'), change: 'add' }], extras: [] });
    await world().run('approve', request.id);
    await session.run('send', '/greet the heron', '--follow-up');
    await session.run('wait');
    expect(session.calls().at(-1).messages.at(-1)).toBe('Greet the heron.');
    await session.run('send', '/chore', '--follow-up');
    await expect
      .poll(session.record)
      .toMatchObject({ session: { state: 'idle', subagents: [{ status: 'done' }] } });
    expect(Object.values(await session.deliveries())).toEqual(['delivered', 'delivered', 'delivered']);
  });

  test.each<[string, Scene[number]]>([
    ['output-limit', { acts: [{ say: 'Half of' }], stopReason: 'max_tokens' }],
    ['policy', { acts: [{ say: 'No.' }], stopReason: 'refusal' }],
    ['spend-limit', [{ fail: 400, message: '{"error":{"message":"Your credit balance is too low"}}' }]],
    ['unknown-model', [{ fail: 404, errorType: 'not_found_error', message: 'model: m1' }]],
  ])('fails a turn with the cause %s', async (cause, reply) => {
    const session = await start(Array(8).fill(reply));
    await world().untilState(session.name, 'failed');
    expect((await session.record()).session.lastTurn.cause).toBe(cause);
  });
});

test('after an upgrade from version 1, a turn ends where it began, and the session goes on with all that was said', async () => {
  const world = await createWorld({
    'Begin.': [[{ say: 'The word is heron.' }, { run: 'touch begun' }], [{ say: 'Begun.' }]],
  });
  const { PATH } = world.env;
  const program = join(world.root, 'bin', 'opencode');
  const second = PATH.split(delimiter)[0];
  mkdirSync(join(world.root, 'bin'));
  symlinkSync(join(PINNED_AGENTS, 'opencode'), program);
  world.env.PATH = [join(world.root, 'bin'), PATH].join(delimiter);
  delete world.env.OPENCODE_PURE;
  await world.start('old', 'Begin.', '--agent', 'opencode');
  const request = await world.untilRequest('old');

  await world.killSupervisor();
  rmSync(program);
  // As a version manager has it: only the program itself can tell its version.
  writeFileSync(program, `#!/bin/sh\nexec '${second}/opencode' "$@"\n`, { mode: 0o755 });
  await world.run('approve', request.id);
  await world.run('wait', 'old');
  expect(readFileSync(join(world.project, 'begun'), 'utf8')).toBe('');

  await world.run('send', 'old', 'Go on.');
  await world.run('wait', 'old');
  expect(world.calls.at(-1).body).toMatch(/The word is heron\..*Begun\..*Go on\..*"name":"shell"/s);
  expect(await noticesOf(world, 'old')).toContainEqual(expect.stringContaining('upgraded to version 2'));
  expect((await world.items('old')).filter(({ text }) => text === 'Begun.')).toHaveLength(1);
  expect(await world.call('agent/list', { only: 'opencode' })).toMatchObject([
    { status: 'ready', version: expect.stringMatching(/^2\./), models: [{ isDefault: true }, {}] },
  ]);
});
