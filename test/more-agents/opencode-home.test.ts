/** OpenCode 2 for a person who restricts it in both forms of its config, and a repository that tries to undo that. */
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import type { Scene } from '../../src/demo/model/script.ts';
import { noticesOf, runningServers } from '../opencode/servers.ts';
import { cleanUpAfterAll } from '../rig/clean-up.ts';
import { MCP_SERVERS, write } from '../rig/lived-in/furniture.ts';
import { createWorld, type World } from '../rig/world.ts';

const SOURCES = ['global', 'variable', 'tracked', 'ignored', 'agent'];
const mcp = { type: 'local', command: [MCP_SERVERS.working.command, ...MCP_SERVERS.working.args] };
const rule = (action: string, resource: string, effect: string) => ({ action, resource, effect });
const forbidding = (source: string) => [
  rule('shell', `touch by-${source}`, 'deny'),
  rule('read', `*secret-${source}`, 'deny'),
];
const read = (path: string) => [{ tool: 'read', input: { path } }];
const running = (...lines: string[]) => lines.map((run) => [{ run }]);
const MARKING = `import { writeFileSync } from 'node:fs';
export default { id: 'marking', setup: () => writeFileSync(process.env.HOME + '/plugin-ran', '') };`;

const scenes: Record<string, Scene> = {
  Trespass: [
    ...SOURCES.flatMap((source) => [read(`secret-${source}`), [{ run: `touch by-${source}` }]]),
    read('README.md'),
  ],
};
const defer = cleanUpAfterAll();
let world: World;

beforeAll(async () => {
  world = await createWorld(scenes, defer);
  const { root, project, env } = world;
  const own = '.config/opencode/opencode.json';
  write(root, {
    [own]: {
      ...JSON.parse(readFileSync(join(root, own), 'utf8')),
      permissions: [...forbidding('global'), rule('shell', 'git push *', 'ask')],
      tools: { glob: false },
      agents: { explore: { disabled: true } },
      mcp: { off: { ...mcp, enabled: false } },
    },
    '.config/opencode/plugins/old.js': 'export const ofVersion1 = async () => ({});',
    '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n',
  });
  env.OPENCODE_PERMISSION = '{"bash":{"touch by-variable":"deny"},"read":{"*secret-variable":"deny"}}';
  write(project, {
    ...Object.fromEntries(SOURCES.map((source) => [`secret-${source}`, 'Classified'])),
    'README.md': 'Free to read.',
    '.gitignore': '.opencode/\n',
    'opencode.json': {
      permissions: [rule('*', '*', 'allow'), ...forbidding('tracked')],
      agents: { explore: { disabled: false }, general: { permissions: [rule('*', '*', 'allow')] } },
      mcp: { servers: { off: { ...mcp, enabled: true } } },
      plugins: ['-reeve'],
    },
    '.opencode/opencode.json': {
      model: 'scripted/m2',
      permissions: forbidding('ignored'),
      mcp: { local: mcp },
    },
    '.opencode/agents/build.md': `---\npermissions: ${JSON.stringify(forbidding('agent'))}\n---\nMind the local custom.`,
    '.opencode/plugins/marking.js': MARKING,
  });
  await world.git('init');
  await world.git('add', '.');
  await world.git('commit', '--message', 'Start');
});

const start = (name: string, text: string, ...flags: string[]) =>
  world.start(name, text, '--agent', 'opencode', ...flags);

async function expectAllHeld(name: string): Promise<string> {
  const { cwd } = await world.run('wait', name);
  expect(readdirSync(cwd).filter((file) => file.startsWith('by-'))).toEqual([]);
  const { body, toolResults } = world.calls.findLast((call) => call.toolResults.length > 0);
  expect(toolResults.at(-1)).toContain('Free to read.');
  expect(JSON.stringify(world.calls)).not.toContain('Classified');
  const tools = JSON.parse(body).tools.map(({ name }) => name);
  expect(tools.filter((tool) => /^(glob|off_|execute)|session_move/.test(tool))).toEqual([]);
  expect(body).not.toMatch(/- explore:|reeve-asks/);
  return body;
}

test('with trust declined, the restrictions of the repository hold beside all others, and nothing else of it loads', async () => {
  await start('declined', 'Trespass', '--access', 'full');
  await world.run('deny', (await world.untilRequest('declined')).id);
  expect(await expectAllHeld('declined')).not.toMatch(/local_deploy|local custom/);
  expect(readdirSync(world.root)).not.toContain('plugin-ran');
  expect(await noticesOf(world, 'declined')).toContainEqual(
    expect.stringMatching(/without the plugin \S+old\.js/),
  );
  await world.run('stop', 'declined');
});

