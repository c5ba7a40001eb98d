import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MCP_SERVERS, write } from '../rig/lived-in/furniture.ts';
import { gate } from '../rig/world.ts';
import { addConfig, createCodexWorld, outsideTheSandbox, rule } from './rig.ts';

const FORBIDS = expect.stringContaining('A standing rule forbids this');
const deny = (world, ...cover: string[]) =>
  world.run('grant', 'add', '--deny', ...cover, '--dir', '.', '--for', '1h');

test('a deny grant stops a push with full access, whatever the approvals and the model', async () => {
  const world = await createCodexWorld();
  await world.commitAll();
  await world.git('init', '--bare', '../remote');
  await deny(world, '--command', 'git push', '--prefix');
  for (const [name, ...flags] of [
    ['asking'],
    ['never', '--approvals', 'never', '--model', 'gpt-6.3-astra'],
  ]) {
    await world.open(name, '--access', 'full', ...flags);
    await world.play(name, 'git push ../remote main', `touch ${name}`);
    expect([world.calls.at(-1).body, world.file(name)]).toEqual([FORBIDS, '']);
    expect(await world.ofKind(name, 'command')).toMatchObject([{ status: 'denied' }, { status: 'done' }]);
  }
  expect((await world.git('-C', '../remote', 'branch')).stdout).toBe('');
  expect(JSON.stringify(await world.run('ledger'))).toContain('git push ../remote main');
});

test('it stops what the sandbox or an allow rule would let pass, from the moment that it is added, and loosens nothing', async () => {
  const world = await createCodexWorld();
  const away = outsideTheSandbox();
  addConfig(world, {
    mcp_servers: {
      'my-ops': { ...MCP_SERVERS.working, required: true, default_tools_approval_mode: 'approve' },
    },
  });
  write(world.env.CODEX_HOME, { 'rules/default.rules': rule('mkdir', 'allow') });
  const { until, open } = gate();
  world.scenes.work = [
    [{ until }, { run: 'mkdir folder' }],
    [{ create: 'secrets.env', content: 'x' }],
    [{ tool: 'deploy', namespace: 'mcp__my_ops', input: {} }],
    [{ run: `touch ${away}/x` }],
    [{ delegate: world.scene('mkdir by-child', ': > child-done'), name: 'child' }],
  ];
  await world.start('a', 'work');
  await world.untilModelHears('work');
  await deny(world, '--command', 'mkdir', '--prefix');
  await deny(world, '--edit', '*.env');
  await deny(world, '--tool', 'my-ops.deploy');
  open();
  await world.run('wait', 'a');
  const { toolResults } = world.calls.find((call) => call.toolResults.length === 4);
  expect(toolResults).toEqual([FORBIDS, FORBIDS, FORBIDS, expect.stringContaining('Read-only file system')]);
  await expect.poll(() => readdirSync(world.project)).toEqual(['child-done']);
  expect(readdirSync(away)).toEqual([]);
});

test('while the supervisor is down, a command waits for it only if something may be forbidden', async () => {
  const world = await createCodexWorld();
  const { until, open } = gate();
  world.scenes.free = [[{ until }, { run: 'touch free; touch .git/x' }]];
  world.scenes.guarded = [[{ until }, { run: 'touch guarded' }]];
  await world.commitAll();
  await world.open('guarded', '--access', 'full');
  await world.run(
    'grant',
    'add',
    '--deny',
    '--command',
    'touch',
    '--prefix',
    '--session',
    'guarded',
    '--for',
    '1h',
  );
  await world.run('send', 'guarded', 'guarded');
  await world.start('free', 'free');
  await world.untilModelHears('guarded');
  await world.untilModelHears('free');
  await world.killSupervisor();
  open();
  await expect.poll(() => world.calls.some(({ toolResults }) => toolResults.length > 0)).toBe(true);
  expect([world.file('free'), world.file('guarded')]).toEqual(['', null]);

  await world.run('wait', 'guarded');
  await world.run('wait', 'free');
  expect(world.file('guarded')).toBeNull();
  expect(await world.ofKind('guarded', 'command')).toMatchObject([{ status: 'denied' }]);
  expect(await world.ofKind('free', 'command')).toMatchObject([{ status: 'failed' }]);
});
