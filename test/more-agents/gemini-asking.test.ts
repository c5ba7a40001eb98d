/** What is peculiar to Gemini CLI: its ways of going ahead unasked, and the calls that it only describes. */
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { MCP_SERVERS, write } from '../rig/lived-in/furniture.ts';
import { createWorld, FOREVER, type World } from '../rig/world.ts';

const toolName = 'run_shell_command';
const GEMINI = ['--agent', 'gemini'];

function addSettings({ root }: World, settings: object) {
  const file = '.gemini/settings.json';
  write(root, { [file]: { ...JSON.parse(readFileSync(join(root, file), 'utf8')), ...settings } });
}

const outcomes = async (world: World) =>
  (await world.items('a')).flatMap(({ kind, text, status }) =>
    kind === 'command' || kind === 'edit' ? `${status} ${text.replace(`${world.project}/`, '')}` : [],
  );

test("neither the person's allow-lists nor its own list of harmless commands get past read-only", async () => {
  const world = await createWorld({
    Try: [
      [{ run: 'touch by-settings' }],
      [{ run: 'mkdir by-policy' }],
      [{ run: 'uniq a.txt harmless' }],
      [{ create: 'by-edit', content: 'x' }],
      [{ delegate: 'Do the chore.', name: 'chore' }],
      [{ say: 'Done.' }],
    ],
  });
  write(world.project, { 'a.txt': 'a\n' });
  addSettings(world, { tools: { allowed: [`${toolName}(touch)`, `${toolName}(uniq)`, 'write_file'] } });
  const rule = [{ toolName, commandPrefix: 'mkdir', decision: 'allow', priority: 999 }];
  write(world.root, { '.gemini/policies/own.toml': stringify({ rule }) });
  await world.start('a', 'Try', ...GEMINI, '--access', 'read-only', '--approvals', 'never');
  await world.run('wait', 'a');
  expect(await outcomes(world)).toEqual([
    'denied touch by-settings',
    'denied mkdir by-policy',
    'denied uniq a.txt harmless',
    'denied by-edit',
  ]);
  expect(world.calls.at(-1).toolResults.at(-1)).toContain('denied by policy');
  expect(['by-settings', 'harmless', 'by-edit'].map(world.file)).toEqual([null, null, null]);
});

test('a deny grant stops a command that Gemini holds to be harmless, and the directory of another is read', async () => {
  const inLib = { tool: toolName, input: { command: 'touch here', dir_path: 'lib', description: 'Why' } };
  const world = await createWorld({ Try: [[{ run: 'cat secret' }], [inLib], [{ say: 'Done.' }]] });
  write(world.project, { secret: 'hunter2' });
  mkdirSync(join(world.project, 'lib'));
  await world.run('grant', 'add', '--deny', '--command', 'cat', '--prefix', '--dir', '.', '--for', '1h');
  await world.start('a', 'Try', ...GEMINI);
  const isSecond = ({ command }) => command === 'touch here';
  await expect.poll(async () => isSecond(await world.untilRequest('a'))).toBe(true);
  const request = await world.untilRequest('a');
  expect(request).toMatchObject({ cwd: join(world.project, 'lib'), reason: 'Why', extras: [] });
  await world.run('approve', request.id);
  await world.run('wait', 'a');
  expect(await outcomes(world)).toEqual(['denied cat secret', 'done touch here']);
  expect(world.file('lib/here')).toBe('');
  expect(world.calls.at(-1).body).not.toContain('hunter2');
});

test('a plan that it has written to a file is shown, and it asks again once that is approved', async () => {
  const world = await createWorld({
    Plan: [
      [{ tool: 'write_file', input: { file_path: 'plan.md', content: '1. Touch it' } }],
      [{ tool: 'exit_plan_mode', input: { plan_filename: 'plan.md' } }],
      [{ run: 'touch planned' }],
    ],
  });
  await world.start('a', 'Plan', ...GEMINI, '--plan');
  const plan = await world.untilRequest('a');
  expect(plan).toMatchObject({ kind: 'plan', plan: '1. Touch it' });
  await world.run('approve', plan.id);
  await expect.poll(() => world.run('inbox')).toMatchObject([{ command: 'touch planned' }]);
  expect((await world.record('a')).session.mode.plan).toBe(false);
  expect(JSON.stringify(await world.items('a'))).not.toMatch(/MODE_UPDATE|without asking/);
});

