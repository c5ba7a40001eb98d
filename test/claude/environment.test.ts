import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { LOGIN_VARIABLES } from '../../src/agents/claude/billing.ts';
import { ownServers } from '../../src/agents/claude/mcp.ts';
import { MCP_SERVERS } from '../rig/lived-in/furniture.ts';
import { createClaudeWorld, runs } from './claude-world.ts';

test("commands get the session's variables and those of the person's settings, and none of the supervisor's", async () => {
  const world = await createClaudeWorld({ work: runs('env > seen') });
  const names = [
    'OF_SUPERVISOR',
    'TRACEPARENT',
    'NODE_EXTRA',
    'ANTHROPIC_MODEL',
    'CLAUDE_CODE_ENTRYPOINT',
    'DEBUG',
  ];
  const others = Object.fromEntries(names.map((name) => [name, 'of-the-supervisor']));
  expect(await world.reeve(['daemon', 'start'], { env: others })).toMatchObject({ exitCode: 0 });
  Object.assign(world.env, { OWN: 'of-the-session', REPLACED: 'of-the-session' });
  world.write('claude/settings.json', { env: { REPLACED: 'by-settings' } });
  await world.play('a', 'work', '--access', 'full');
  expect(world.file('seen')).not.toContain('of-the-supervisor');
  expect(world.file('seen').split('\n')).toEqual(
    expect.arrayContaining(['OWN=of-the-session', 'REPLACED=by-settings']),
  );
});

test("a profile's MCP servers get their headers and variables, which show nowhere, and a failure is named", async () => {
  const sent: unknown[] = [];
  const server = createServer(({ headers: { authorization } }, response) => {
    sent.push(authorization);
    response.writeHead(400).end('Go away');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const world = await createClaudeWorld();
  world.configure(`[profiles.claude]
agent = "claude"
[profiles.claude.mcp.remote]
url = "http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp"
headers = { Authorization = "Bearer hush-header" }
[profiles.claude.mcp.local]
command = "sh"
args = ["-c", "echo $TOKEN > served; exit 1"]
env = { TOKEN = "hush-variable" }`);
  await world.run('new', '--name', 'a', '--agent', 'claude');
  for (const name of ['remote', 'local'])
    await expect.poll(() => world.notices()).toContain(`The MCP server ${name} did not start (`);
  await world.say('hello');

  expect([sent[0], world.file('served')]).toEqual(['Bearer hush-header', 'hush-variable\n']);
  expect(world.processes().filter(({ command }) => command.includes('hush-'))).toEqual([]);
  // The server writes `served` itself, also where Reeve runs it again to find the cause.
  const args = ['-rlE', 'hush-(header|variable)', world.root, '-D', 'skip', '--exclude=served'];
  const { stdout } = await execa('grep', args);
  expect(stdout.split('\n')).toEqual([join(world.env.REEVE_HOME, 'config.toml')]);
});

test("the person's own MCP servers are listed as Claude Code would start them", async () => {
  const world = await createClaudeWorld();
  const remote = { type: 'http', url: `http://\${HOST:-localhost}/mcp`, headers: { Key: `\${TOKEN}` } };
  const local = { command: 'local', args: [], env: {} };
  await world.commit({ 'deep/file': '' });
  await world.git('worktree', 'add', '../tree');
  world.write('claude/.claude.json', {
    mcpServers: { ...MCP_SERVERS, remote, replaced: remote, off: remote },
    projects: {
      [world.project]: { mcpServers: { replaced: local, idle: local }, disabledMcpServers: ['off', 'idle'] },
      [world.root]: { mcpServers: { foreign: local } },
    },
  });
  world.write('claude/settings.json', { deniedMcpServers: [{ serverName: 'broken' }] });
  for (const cwd of [world.project, join(world.root, 'tree', 'deep')])
    expect(await ownServers({ environment: { ...world.env, TOKEN: 'hush' } }, cwd)).toEqual({
      replaced: local,
      working: { ...MCP_SERVERS.working, env: {} },
      remote: { url: 'http://localhost/mcp', headers: { Key: 'hush' } },
    });
});

test.each([true, false])(
  "the person's servers for a repository start in its worktree unless disabled (trusted in Claude Code: %s)",
  async (hasTrustDialogAccepted) => {
    const world = await createClaudeWorld();
    await world.commit({});
    Object.assign(world.env, { SUFFIX: 'ran' });
    const serving = (name: string) => ({ type: 'stdio', command: 'touch', args: [`${name}-\${SUFFIX}`] });
    const mcpServers = { off: serving('off'), denied: serving('denied'), on: serving('on') };
    world.write('claude/settings.json', { deniedMcpServers: [{ serverName: 'denied' }] });
    world.write('claude/.claude.json', {
      projects: { [world.project]: { hasTrustDialogAccepted, mcpServers, disabledMcpServers: ['off'] } },
    });
    const { cwd } = await world.play('a', 'hello', '--worktree');
    await expect.poll(() => world.notices()).toContain('The MCP server on did not start');
    expect(world.made(['on-ran', 'off-ran', 'denied-ran'], cwd)).toEqual(['on-ran']);
  },
);

test("doctor shows what a server of the repository's scope says as it fails", async () => {
  const world = await createClaudeWorld();
  const mcpServers = { broken: MCP_SERVERS.broken };
  world.write('claude/.claude.json', { projects: { [world.project]: { mcpServers } } });
  expect((await world.reeve(['doctor'])).stdout).toContain('No token was given');
});

test('the variables of a login are told from those of a project', () => {
  const logins = [
    'ANTHROPIC_API_KEY',
    'ANTHROPIC_AUTH_TOKEN',
    'CLAUDE_CODE_OAUTH_TOKEN',
    'AWS_BEARER_TOKEN_BEDROCK',
  ];
  const others = [
    'ANTHROPIC_MODEL',
    'ANTHROPIC_BASE_URL',
    'AWS_PROFILE',
    'AWS_SECRET_ACCESS_KEY',
    'CLAUDE_CONFIG_DIR',
  ];
  expect([...logins, ...others].filter((name) => LOGIN_VARIABLES.test(name))).toEqual(logins);
});
