import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ownMcpServers } from '../../src/agents/codex/config/home.ts';
import { toItem } from '../../src/agents/codex/items.ts';
import { ThreadItem } from '../../src/agents/codex/protocol.ts';
import { startServer } from '../moves/codex-rig.ts';
import { MCP_SERVERS, write } from '../rig/lived-in/furniture.ts';
import { addConfig, createCodexWorld, serve } from './rig.ts';

const STOPPED = 'echo x > a; echo x > .git/b';
const inBackground = (cmd: string, more = {}) => ({
  tool: 'exec_command',
  input: { cmd, yield_time_ms: 250, ...more },
});

test.each(['gpt-5.5', 'gpt-6.3-astra'])(
  'on %s a command that the sandbox stops at once is shown as failed',
  async (model) => {
    const world = await createCodexWorld();
    await world.commitAll();
    await world.open('a', '--model', model);
    await world.run('stop', 'a');
    await world.run('resume', 'a');
    await world.play('a', 'echo before', STOPPED, 'echo after');
    const failed = {
      text: STOPPED,
      status: 'failed',
      output: expect.stringContaining('Read-only file system'),
    };
    expect(await world.ofKind('a', 'command')).toMatchObject([
      { status: 'done' },
      failed,
      { status: 'done' },
    ]);

    world.scenes['findings.'] = [[{ run: STOPPED }]];
    await world.run('review', 'a');
    await world.run('wait', 'a');
    expect((await world.ofKind('a', 'command')).slice(3)).toMatchObject([failed]);
  },
);

test('a failing MCP server, a failing hook and a fault in the config are each named', async () => {
  const world = await createCodexWorld();
  addConfig(world, { mcp_servers: { ...MCP_SERVERS, missing: { command: '/no/such/program' } } });
  write(world.env.CODEX_HOME, {
    'rules/default.rules': 'prefix_rule(',
    'hooks.json': { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'exit 1' }] }] } },
  });
  const { client, kill } = await startServer(world, join(world.root, 'own.sock'));
  const [{ key, currentHash }] = (await client.call('hooks/list', { cwds: [world.project] })).data[0].hooks;
  await kill();
  addConfig(world, { hooks: { state: { [key]: { trusted_hash: currentHash } } } });

  await world.start('a', 'hello');
  await world.run('wait', 'a');
  await expect
    .poll(() => world.notices('a'))
    .toContain('The MCP server broken did not start (it ended before it answered)');
  const notices = await world.notices('a');
  expect(notices).toMatch(/The MCP server missing did not start \(.*No such file/);
  expect(notices).toMatch(/default\.rules/);
  expect(notices).toContain('A stop hook failed');
  expect(notices).not.toMatch(/working|bubblewrap/);
  expect(await world.call('session/mcp', { session: (await world.record('a')).session.id })).toMatchObject([
    { name: 'broken', state: 'failed', cause: 'it ended before it answered' },
    { name: 'missing', state: 'failed' },
    { name: 'working', state: 'connected' },
  ]);
});

test("`doctor` is given the person's enabled MCP servers, with their headers", async () => {
  const world = await createCodexWorld();
  const remote = {
    url: 'http://127.0.0.1/mcp',
    bearer_token_env_var: 'TOKEN',
    http_headers: { A: 'a' },
    env_http_headers: { B: 'B', C: 'UNSET' },
  };
  addConfig(world, {
    mcp_servers: { local: { command: 'ops' }, off: { command: 'ops', enabled: false }, remote },
  });
  expect(ownMcpServers({ ...world.env, TOKEN: 'made-up', B: 'b' })).toEqual({
    local: { command: 'ops', args: [], env: {} },
    remote: { url: remote.url, headers: { A: 'a', B: 'b', Authorization: 'Bearer made-up' } },
  });
});

