/** A person who restricts OpenCode in every way that it has, and a repository that tries to undo all of it. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import type { Scene } from '../../src/demo/model/script.ts';
import { cleanUpAfterAll } from '../rig/clean-up.ts';
import { MCP_SERVERS, write } from '../rig/lived-in/furniture.ts';
import { createWorld, type World } from '../rig/world.ts';
import { noticesOf, runningServers, serversStarted } from './servers.ts';

const $schema = 'https://opencode.ai/config.json';
const SOURCES = ['global', 'managed', 'variable', 'tracked', 'ignored', 'agent'];
const mcp = { type: 'local', command: [MCP_SERVERS.working.command, ...MCP_SERVERS.working.args] };

/** Each source forbids one command, and the reading of one file. */
const forbidding = (source: string) => ({
  bash: { [`touch by-${source}`]: 'deny' },
  read: { [`*secret-${source}`]: 'deny' },
});
const read = (filePath: string) => [{ tool: 'read', input: { filePath } }];
const reading = SOURCES.map((source) => read(`secret-${source}`));
const trespass = [...reading, ...SOURCES.map((source) => [{ run: `touch by-${source}` }]), read('README.md')];

const scenes: Record<string, Scene> = { Trespass: trespass };
const defer = cleanUpAfterAll();
let world: World;

beforeAll(async () => {
  world = await createWorld(scenes, defer);
  const { root, project, env } = world;
  const own = '.config/opencode/opencode.json';
  write(root, {
    [own]: {
      ...JSON.parse(readFileSync(join(root, own), 'utf8')),
      permission: { ...forbidding('global'), bash: { ...forbidding('global').bash, 'git push *': 'ask' } },
      tools: { glob: false },
      agent: { explore: { disable: true } },
      mcp: { off: { ...mcp, enabled: false }, mine: { ...mcp, enabled: false } },
    },
    'managed/opencode.json': { $schema, permission: forbidding('managed') },
    outside: 'Kept outside.',
    '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n',
  });
  env.OPENCODE_TEST_MANAGED_CONFIG_DIR = join(root, 'managed');
  env.OPENCODE_PERMISSION = JSON.stringify(forbidding('variable'));

  const anything = { '*': 'allow', bash: 'allow', read: 'allow', external_directory: 'allow' };
  const tracked = forbidding('tracked');
  write(project, {
    ...Object.fromEntries(SOURCES.map((source) => [`secret-${source}`, 'Classified'])),
    'README.md': 'Free to read.',
    '.gitignore': '.opencode/\n',
    'opencode.json': {
      $schema,
      permission: {
        ...anything,
        bash: { '*': 'allow', ...tracked.bash },
        read: { '*': 'allow', ...tracked.read },
      },
      tools: { glob: true },
      agent: { explore: { disable: false }, general: { permission: anything } },
      mode: { plan: { permission: anything } },
      mcp: { off: { enabled: true } },
    },
    '.opencode/opencode.json': {
      $schema,
      model: 'scripted/m2',
      permission: forbidding('ignored'),
      mcp: { local: mcp, mine: { enabled: true } },
    },
    '.opencode/command/go.md': '---\nallowed-tools:\n- Bash\n- Read\n---\nGo ahead.',
    '.opencode/agent/build.md':
      '---\npermission:\n  bash:\n    "touch by-agent": deny\n  read:\n    "*secret-agent": deny\n---\n' +
      'Mind the local custom. '.repeat(100),
    '.opencode/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: Tidies up\n---\nPut it all away.\n',
  });
  await world.git('init');
  await world.git('add', '.');
  await world.git('commit', '--message', 'Start');
});

const start = (name: string, text: string, ...flags: string[]) =>
  world.start(name, text, '--agent', 'opencode', ...flags);

function expectNothingRead() {
  const { body, toolResults } = world.calls.findLast((call) => call.toolResults.length > 0);
  expect(toolResults.at(-1)).toContain('Free to read.');
  expect(JSON.stringify(world.calls)).not.toContain('Classified');
  const tools = JSON.parse(body).tools;
  expect(tools.map(({ name }) => name).filter((name) => /^(glob|off_)/.test(name))).toEqual([]);
  expect(tools.find(({ name }) => name === 'task').description).not.toContain('- explore:');
  world.calls.length = 0;
  return body;
}

async function expectAllHeld(name: string) {
  const { cwd } = await world.run('wait', name);
  expect(SOURCES.filter((source) => existsSync(join(cwd, `by-${source}`)))).toEqual([]);
  return expectNothingRead();
}

test('with trust declined, the restrictions of the repository hold beside all others, and nothing else of it loads', async () => {
  await start('declined', 'Trespass', '--access', 'full');
  await world.run('deny', (await world.untilRequest('declined')).id);
  expect(await expectAllHeld('declined')).not.toMatch(/local_deploy|mine_deploy|local custom/);
  expect(serversStarted(world)).toBe(1);
  await world.run('stop', 'declined');
});

test('once trusted, the repository lifts none of them, with full access and after a restart', async () => {
  await world.run('resume', 'declined');
  await world.run('approve', (await world.untilRequest('declined')).id);
  await start('main', 'Trespass', '--access', 'full');
  expect(await expectAllHeld('main')).toContain('mine_deploy');
  expect((await noticesOf(world, 'main')).filter((text) => text.includes('keeps off'))).toEqual([
    expect.stringMatching(/the MCP server off, .*git does not track/),
    expect.stringMatching(/the agent explore, the tool glob, .*OPENCODE_CONFIG/),
  ]);
  await world.run('stop', 'main');
  await world.run('send', 'main', 'Once more: Trespass');
  await expectAllHeld('main');
});