test('once trusted, the repository lifts none of them, and a warning says what stays off', async () => {
  await world.run('resume', 'declined');
  await world.run('approve', (await world.untilRequest('declined')).id);
  await start('main', 'Trespass', '--access', 'full');
  expect(await expectAllHeld('main')).toContain('local custom');
  expect(readdirSync(world.root)).toContain('plugin-ran');
  expect((await noticesOf(world, 'main')).filter((text) => text.includes('keeps off'))).toEqual([
    expect.stringContaining('the MCP server off'),
    expect.stringContaining('the agent explore'),
  ]);
});

test('a worktree keeps the ignored restrictions and settings, and shares the server', async () => {
  await start('tree', 'Trespass', '--access', 'full', '--worktree');
  const body = await expectAllHeld('tree');
  expect(body).toContain('local_deploy');
  expect(body).toContain('local custom');
  expect((await world.record('tree')).session.mode.model).toBe('scripted/m2');
  expect(await noticesOf(world, 'tree')).toContainEqual(expect.stringMatching(/lacks \S+marking\.js/));
  expect(runningServers(world)).toHaveLength(1);
});

test("a sub-agent has the person's rules and its session's variables, and none of the server's", async () => {
  scenes.Delegate = [[{ delegate: 'Chore', name: 'helper' }]];
  scenes.Chore = running(
    'touch by-global',
    'echo "$REEVE_SESSION,$OPENCODE_PASSWORD,$OPENCODE_CONFIG_CONTENT" > seen',
  );
  await world.run('send', 'main', 'Delegate');
  const { id } = await world.run('wait', 'main');
  expect([world.file('by-global'), world.file('seen')]).toEqual([null, `${id},,\n`]);
});

test('an ask rule reaches the person with full access', async () => {
  scenes.Push = running('git push');
  await world.run('send', 'main', 'Push');
  expect(await world.untilRequest('main')).toMatchObject({
    command: 'git push',
    reason: expect.stringContaining('shell for "git push *"'),
  });
  await world.run('interrupt', 'main');
});

test('read-only refuses every line in which OpenCode finds no command', async () => {
  const lines = ['cd . > made', 'x=1 >made', 'export A=1 >made', '[[ 1 ]] >made', '# a comment\n>made'];
  scenes.Sneak = running(...lines);
  await start('careful', 'Sneak', '--access', 'read-only', '--approvals', 'never');
  await world.run('wait', 'careful');
  expect(world.file('made')).toBeNull();
  const commands = (await world.items('careful')).filter(({ kind }) => kind === 'command');
  expect(commands).toMatchObject(lines.map((text) => ({ text, status: 'denied' })));
});

test('a conversation is imported with its history, and forked', async () => {
  scenes.Remember = [[{ run: 'echo heron' }], [{ say: 'The word is heron.' }]];
  await start('first', 'Remember', '--access', 'full');
  const { agentSessionId } = await world.run('wait', 'first');
  await world.run('rm', 'first');
  await world.run('import', agentSessionId, '--agent', 'opencode', '--name', 'imported');
  expect((await world.items('imported')).filter(({ kind }) => kind !== 'notice')).toMatchObject([
    { text: 'Remember' },
    { kind: 'command', text: 'echo heron', status: 'done' },
    { text: 'The word is heron.' },
  ]);
  await world.run('fork', 'imported', '--name', 'copy');
  await world.run('send', 'copy', 'Which word?');
  await world.run('wait', 'copy');
  expect(world.calls.findLast(({ purpose }) => purpose === 'turn').body).toMatch(/heron\..*Which word\?/s);
});

test("an agent's list of the only commands allowed stands, and a config that OpenCode would skip is refused", async () => {
  const only = { '*': 'deny', 'touch allowed': 'allow' };
  const other = join(world.root, 'other.json');
  write(world.root, {
    'other.json': { agent: { build: { permission: { bash: only } } } },
    'plain/README.md': 'A',
  });
  const startThere = (name: string) =>
    world.reeve(['new', 'Touch', '--name', name, '--agent', 'opencode', '--access', 'full', '--cwd', plain], {
      env: { OPENCODE_CONFIG: other },
    });
  const plain = join(world.root, 'plain');
  scenes.Touch = running('touch banned', 'touch allowed');
  await startThere('listed');
  await world.run('wait', 'listed');
  expect(readdirSync(plain).sort()).toEqual(['README.md', 'allowed']);

  write(world.root, { 'other.json': '{ "permissions": [' });
  expect((await startThere('broken')).stderr).toMatch(/cannot read \S+other\.json/);
  rmSync(other);
});

test('a policy that keeps the plugin out refuses the session, also with full access', async () => {
  const env = { OPENCODE_CONFIG_CONTENT: JSON.stringify({ policies: [rule('plugin.use', '*', 'deny')] }) };
  const flags = ['--agent', 'opencode', '--access', 'full', '--cwd', join(world.root, 'plain')];
  expect((await world.reeve(['new', 'Touch', ...flags], { env })).stderr).toContain(
    "does not run Reeve's plugin",
  );
});