test('Codex can make no goal of its own, and one that an imported thread has rests', async () => {
  const world = await createCodexWorld();
  const { client, kill } = await startServer(world, join(world.root, 'own.sock'));
  const { thread } = await client.call('thread/start', { cwd: world.project });
  world.scenes.hello = [[{ until: new Promise(() => {}) }]];
  await client.call('turn/start', { threadId: thread.id, input: [{ type: 'text', text: 'hello' }] });
  await world.untilModelHears('hello');
  await client.call('thread/goal/set', { threadId: thread.id, objective: 'Go on for ever' });
  await kill();

  await world.run('import', thread.id, '--agent', 'codex', '--name', 'a');
  expect(await world.play('a', { tool: 'create_goal', input: { objective: 'Another' } })).toEqual([
    'unsupported call: create_goal',
  ]);
  await world.run('stop', 'a');
  await world.run('resume', 'a');
  await world.run('send', 'a', 'once more');
  await world.run('wait', 'a');
  expect(world.calls).toHaveLength(4);
  expect(await world.notices('a')).toMatch(/goal of Codex's own: Go on for ever\nIt rests/);
});

test("the limit shown is the one that binds, and never another model's", async () => {
  const world = await createCodexWorld();
  await world.open('a');
  async function shownAfter(limits: object) {
    world.scenes.work = [{ acts: [{ say: 'OK' }], ...limits }];
    await world.run('send', 'a', 'work');
    await world.run('wait', 'a');
    return (await world.call('overview/read', {})).rateLimits.map(({ usedPercent }) => usedPercent);
  }
  expect(await shownAfter({ limitPercent: 97 })).toEqual([97]);
  expect(await shownAfter({ limitPercent: 97, modelLimit: { name: 'gpt-5.5', percent: 0 } })).toEqual([97]);
  expect(await shownAfter({ limitPercent: 97, modelLimit: { name: 'another', percent: 100 } })).toEqual([97]);
  expect(await shownAfter({ limitPercent: 97, modelLimit: { name: 'GPT-5.5', percent: 99 } })).toEqual([99]);
});

test('a refusal for money, a policy or the model gives its cause and next step, and no JSON', async () => {
  const world = await createCodexWorld();
  let refusal = {};
  const provider = await serve((request, response) => {
    const { status, code } = refusal;
    request.resume();
    response.writeHead(status).end(JSON.stringify({ error: { code, message: 'So it says' } }));
  });
  addConfig(world, {
    model_providers: { scripted: { base_url: `${provider}/v1` } },
  });
  await world.open('a');
  for (const [status, code, expected] of [
    [429, 'project_spend_limit_exceeded', /^The account's spending limit .* Raise the limit/],
    [429, 'insufficient_quota', /^The account's spending limit/],
    [400, 'cyber_policy', /^The provider refused this under its usage policy .* will not help/],
    [404, 'model_not_found', /^The model does not exist.* --model/],
    [400, 'unheard_of', /^The turn failed \(So it says\)\./],
  ]) {
    refusal = { status, code };
    await world.reeve(['send', 'a', code]);
    await world.reeve(['wait', 'a']);
    expect((await world.record('a')).session.failure).toMatch(expected);
  }
});

test('commands that outlast their turn are listed, and can be stopped one by one', async () => {
  const world = await createCodexWorld();
  const listed = async () => (await world.record('a')).session.background;
  const running = () => world.processes().flatMap(({ command }) => /^sleep (60\d)/.exec(command)?.[1] ?? []);
  await world.open('a');
  await world.play(
    'a',
    inBackground('sleep 601'),
    inBackground('sleep 602'),
    inBackground('until [ -e go ]; do sleep 0.1; done'),
    'true',
  );
  expect(await listed()).toMatchObject([{ kind: 'command', text: 'sleep 601' }, { text: 'sleep 602' }, {}]);
  write(world.project, { go: '' });
  await expect.poll(listed).toHaveLength(2);

  await world.call('session/stop-background', {
    session: (await world.record('a')).session.id,
    task: (await listed())[0].id,
  });
  expect(await listed()).toMatchObject([{ text: 'sleep 602' }]);
  await expect.poll(running).toEqual(['602']);
  await expect.poll(async () => (await world.ofKind('a', 'command'))[0].status).toBe('interrupted');
  await world.run('interrupt', 'a');
  await expect.poll(listed).toEqual([]);
  await expect.poll(running).toEqual([]);
});

test('what is typed into an approved terminal is asked about, can be denied, and is shown', async () => {
  const world = await createCodexWorld();
  const typing = (chars: string) => (call) => {
    const [, id] = /session ID (\d+)/.exec(call.toolResults[0]);
    return [{ tool: 'write_stdin', input: { session_id: Number(id), chars } }];
  };
  const shell = inBackground('sh', {
    tty: true,
    sandbox_permissions: 'require_escalated',
    justification: 'why',
  });
  world.scenes.work = [[shell], typing('touch no\n'), typing('touch yes\n')];
  await world.start('a', 'work');
  await world.run('approve', (await world.untilRequest('a')).id);
  const request = await world.untilRequest('a');
  expect(request).toMatchObject({
    kind: 'command',
    command: 'touch no',
    extras: [expect.stringContaining('typed into')],
  });
  await world.run('deny', request.id);
  await world.run('approve', (await world.untilRequest('a')).id);
  await world.run('wait', 'a');
  await expect.poll(() => [world.file('no'), world.file('yes')]).toEqual([null, '']);
  expect(await world.ofKind('a', 'tool')).toMatchObject([{ text: 'write_stdin', input: 'touch yes\n' }]);
});

test('a message that asks for attention is shown, and marked', async () => {
  const world = await createCodexWorld();
  await world.open('a', '--model', 'gpt-6.3-astra');
  await world.play('a', {
    tool: 'send_message_to_user_async',
    input: { message: 'The disk is nearly full.' },
  });
  expect((await world.items('a')).slice(1, 3)).toMatchObject([
    { kind: 'text', text: 'The disk is nearly full.' },
    { kind: 'notice', level: 'warning' },
  ]);
});

test("an MCP result's structured content is shown, once", () => {
  const outputOf = (content: object[]) => {
    const result = { content, structuredContent: { rows: 3 } };
    const call = {
      type: 'mcpToolCall',
      id: '1',
      status: 'completed',
      server: 'db',
      tool: 'count',
      arguments: {},
      result,
    };
    return toItem(ThreadItem.parse(call), { subagent: null, status: 'done' }).output;
  };
  expect(JSON.parse(outputOf([]))).toEqual({ rows: 3 });
  expect(outputOf([{ type: 'text', text: '{"rows":3}' }])).toBe('{"rows":3}');
});

test('a restart waits for a command that has outlasted its turn, which it would end', async () => {
  const world = await createCodexWorld();
  await world.open('a');
  await world.play('a', inBackground('until [ -e go ]; do sleep 0.1; done; touch finished'));
  const restart = world.reeve(['daemon', 'restart']);
  const [said] = await once(restart.stderr, 'data');
  expect(String(said)).toMatch(/Waiting for a \(has .* in the background\)/);
  write(world.project, { go: '' });
  expect([(await restart).exitCode, world.file('finished')]).toEqual([0, '']);
});
