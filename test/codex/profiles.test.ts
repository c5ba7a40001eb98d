import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { furtherConfig } from '../../src/agents/codex/config/profile.ts';
import { ROOT } from '../rig/places.ts';
import { createWorld } from '../rig/world.ts';

test('two accounts run side by side, and a profile reaches the model and can change between turns', async () => {
  const world = await createWorld();
  cpSync(world.env.CODEX_HOME, join(world.root, 'second'), { recursive: true });
  const profile = (instructions: string) => `[profiles.work]
agent = "codex"
home = "~/second"
effort = "high"
context_window = 100000
instructions = "${instructions}"
forbid_tools = ["shell"]
[profiles.work.mcp.ops]
command = "node"
args = [${JSON.stringify(join(ROOT, 'test', 'rig', 'mcp-server.js'))}]`;
  world.configure(profile('Speak like a reeve'));
  await world.start('own', 'hello');
  await world.run('wait', 'own');
  expect(world.calls.at(-1).body).toContain('"name":"exec_command"');
  await world.start('work', 'hello', '--agent', 'work');
  const session = await world.run('wait', 'work');

  expect(session).toMatchObject({ agent: 'codex', profile: 'work', mode: { effort: 'high' } });
  expect(session.context.size).toBeLessThanOrEqual(100_000);
  expect(world.calls.at(-1).body).toContain('Speak like a reeve');
  expect(world.calls.at(-1).body).not.toContain('"name":"exec_command"');
  expect(readdirSync(join(world.root, 'second'))).toContain('sessions');

  await world.start('beside', 'hello', '--agent', 'work');
  await world.run('wait', 'beside');
  world.configure(profile('Speak like a sailor').replace('["shell"]', '[]'));
  await world.run('send', 'work', 'again');
  await world.run('wait', 'work');
  expect(world.heard()).toEqual(['hello', 'again']);
  expect(world.calls.at(-1).body).toContain('"name":"exec_command"');
  expect(world.calls.at(-1).body).toContain('Speak like a sailor');
});

test('a fast tier that is refused before any work gives way to the default, and says so', async () => {
  const world = await createWorld({
    work: [[{ fail: 400, errorType: 'invalid service_tier' }], [{ say: 'Done slowly.' }]],
  });
  world.configure('[profiles.quick]\nagent = "codex"\ntier = "fast"');
  await world.start('a', 'work', '--agent', 'quick');
  await world.run('wait', 'a');
  expect(world.calls.map(({ body }) => JSON.parse(body).service_tier)).toEqual(['priority', undefined]);
  expect(world.heard()).toEqual(['work']);
  expect(await world.items('a')).toMatchObject([
    { kind: 'message' },
    { text: expect.stringContaining('fast tier was refused') },
    { text: 'Done slowly.' },
  ]);
});

test('a skill is listed as a command, and called by its name', async () => {
  const world = await createWorld();
  const skill = join(world.env.CODEX_HOME, 'skills', 'tidy');
  mkdirSync(skill, { recursive: true });
  writeFileSync(
    join(skill, 'SKILL.md'),
    '---\nname: tidy\ndescription: Tidies up\n---\nSweep the floor twice.\n',
  );
  const { id: session } = await world.run('new', '--name', 'a');
  expect(await (await world.connect()).call('session/commands', { session })).toContainEqual({
    name: 'tidy',
    description: 'Tidies up',
  });
  await world.run('send', 'a', '/tidy the kitchen');
  await world.run('wait', 'a');
  expect(world.calls.at(-1).body).toContain('Sweep the floor twice.');
});

test("a profile's further config and threshold reach Codex, and a message's effort lasts for one turn", async () => {
  const world = await createWorld({ full: [{ acts: [{ say: 'OK' }], contextTokens: 70_000 }] });
  world.configure(
    '[profiles.codex]\nagent = "codex"\ncompact_tokens = 60000\nconfig.model_verbosity = "high"',
  );
  await world.start('a', 'hello');
  await world.run('wait', 'a');
  for (const words of [['full', '--effort', 'xhigh'], ['again']]) {
    await world.run('send', 'a', ...words);
    await world.run('wait', 'a');
  }
  expect(world.calls.map(({ purpose }) => purpose)).toEqual(['turn', 'turn', 'compaction', 'turn']);
  const [first, second, , last] = world.calls.map(({ body }) => JSON.parse(body));
  expect(first.text.verbosity).toBe('high');
  expect([second.reasoning.effort, last.reasoning.effort]).toEqual(['xhigh', first.reasoning.effort]);
});

test.each([
  [{ sandbox_mode: 'danger-full-access' }, 'Use its `access`'],
  [{ sandbox_workspace_write: { network_access: true } }, 'could widen'],
  [{ 'features.hooks': false }, 'in quotes'],
  [{ features: { goals: true } }, 'not for a profile'],
  [{ mcp_servers: { ops: { enabled: true } } }, 'could widen'],
  [{ mcp_servers: [] }, 'replace a table'],
])('further config that would widen access, or undo what Reeve sets, is refused: %j', (config, why) => {
  expect(() => furtherConfig({ config }, { mcp_servers: { ops: { enabled: false } } })).toThrow(why);
});

test.each([
  { mcp_servers: { ops: { tools: { deploy: { approval_mode: 'auto' } } } } },
  { apps: { mail: { enabled: true } } },
  { apps: { mail: { destructive_enabled: true } } },
  { apps: { mail: { tools: { send: { approval_mode: 'writes' } } } } },
  { apps: { notes: { tools: { erase: { enabled: true } } } } },
])('further config makes no exception to a limit on all tools or apps: %j', (config) => {
  const own = {
    mcp_servers: { ops: { default_tools_approval_mode: 'prompt' } },
    apps: {
      _default: { enabled: false, destructive_enabled: false, default_tools_approval_mode: 'prompt' },
      notes: { default_tools_enabled: false },
    },
  };
  expect(() => furtherConfig({ config }, own)).toThrow('could widen');
  expect(furtherConfig({ config }, {})).toEqual(config);
});