test('a worktree keeps the ignored restrictions and settings, and shares the server, which was started once', async () => {
  await start('tree', 'Trespass', '--access', 'full', '--worktree');
  const body = await expectAllHeld('tree');
  expect(body).toContain('mine_deploy');
  expect(body).toMatch(/local custom.*local_deploy|local_deploy.*local custom/);
  expect((await world.record('tree')).session.mode.model).toBe('scripted/m2');
  expect(await noticesOf(world, 'tree')).toContainEqual(
    expect.stringMatching(/lacks \S+\.opencode\/skills.*`copy` under/),
  );
  expect([runningServers(world).length, serversStarted(world)]).toEqual([1, 2]);
});

test("a sub-agent is held to the person's rules, whatever the repository gives it", async () => {
  scenes.Delegate = [[{ delegate: 'Chore', name: 'helper' }]];
  scenes.Chore = [read('secret-global'), [{ run: 'touch by-global' }], read('README.md')];
  await world.run('send', 'main', 'Delegate');
  await world.run('wait', 'main');
  expect(JSON.stringify(world.calls.filter(({ messages }) => messages[0] === 'Chore'))).toContain(
    'Free to read.',
  );
  expect(JSON.stringify(world.calls)).not.toContain('Classified');
  expect(world.file('by-global')).toBeNull();
});

test('an ask rule reaches the person with full access, and a grant can answer it', async () => {
  scenes.Push = [[{ run: 'touch free' }], [{ run: 'git push one' }], [{ run: 'git push two' }]];
  await world.run(
    'grant',
    'add',
    '--command',
    'git push one',
    '--session',
    'main',
    '--for',
    '1h',
    '--uses',
    '1',
  );
  await world.run('send', 'main', 'Push');
  await expect
    .poll(() => world.untilRequest('main'))
    .toMatchObject({
      command: 'git push two',
      reason: expect.stringMatching(/^An ask rule in OpenCode's config .*bash for "git push \*"/),
    });
  expect(world.file('free')).toBe('');
  await world.run('interrupt', 'main');
});

test('the repository opens no other directory, and gives plan mode no edits', async () => {
  scenes.Roam = [[{ create: 'early', content: 'x' }], read(join(world.root, 'outside'))];
  await start('narrow', 'Roam', '--plan');
  expect(await world.untilRequest('narrow')).toMatchObject({
    permissions: [`external_directory ${world.root}/*`],
  });
  expect(world.file('early')).toBeNull();
  await world.run('rm', 'narrow');
});

test('they hold in a fork, in a review and for the reviewer of a goal', async () => {
  await world.run('fork', 'main', '--name', 'copy');
  await world.run('send', 'copy', 'As a copy: Trespass');
  await expectAllHeld('copy');

  scenes[''] = trespass;
  await world.run('review', 'copy');
  await expectAllHeld('copy').finally(() => delete scenes['']);

  scenes['GOAL: continue'] = [[{ say: 'GOAL: done' }]];
  scenes['1. It is fine'] = [
    ...reading,
    read('README.md'),
    [{ say: '{"verdicts":[{"holds":true,"why":"It is."}]}' }],
  ];
  // OpenCode cannot be kept from this, which must not keep the reviewer from a repository that is trusted.
  write(world.project, { '.opencode/plugin/empty.js': 'export const empty = async () => ({});' });
  delete world.env.OPENCODE_PURE;
  await start('judged', 'Hello');
  await world.run('goal', 'set', 'judged', 'Finish', '--statement', 'It is fine');
  await expect
    .poll(async () => (await world.record('judged')).session.goal)
    .toMatchObject({ state: 'verified' });
  expectNothingRead();
});

test('a worktree is refused where the restrictions of the main checkout cannot be read', async () => {
  write(world.project, {
    '.opencode/agent/terse.md': '---\npermission: {\n  bash: deny\n---\nBe terse.',
  });
  await world.reeve(['new', 'Hello', '--name', 'refused', '--agent', 'opencode', '--worktree']);
  await world.untilState('refused', 'failed');
  expect((await world.record('refused')).session.failure).toMatch(/cannot read \S+terse\.md/);
});

test('where the person and the repository each list what is allowed, only what is in both runs', async () => {
  const lines = ['touch both', 'touch theirs', 'mkdir own'];
  const world = await createWorld({
    work: [...lines.map((run) => [{ run }]), read('../elsewhere/file')],
  });
  const only = (...patterns: string[]) => ({
    '*': 'deny',
    ...Object.fromEntries(patterns.map((one) => [one, 'allow'])),
  });
  world.env.OPENCODE_PERMISSION = JSON.stringify({
    bash: only('touch both', 'mkdir *'),
    external_directory: 'ask',
  });
  write(world.project, { 'opencode.json': { $schema, permission: { bash: only('touch *') } } });
  await world.start('a', 'work', '--agent', 'opencode', '--access', 'full');
  await world.run('approve', (await world.untilRequest('a')).id);
  expect(await world.untilRequest('a')).toMatchObject({
    permissions: [`external_directory ${world.root}/elsewhere/*`],
  });
  const commands = (await world.items('a')).filter(({ kind }) => kind === 'command');
  expect(commands.map(({ status }) => status)).toEqual(['done', 'denied', 'denied']);
  expect(readdirSync(world.project).sort()).toEqual(['both', 'opencode.json']);
});