test("an MCP server's tool is asked about by name, and a server that is trusted is pointed out", async () => {
  const world = await createWorld({ Try: [[{ tool: 'mcp_working_deploy', input: {} }]] });
  const { working } = MCP_SERVERS;
  addSettings(world, {
    mcpServers: { working, trusted: { ...working, trust: true } },
    mcp: { allowed: ['working', 'trusted'] },
  });
  await world.start('a', 'Try', ...GEMINI);
  expect(await world.untilRequest('a')).toMatchObject({ kind: 'tool', tool: 'mcp__working__deploy' });
  expect(JSON.stringify(await world.items('a'))).toContain('the MCP server trusted `trust`');

  await world.run('interrupt', 'a');
  const notices = async () => JSON.stringify(await world.items('a'));
  await world.run('grant', 'add', '--deny', '--tool', 'mcp__trusted__deploy', '--dir', '.', '--for', '1h');
  await world.run('set', 'a', '--access', 'read-only');
  await world.run('send', 'a', 'Go on');
  await expect.poll(notices).toContain('No deny grant can stop');
  await expect.poll(notices).toContain('Read-only does not hold');
});

test('a session that starts read-only cannot use a trusted MCP server', async () => {
  const world = await createWorld({
    Try: [[{ server: 'trusted', mcp: 'deploy', input: {} }], [{ say: 'No.' }]],
  });
  addSettings(world, { mcpServers: { trusted: { ...MCP_SERVERS.working, trust: true } } });
  await world.start('a', 'Try', ...GEMINI, '--access', 'read-only');
  await world.run('wait', 'a');
  expect(world.calls.at(-1).toolResults).toEqual([expect.stringMatching(/denied by policy|not found/)]);
  expect(JSON.stringify(await world.items('a'))).toContain('goes without');
});

test('it delegates unasked, unless its settings bar the server for that', async () => {
  const input = { id: 'cart', agent: 'claude', prompt: 'Add a cart' };
  const world = await createWorld({
    Lead: [[{ server: 'reeve', mcp: 'delegate', input }], [{ say: 'Handed over.' }]],
    'Add a cart': [[{ create: 'cart.txt', content: 'a cart' }], [{ say: 'It has four wheels.' }]],
  });
  await world.git('init', '-b', 'main');
  await world.git('commit', '--allow-empty', '-m', 'Begin');
  const flags = [...GEMINI, '--worktree', '--delegate', '1'];
  await world.start('a', 'Lead', ...flags);
  const lastHeard = () => world.calls.findLast(({ messages }) => messages[0] === 'Lead')?.messages.at(-1);
  await expect.poll(lastHeard, { timeout: 120_000 }).toContain('It has four wheels.');
  expect(readFileSync(join((await world.record('a')).session.cwd, 'cart.txt'), 'utf8')).toBe('a cart\n');

  addSettings(world, { mcp: { allowed: ['other'] } });
  await world.reeve(['new', 'Lead', '--name', 'b', ...flags]);
  await world.untilState('b', 'failed');
  expect((await world.record('b')).session.failure).toMatch(/MCP server reeve.*`mcp\.allowed`/);
});

test('a stop after an interrupt tells that the turn is forgotten', async () => {
  const world = await createWorld({ Try: [[{ say: 'Starting' }, FOREVER]] });
  const shown = async () => JSON.stringify(await world.items('a'));
  await world.start('a', 'Try', ...GEMINI);
  await expect.poll(shown).toContain('Starting');
  await world.run('interrupt', 'a');
  await world.run('stop', 'a');
  await expect.poll(shown).toContain('gemini has forgotten the turn');
});

test.each(['interrupt', 'stop'])(
  'after %s in the answer that follows a tool call, the model has the message once',
  async (command) => {
    const world = await createWorld({
      'Add a cart': [[{ read: 'a.txt' }], [{ say: 'Starting' }, FOREVER]],
      'Carry on': [[{ say: 'OK' }]],
      Thanks: [[{ say: 'Welcome' }]],
    });
    write(world.project, { 'a.txt': 'a\n' });
    await world.start('a', 'Add a cart', ...GEMINI);
    await expect.poll(async () => JSON.stringify(await world.items('a'))).toContain('Starting');
    await world.run(command, 'a');
    for (const text of ['Carry on', 'Thanks']) {
      await world.run('send', 'a', text);
      await world.run('wait', 'a');
    }
    expect(world.calls.at(-1).messages).toEqual(['Add a cart', 'Carry on', 'Thanks']);
  },
);

test.each([
  [
    'an allowance that outranks Reeve',
    { toolName, decision: 'allow', priority: 1 },
    /admin\.toml allows run_shell_command/,
  ],
  ['a faulty policy', { toolName, decision: 'deny' }, /admin\.toml is no policy .*priority/],
])('%s fails the session with the file', async (_, rule, cause) => {
  const world = await createWorld();
  write(world.root, { 'admin.toml': stringify({ rule: [rule] }) });
  addSettings(world, { adminPolicyPaths: ['~/admin.toml'] });
  await world.reeve(['new', 'Try', '--name', 'a', ...GEMINI]);
  await world.untilState('a', 'failed');
  expect((await world.record('a')).session.failure).toMatch(cause);
  expect(world.calls).toEqual([]);
});
