import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ownMcpServers } from '../../src/agents/opencode/mcp.ts';
import type { Scene } from '../../src/demo/model/script.ts';
import { createStage } from '../conformance/stage.ts';
import { MCP_SERVERS, write } from '../rig/lived-in/furniture.ts';
import { noticesOf } from './servers.ts';

const { start, world } = createStage('opencode');

beforeAll(() => {
  const { root, env } = world();
  const local = ({ command, args }) => ({ type: 'local', command: [command, ...args] });
  const file = '.config/opencode/opencode.json';
  delete env.OPENCODE_PURE;
  write(root, {
    [file]: {
      ...JSON.parse(readFileSync(join(root, file), 'utf8')),
      mcp: {
        working: { ...local(MCP_SERVERS.working), environment: { PLACE: '{env:HOME}' } },
        broken: local(MCP_SERVERS.broken),
        off: { ...local(MCP_SERVERS.broken), enabled: false },
      },
    },
    '.config/opencode/plugin/faulty.js': 'export const faulty = (',
  });
});

test('each session is told of an MCP server and a plugin that failed, and who is billed', async () => {
  for (const _ of ['first', 'on the same server']) {
    const session = await start([[{ say: 'Ready' }]]);
    await session.run('wait');
    await expect
      .poll(async () => (await noticesOf(world(), session.name)).sort())
      .toEqual([
        expect.stringMatching(/^OpenCode goes on without .*faulty\.js/),
        expect.stringMatching(/^The MCP server broken did not start \(.+\)/),
      ]);
    expect((await session.record()).session.billing).toEqual({
      payer: "scripted API key in OpenCode's config",
    });
  }
  expect(await world().call('agent/list', { only: 'opencode' })).toMatchObject([
    { billing: { payer: "scripted API key in OpenCode's config" } },
  ]);
});

test("the person's enabled MCP servers are listed with their variables filled in", () => {
  expect(ownMcpServers(world().env)).toEqual({
    working: { ...MCP_SERVERS.working, env: { PLACE: world().root } },
    broken: { ...MCP_SERVERS.broken, env: {} },
  });
});

test.each<[string, Scene[number], string]>([
  ['output-limit', { acts: [{ say: 'Half of' }], stopReason: 'max_tokens' }, 'smaller steps'],
  ['policy', { acts: [{ say: 'No.' }], stopReason: 'refusal' }, 'Reword it'],
  [
    'spend-limit',
    [{ fail: 400, message: '{"error":{"message":"Your credit balance is too low"}}' }],
    '(Your credit balance is too low)',
  ],
  ['unknown-model', [{ fail: 404, errorType: 'not_found_error', message: 'model: m1' }], '--model'],
])('a turn fails with the cause %s, and the next step', async (cause, reply, words) => {
  const session = await start([reply]);
  await world().untilState(session.name, 'failed');
  const { lastTurn, failure } = (await session.record()).session;
  expect([lastTurn.cause, failure]).toEqual([cause, expect.stringContaining(words)]);
});

test.runIf(process.platform === 'linux')(
  'what commands leave running is listed, also after a crash, and ends one by one or with the session',
  async () => {
    const lines = [614, 615, 616].map((seconds) => `nohup sleep ${seconds} >/dev/null 2>&1 &`);
    const session = await start(
      [...lines, 'true'].map((run) => [{ run }]),
      '--access',
      'full',
    );
    const sleepers = () =>
      world()
        .processes()
        .filter(({ command }) => command.startsWith('sleep 61'));
    const listed = async () => (await session.record()).session.background ?? [];
    const texts = async () => (await listed()).map(({ text }) => text).sort();
    await expect.poll(texts).toEqual(lines);

    await world().killSupervisor();
    await world().run('ls');
    await expect.poll(async () => (await session.record()).session.link).toBe('open');
    const { id: task } = (await listed()).find(({ text }) => text === lines[0]);
    await world().call('session/stop-background', { session: session.id, task });
    await expect.poll(texts).toEqual(lines.slice(1));
    process.kill(sleepers().find(({ command }) => command.includes('615')).pid);
    await expect.poll(texts).toEqual(lines.slice(2));

    await world().start('keeper', 'Hello', '--agent', 'opencode');
    await world().run('wait', 'keeper');
    await session.run('stop');
    await expect.poll(sleepers).toEqual([]);
  },
);
