import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Scene } from '../../src/demo/model/script.ts';
import { listenForMcp } from '../rig/mcp-by-url.ts';
import { ROOT } from '../rig/places.ts';
import { createWorld } from '../rig/world.ts';

const [, EXAMPLE] = /```toml\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs', 'acp.md'), 'utf8')) ?? [];

async function withDocumentedConfig(scenes: Record<string, Scene> = {}, more = '') {
  const world = await createWorld(scenes);
  world.configure(`${EXAMPLE}\n${more}`);
  return world;
}

test('a check shakes hands and leaves no process, and knows the models once there was a session', async () => {
  const world = await withDocumentedConfig({}, '[agents.gone]\ncommand = ["no-such-agent"]');
  await world.run('daemon', 'start');
  const connection = await world.connect();
  const inspect = async (only: string) => (await connection.call('agent/list', { only }))[0];
  expect(await inspect('gone')).toMatchObject({ status: 'missing' });
  expect(await inspect('oc')).toMatchObject({ status: 'ready', version: expect.any(String), models: [] });
  expect(world.processes().filter(({ command }) => /opencode\S* acp/.test(command))).toEqual([]);

  await world.start('a', 'Hello', '--agent', 'oc');
  await world.run('wait', 'a');
  expect((await inspect('oc')).models.map(({ id }) => id)).toEqual(['scripted/m1', 'scripted/m2']);
  connection.close();
});

test("a profile's instructions and MCP servers reach the model, and a forbidden task tool does not", async () => {
  const server = JSON.stringify(join(ROOT, 'test', 'rig', 'mcp-server.js'));
  const profile = `[profiles.ops]
agent = "oc"
instructions = "Be brief."
mcp.ops = { command = "node", args = [${server}] }`;
  const world = await withDocumentedConfig({}, profile);
  await world.start('a', 'Hello', '--agent', 'ops');
  await world.run('wait', 'a');
  const { body } = world.calls[0];
  const tools = JSON.parse(body).tools.map(({ name }) => name);
  expect(body).toContain('Be brief.');
  expect(tools).toContain('ops_deploy');
  expect(tools).not.toContain('task');
});

test('a denial that takes other calls with it leaves no request behind, and its reason goes out next', async () => {
  const world = await withDocumentedConfig({ both: [[{ run: 'touch one' }, { run: 'touch two' }]] });
  await world.start('a', 'both', '--agent', 'oc');
  const request = await world.untilRequest('a');
  await world.run('deny', request.id, '--reason', 'Not now');
  await world.untilModelHears('Not now');
  await world.untilState('a', 'idle');
  expect([world.file('one'), world.file('two')]).toEqual([null, null]);
});

test('a command that exits with an error is shown as failed, with its output', async () => {
  const world = await withDocumentedConfig({ fail: [[{ run: 'echo oops; exit 3' }]] });
  await world.start('a', 'fail', '--agent', 'oc', '--access', 'full');
  await world.run('wait', 'a');
  expect((await world.items('a'))[1]).toMatchObject({ status: 'failed', exitCode: 3, output: 'oops\n' });
});

test("a profile's headers reach its MCP server, and each refusal of a provider fails with its own cause", async () => {
  const refusals = {
    'spend-limit': [{ fail: 400, message: 'Your credit balance is too low to access the API.' }],
    'unknown-model': [{ fail: 404, message: 'The model `m1` does not exist' }],
    policy: { acts: [{ say: 'No.' }], stopReason: 'refusal' },
  };
  const { url, headers } = await listenForMcp();
  const world = await withDocumentedConfig(
    Object.fromEntries(Object.entries(refusals).map(([cause, reply]) => [cause, [reply]])),
    `[profiles.far]\nagent = "oc"\nmcp.far = { url = "${url}", headers = { X-Token = "t0ken" } }`,
  );
  await world.start('a', 'Hello', '--agent', 'far');
  await world.run('wait', 'a');
  expect(headers[0]).toMatchObject({ 'x-token': 't0ken' });
  for (const cause of Object.keys(refusals)) {
    await world.run('send', 'a', cause);
    await expect.poll(async () => (await world.record('a')).session.lastTurn).toMatchObject({ cause });
  }
});
