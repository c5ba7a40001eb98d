/** What Reeve does with any agent and the conformance scenarios leave out, on OpenCode 2 and in one world. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { toItem } from '../../src/agents/opencode/items.ts';
import { READ_EVENTS } from '../../src/agents/opencode/v2/protocol.ts';
import { partOf } from '../../src/agents/opencode/v2/translate.ts';
import { UNSHOWN } from '../../src/agents/opencode/v2/unshown.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import type { Scene } from '../../src/demo/model/script.ts';
import { noticesOf } from '../opencode/servers.ts';
import { cleanUpAfterAll } from '../rig/clean-up.ts';
import { expectCovered } from '../rig/coverage.ts';
import { write } from '../rig/lived-in/furniture.ts';
import { inTerminal, outside } from '../rig/outside.ts';
import { REEVE } from '../rig/places.ts';
import { createWorld, gate, type World } from '../rig/world.ts';

const CONFIG = '.config/opencode/opencode.json';
const SKILL = '.config/opencode/skills/birds';

const scenes: Record<string, Scene> = { Hello: [[{ say: 'All is well' }]] };
const defer = cleanUpAfterAll();
let world: World;
let config: object;

const start = (name: string, text: string, ...flags: string[]) =>
  world.start(name, text, '--agent', 'opencode', ...flags);
const callsOf = (opening: string) =>
  world.calls.filter(({ purpose, messages }) => purpose === 'turn' && messages[0]?.includes(opening));

async function say(name: string, text: string) {
  await world.run('send', name, text);
  await world.run('wait', name);
}

beforeAll(async () => {
  world = await createWorld(scenes, defer);
  const usual = JSON.parse(readFileSync(join(world.root, CONFIG), 'utf8'));
  delete usual.provider.scripted.options.apiKey;
  usual.provider.scripted.env = ['SCRIPTED_API_KEY'];
  world.env.SCRIPTED_API_KEY = 'old-key';
  config = { ...usual, experimental: { schedules: true, artifacts: true, todo: true } };
  write(world.root, {
    [CONFIG]: config,
    [`${SKILL}/SKILL.md`]: '---\nname: birds\ndescription: About birds\n---\nSee list.md.',
    [`${SKILL}/list.md`]: 'The heron.',
  });
  await world.git('init', '-b', 'main');
  await world.git('commit', '--allow-empty', '-m', 'Begin');
  await start('first', 'Hello');
  await world.run('wait', 'first');
});

test('each event is read, or listed with a reason', async () => {
  const { agentFiles } = resolvePaths(world.env);
  const name = readdirSync(agentFiles).find((file) => /^opencode2-\w+\.json$/.test(file));
  const { url, password } = JSON.parse(readFileSync(join(agentFiles, name), 'utf8'));
  expect((await fetch(`${url}/api/session`)).status).toBe(401);
  const headers = { authorization: `Basic ${btoa(`opencode:${password}`)}` };
  const { paths } = await (await fetch(`${url}/openapi.json`, { headers })).json();
  const types = paths['/api/event'].get.parameters.find(({ name }) => name === 'types');
  expectCovered(types.schema.anyOf[0].enum, [...READ_EVENTS], UNSHOWN.events);
});

test("each tool has a form of its own or is listed, and of the person's experiments none schedules or publishes", () => {
  const tools: string[] = JSON.parse(callsOf('Hello')[0].body).tools.map(({ name }) => name);
  const state = {
    status: 'completed' as const,
    input: { command: 'ls', path: 'a', todos: [] },
    metadata: {},
  };
  const place = { sessionID: 's', messageID: 'm', cwd: '/' };
  const setting = { cwd: '/', generated: '/', subagent: null, prompt: 'p' };
  const itemOf = (name: string) =>
    toItem(partOf({ type: 'tool', id: 'c', name, state, time: { created: 0 } }, place), setting);
  expectCovered(
    tools,
    tools.filter((tool) => itemOf(tool)?.kind !== 'tool'),
    UNSHOWN.tools,
  );
  expect(tools).toContain('todowrite');
});

test("a skill's files and output that was cut short are read unasked, and other files outside are not", async () => {
  const read = (path: string) => [{ tool: 'read', input: { path } }];
  scenes.Count = [[{ run: 'seq 100000' }]];
  await world.run('send', 'first', 'Count');
  await world.run('approve', (await world.untilRequest('first')).id);
  await world.run('wait', 'first');
  const [whole] = /\/[^\s"\\]+\/opencode\/[^\s"\\\]]*\w/.exec(callsOf('Hello').at(-1).toolResults.at(-1));

  scenes.Study = [read(whole), read(join(world.root, SKILL, 'list.md')), read(join(world.root, CONFIG))];
  await world.run('send', 'first', 'Study');
  const request = await world.untilRequest('first');
  expect(callsOf('Hello').at(-1).toolResults.slice(-2)).toEqual([
    expect.stringMatching(/\b42\b/),
    expect.stringContaining('The heron.'),
  ]);
  await world.run('deny', request.id);
  await world.run('wait', 'first');
});

test('it delegates unasked, and gets the work in its worktree', async () => {
  const input = { id: 'cart', agent: 'opencode', prompt: 'Add a cart' };
  scenes['Have a cart made'] = [[{ server: 'reeve', mcp: 'delegate', input }], [{ say: 'Handed over.' }]];
  scenes['Add a cart'] = [[{ create: 'cart.txt', content: 'a cart' }], [{ say: 'It has four wheels.' }]];
  const { cwd } = await start('lead', 'Have a cart made', '--worktree', '--delegate', '2');
  await expect.poll(() => callsOf('Have a cart made').at(-1)?.messages.at(-1)).toContain('four wheels');
  expect(readFileSync(join(cwd, 'cart.txt'), 'utf8')).toBe('a cart\n');
  expect(await world.items('lead')).toContainEqual(
    expect.objectContaining({ title: 'Delegate cart to opencode: Add a cart' }),
  );
  expect(callsOf('Have a cart made')[0].body).toContain('Do not wait, sleep or poll');
  expect(callsOf('Add a cart')[0].body).not.toContain('cancel_child');
  await world.run('stop', 'lead');
});

test('a turn goes on through a change of config, but not through one that takes the plugin away', async () => {
  const [changed, unguarded] = [gate(), gate()];
  scenes.Meanwhile = [
    [{ until: changed.until }, { run: 'touch asked' }],
    [{ until: unguarded.until }, { run: 'touch unasked' }],
  ];
  const { id } = (await world.record('first')).session;
  await world.run('send', 'first', 'Meanwhile');
  await world.untilModelHears('Meanwhile');
  write(world.root, { [CONFIG]: { ...config, commands: { greet: { template: 'Greet.' } } } });
  await expect
    .poll(() => world.call('session/commands', { session: id }))
    .toContainEqual(expect.objectContaining({ name: 'greet' }));
  changed.open();
  await world.run('approve', (await world.untilRequest('first')).id);
  await expect.poll(() => world.file('asked')).toBe('');

  const policies = [{ action: 'plugin.use', resource: '*', effect: 'deny' }];
  write(world.root, { [CONFIG]: { ...config, policies } });
  onTestFinished(() => write(world.root, { [CONFIG]: config }));
  await expect
    .poll(() => noticesOf(world, 'first'))
    .toContainEqual(expect.stringContaining("does not run Reeve's plugin"));
  await expect.poll(async () => (await world.record('first')).session.state).not.toBe('working');
  unguarded.open();
  expect(world.file('unasked')).toBeNull();
});

test("the person goes on in OpenCode's own interface, and comes back", async () => {
  await start('old', 'Hello');
  await world.run('wait', 'old');
  scenes.meanwhile = [[{ say: 'Done over there' }]];
  const terminal = inTerminal(world, process.execPath, [REEVE, 'open', 'old']);
  await terminal.waitFor('All is well');
  terminal.write('meanwhile');
  await terminal.waitFor('meanwhile');
  terminal.write('\r');
  await terminal.waitFor('Done over there');
  terminal.write('/exit');
  await terminal.waitFor('/exit');
  terminal.write('\r');
  await terminal.waitFor('old is back in Reeve.');

  await say('old', 'once more');
  const items = (await world.items('old')).filter(({ kind }) => kind !== 'notice');
  const story = ['Hello', 'All is well', 'meanwhile', 'Done over there', 'once more', 'OK'];
  expect(items.map(({ text }) => text)).toEqual(story);
  expect(world.processes().filter(({ command }) => command.includes('--service'))).toEqual([]);
});

test('a new login serves the retry of a refused one, and the session says who is billed', async () => {
  const billing = async () => (await world.record('first')).session.billing;
  expect(await billing()).toEqual({ payer: 'scripted API key in SCRIPTED_API_KEY' });
  scenes.Refused = [[{ fail: 401 }]];
  await world.run('send', 'first', 'Refused');
  await world.untilState('first', 'failed');

  const login = [
    {
      id: 'cred_new',
      label: 'new',
      active: true,
      integrationID: 'scripted',
      value: { type: 'key', key: 'new-key' },
    },
  ];
  write(world.root, { 'login.json': JSON.stringify(login) });
  await outside(world, 'opencode', ['auth', 'import', '--standalone', join(world.root, 'login.json')]);
  await say('first', 'Again');
  expect(await billing()).toEqual({ payer: 'scripted API key from `opencode auth login`' });
});
