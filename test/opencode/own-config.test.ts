/** A person whose own config allows much and denies some, with a profile on top. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import type { Scene } from '../../src/demo/model/script.ts';
import { createStage } from '../conformance/stage.ts';

const stage = createStage('opencode');
const { scenes, world } = stage;
const start = (scene: Scene, ...flags: string[]) => stage.start(scene, '--agent', 'artist', ...flags);

beforeAll(() => {
  const { env, root, configure } = world();
  env.OPENCODE_CONFIG_CONTENT = `{
    // Comments are allowed here.
    "subagent_depth": 2,
    "permission": { "edit": "allow", "bash": { "*": "allow", "rm *": "deny" }, "skill": "ask", "*_erase": "deny" },
    "agent": { "general": { "permission": { "task": "allow", "bash": { "touch *": "allow" } } } },
    "command": { "greet": { "template": "Greet $ARGUMENTS.", "description": "Says hello" } },
  }`;
  const skill = join(root, '.config/opencode/skills/tidy');
  mkdirSync(skill, { recursive: true });
  writeFileSync(join(skill, 'SKILL.md'), '---\nname: tidy\ndescription: Tidies up\n---\nPut it all away.\n');
  configure(`[profiles.artist]
agent = "opencode"
instructions = "Always rhyme."
forbid_tools = ["glob"]
mcp.art = { command = "node", args = ["${join(import.meta.dirname, 'mcp-server.js')}"] }
`);
});

test('a sub-agent two levels down asks about what the config allows, and what it denies stays denied', async () => {
  scenes['Pass it on.'] = [[{ delegate: 'Do it.', name: 'grandchild' }]];
  scenes['Do it.'] = [[{ run: 'rm README.md' }], [{ run: 'touch deep' }]];
  const session = await start([[{ delegate: 'Pass it on.', name: 'child' }]]);
  const request = await session.request();
  expect(request).toMatchObject({ command: 'touch deep', subagent: 'grandchild' });
  expect(world().file('README.md')).not.toBeNull();

  await world().killSupervisor();
  await world().run('approve', request.id);
  const { subagents, tokens } = await session.run('wait');
  expect(world().file('deep')).toBe('');
  expect(subagents).toMatchObject([{ status: 'done' }, { status: 'done' }]);
  expect(tokens.output).toBe(7 * 20);
});

test("a profile's MCP tool is asked about with its input, and the image that it makes has a path", async () => {
  const session = await start([[{ tool: 'art_draw', input: { subject: 'a cat' } }]]);
  const request = await session.request();
  expect(request).toMatchObject({ kind: 'tool', tool: 'art_draw', input: expect.stringContaining('a cat') });
  await world().run('approve', request.id);
  await session.run('wait');
  const { files } = await session.run('show');
  expect(files.map(existsSync)).toEqual([true]);

  expect(session.input()).toContain('Always rhyme.');
  const tools = JSON.parse(session.input()).tools.map(({ name }: { name: string }) => name);
  expect(tools.filter((name: string) => /^art_|^g/.test(name))).toEqual(['art_draw', 'grep']);
});

test('a skill is left to the person even with full access', async () => {
  const skill = await start([[{ tool: 'skill', input: { name: 'tidy' } }]], '--access', 'full');
  const request = await skill.request();
  expect(request).toMatchObject({ kind: 'permission', permissions: ['skill tidy'] });
  await world().run('deny', request.id, '--reason', 'No tidying');
  await skill.run('wait');
  expect(skill.input()).toContain('No tidying');
});

test('a web request, which OpenCode fails to list, outlives a crash of the supervisor', async () => {
  const web = await start([[{ tool: 'webfetch', input: { url: world().model.url } }]]);
  const request = await web.request();
  expect(request).toMatchObject({ kind: 'tool', tool: 'webfetch', onlyReadsWeb: true });
  await world().killSupervisor();
  await world().run('ls');
  await expect.poll(web.record).toMatchObject({ session: { link: 'open' }, requests: [{ id: request.id }] });
  await world().run('deny', request.id, '--reason', 'Stay offline');
  await web.run('wait');
  expect(web.input()).toContain('Stay offline');
});

test('plan mode forbids edits, although the config allows them', async () => {
  const session = await start([[{ create: 'early', content: 'x' }], [{ say: 'The plan.' }]], '--plan');
  expect(await session.request()).toMatchObject({ kind: 'plan', plan: 'The plan.' });
  expect(world().file('early')).toBeNull();
});

test("the person's commands are listed and can be called", async () => {
  const session = await start([[{ say: 'Ready' }]]);
  const connection = await world().connect();
  const commands = await connection
    .call('session/commands', { session: session.id })
    .finally(() => connection.close());
  expect(commands).toContainEqual({ name: 'greet', description: 'Says hello' });
  await session.run('send', '/greet the world');
  await session.run('wait');
  expect(session.input()).toContain('Greet the world.');
  expect(await session.deliveries()).toMatchObject({ '/greet the world': 'delivered' });
});
