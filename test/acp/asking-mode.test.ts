import { expect, test } from 'vitest';
import { createFakeWorld } from './fake-world.ts';

type FakeWorld = Awaited<ReturnType<typeof createFakeWorld>>;
const modesSet = (world: FakeWorld) => world.paramsOf('session/set_mode').map(({ modeId }) => modeId);

test('`mode` is selected at the start, after a plan, after a resume, and when the agent leaves it', async () => {
  const world = await createFakeWorld({ offers: ['auto', 'load'], asking: 'mode = "default"' });
  await world.play('think it over', '--plan');
  await world.run('approve', (await world.untilRequest('a')).id);
  await world.run('wait', 'a');
  expect(modesSet(world)).toEqual(['default', 'plan', 'default']);

  await world.run('stop', 'a');
  await world.run('send', 'a', 'stop asking');
  await world.run('wait', 'a');
  expect(modesSet(world).slice(3)).toEqual(['default', 'default']);
  expect(await world.texts('notice')).toContainEqual(expect.stringMatching(/mode "auto".*put it back/));
});

test.each([
  ['lacks', ['auto'], 'careful', 'fake has no mode "careful". It has auto, default, read-only, plan.'],
  ['does not go into', ['auto', 'stuck'], 'default', 'fake stays in its mode "auto"'],
])('an agent that %s its asking mode gets no message', async (_, offers, mode, cause) => {
  const world = await createFakeWorld({ offers, asking: `mode = "${mode}"` });
  await world.reeve(['new', 'one', '--name', 'a', '--agent', 'fake']);
  await world.untilState('a', 'failed');
  expect((await world.record('a')).session.failure).toContain(cause);
  expect(world.paramsOf('session/prompt')).toEqual([]);
});

test("Claude Code's adapter is known by its name, and made to ask", async () => {
  const world = await createFakeWorld({ offers: ['auto', 'name=@agentclientprotocol/claude-agent-acp'] });
  await world.play('one');
  await world.run('wait', 'a');
  expect(modesSet(world)).toEqual(['default']);
});

test("Codex's adapter is made to ask, and plans by an option of its own", async () => {
  const offers = ['auto', 'collaboration', 'name=@agentclientprotocol/codex-acp'];
  const world = await createFakeWorld({ offers });
  await world.play('think it over', '--plan');
  await world.run('approve', (await world.untilRequest('a')).id);
  await world.run('wait', 'a');
  expect(modesSet(world)).toEqual(['read-only']);
  expect(world.paramsOf('session/set_config_option')).toMatchObject([
    { configId: 'collaboration_mode', value: 'plan' },
    { configId: 'collaboration_mode', value: 'default' },
  ]);
});
