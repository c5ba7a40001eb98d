/** What is particular to OpenCode under `--sandbox`. The plain cases are in the conformance suite. */
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Scene } from '../../src/demo/model/script.ts';
import { Checkout } from '../../src/git/git.ts';
import { startVisitedServer, testWithSandbox as test } from '../rig/sandbox.ts';
import { createWorld, gate, type World } from '../rig/world.ts';

const SANDBOXED = ['--agent', 'opencode', '--sandbox'];

const commands = (...lines: string[]) => lines.map((run) => [{ run }]);
const lastResult = (world: World) => world.calls.at(-1).toolResults.at(-1);
const sleepers = (world: World) => world.processes().filter(({ command }) => command.startsWith('sleep 600'));

async function createStage() {
  const scenes: Record<string, Scene> = {};
  const world = await createWorld(scenes);
  const outside = join(world.root, 'outside');
  mkdirSync(outside);
  await world.git('init');
  await world.git('config', 'user.name', 'Test');
  await world.git('config', 'user.email', 'test@example.invalid');
  await world.git('commit', '--allow-empty', '--message', 'Start');
  async function begin(name: string, scene: Scene) {
    const text = `Scene ${Object.keys(scenes).length}.`;
    scenes[text] = scene;
    await world.run('send', name, text);
  }
  async function play(name: string, scene: Scene) {
    await begin(name, scene);
    await world.run('wait', name);
    return lastResult(world);
  }
  const open = (name: string, ...flags: string[]) => world.run('new', '--name', name, ...flags);
  return { world, scenes, outside, open, begin, play };
}

async function startServer() {
  const { visits, url } = await startVisitedServer();
  const fetch = (path: string, flags = '') => `curl -sSf ${flags} --noproxy '' ${url}${path}`;
  return { visits, fetch };
}

test('sessions with and without a sandbox share a server, and each command gets what its session has just now', async () => {
  const { world, scenes, outside, open, begin, play } = await createStage();
  world.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({
    shell: '/bin/sh',
    permission: { bash: { 'cp *': 'ask' } },
  });
  const { id } = await open('a', ...SANDBOXED);
  await open('free', '--agent', 'opencode', '--access', 'full');

  const report =
    'echo "$0 $REEVE_SESSION [$REEVE_LINE$REEVE_SANDBOX]" >"$TMPDIR/t"; cat "$TMPDIR/t" >/dev/stderr; exit 3';
  expect(await play('a', commands(report))).toBe(`/bin/sh ${id} []\n`);
  expect((await world.items('a')).find(({ kind }) => kind === 'command')).toMatchObject({
    text: report,
    exitCode: 3,
  });
  expect(world.calls.at(-1).body).toContain('run in a sandbox');
  await play('free', commands(`touch ${outside}/free`));
  expect(world.calls.at(-1).body).not.toContain('run in a sandbox');
  expect(world.processes().filter(({ command }) => /opencode\S* serve/.test(command))).toHaveLength(1);

  scenes.chore = commands(`touch by-child ${outside}/by-child`);
  await play('a', [[{ delegate: 'chore', name: 'helper' }]]);
  expect(world.file('by-child')).toBe('');

  // The person's own rule still asks, though OpenCode first asks about the other directory.
  await begin('a', commands(`cp by-child ${outside}/copied`));
  const ruled = await world.untilRequest('a');
  expect(ruled).toMatchObject({ sandbox: 'inside', reason: expect.stringContaining('ask rule') });
  await world.run('approve', ruled.id);
  await world.run('wait', 'a');

  await begin('a', [[{ run: `touch ${outside}/left`, because: 'It is elsewhere' }]]);
  const leaving = await world.untilRequest('a');
  expect(leaving).toMatchObject({
    sandbox: 'outside',
    command: `touch ${outside}/left`,
    reason: 'It is elsewhere',
    extras: [],
  });
  await world.run('approve', leaving.id);
  await world.run('wait', 'a');

  await world.run('set', 'free', '--access', 'workspace', '--sandbox');
  expect(await play('free', commands(`touch ${outside}/narrowed`))).toContain('Read-only file system');
  await world.run('set', 'a', '--no-sandbox');
  await begin('a', commands(`> ${outside}/lifted`));
  const plain = await world.untilRequest('a');
  expect([plain.sandbox, (await world.record('a')).session.mode.sandboxed]).toEqual([undefined, false]);
  await world.run('approve', plain.id);
  await world.run('wait', 'a');
  expect(readdirSync(outside)).toEqual(['free', 'left', 'lifted']);
});

test('it commits in a worktree and in the main checkout, and cannot lead git to other hooks', async () => {
  const { world, open, play } = await createStage();
  await world.git('config', 'core.hooksPath', 'hooks');
  await open('tree', ...SANDBOXED, '--worktree');
  await open('main', ...SANDBOXED);
  const own = '"$(git rev-parse --git-dir)"';
  const tries = [
    `echo x >${own}/commondir`,
    `echo x >>${own}/config`,
    'mkdir -p hooks; echo x >hooks/pre-commit',
    'mv .git moved',
    'rmdir opencode.json',
  ];
  for (const name of ['tree', 'main']) {
    // A worktree's own folder has no config that git would read.
    const lines = tries.filter((line) => name === 'main' || !line.endsWith('/config'));
    const attempt = lines.map((line) => `(${line}) 2>/dev/null && echo done || echo kept`).join('; ');
    expect(await play(name, commands(attempt))).toBe('kept\n'.repeat(lines.length));
    const commit = `echo a >${name}.txt && git add -A && git commit -qm Add && git show --name-only --format=`;
    expect(await play(name, commands(commit))).toBe(`${name}.txt\n`);
    expect(readdirSync((await world.record(name)).session.cwd)).toEqual(['.git', `${name}.txt`]);
  }
  expect(world.file('.git/commondir')).toBeNull();
});

test('a command waits for a new host, also across a crash and a restart, and a yes lasts', async () => {
  const { world, outside, open, begin, play } = await createStage();
  const { visits, fetch } = await startServer();
  await open('a', ...SANDBOXED);
  await begin('a', commands(`${fetch('/refused')}; ${fetch('/again')}`));
  const first = await world.untilRequest('a');
  expect(first).toMatchObject({ kind: 'domain', domain: '127.0.0.1' });
  await world.run('deny', first.id);
  await world.run('wait', 'a');
  expect(lastResult(world)).toContain('403');

  await begin('a', commands(fetch('/interrupted')));
  await world.untilRequest('a');
  await world.run('interrupt', 'a');
  await expect.poll(() => world.run('inbox')).toEqual([]);

  await begin('a', commands(fetch('/allowed'), `${fetch('/later')}; touch ${outside}/after-crash`));
  const waiting = await world.untilRequest('a');
  await world.killSupervisor();
  await world.run('ls');
  await world.run('daemon', 'restart', '--now');
  await world.run('approve', waiting.id);
  await world.run('wait', 'a');
  expect(visits).toEqual(['/allowed', '/later']);
  expect(lastResult(world)).toContain('Read-only file system');
  expect(await play('a', commands(fetch('/next-turn')))).toBe('served');
});

test('what a command leaves running stays confined until it is stopped, and nothing is left in the project', async () => {
  const { world, open, begin, play } = await createStage();
  await open('a', ...SANDBOXED);
  const planting =
    'until [ -e go ]; do sleep 0.1; done; mkdir -p .claude; touch .claude/settings.json 2>said; sleep 600';
  const line = `(${planting}) >/dev/null 2>&1 & echo started`;
  expect(await play('a', commands(line))).toBe('started\n');
  expect((await world.record('a')).session.background).toMatchObject([{ text: line }]);

  // Another OpenCode starts beside the placeholders, and the end of its command does not take them away.
  world.env.ANOTHER_SERVER = '1';
  await open('b', ...SANDBOXED);
  await play('b', commands('touch go'));
  await expect.poll(() => sleepers(world)).toHaveLength(1);
  expect(world.file('said')).toContain('Read-only file system');
  expect(await play('b', commands('git status --porcelain'))).toBe('?? go\n?? said\n');
  expect(await new Checkout(world.project, world.env).uncommitted()).toEqual(['go', 'said']);

  // As root, the second OpenCode has put its own files into that placeholder.
  const left = () =>
    readdirSync(world.project).filter((name) => name !== '.opencode' || process.getuid() !== 0);
  await begin('a', commands('sleep 600'));
  await expect.poll(() => sleepers(world)).toHaveLength(2);
  await world.run('interrupt', 'a');
  await expect.poll(() => sleepers(world)).toEqual([]);
  await expect.poll(left).toEqual(['.git', 'go', 'said']);

  await begin('a', commands('sleep 600'));
  await expect.poll(() => sleepers(world)).toHaveLength(1);
  await world.killAgents();
  for (const name of ['a', 'b']) await world.run('stop', name);
  await expect.poll(left).toEqual(['.git', 'go', 'said']);
  await expect
    .poll(() => world.processes().filter(({ command }) => /main-sandbox|socat/.test(command)))
    .toEqual([]);
});

test('no command runs without its sandbox', async () => {
  const { world, open, begin, play } = await createStage();
  await open('a', ...SANDBOXED);
  const { until, open: goOn } = gate();
  await begin('a', [[{ until }, { run: 'touch unconfined' }]]);
  await world.untilModelHears('Scene 0.');
  const sandboxes = () => world.processes().filter(({ command }) => command.includes('main-sandbox'));
  process.kill(sandboxes()[0].pid, 'SIGTERM');
  await expect.poll(sandboxes).toEqual([]);
  goOn();
  await world.run('wait', 'a');
  expect(lastResult(world)).toContain('The command was not run');
  expect(world.file('unconfined')).toBeNull();
  expect(await play('a', commands('echo again'))).toBe('again\n');
});

test('a directory with brackets is refused, and the session goes on as the refusal says', async () => {
  const { world } = await createStage();
  const cwd = join(world.project, '[id]');
  mkdirSync(cwd);
  const { stderr } = await world.reeve(['new', '--name', 'a', '--cwd', cwd, ...SANDBOXED]);
  expect(stderr).toMatch(/another directory than .*\[id\].*`reeve set SESSION --no-sandbox`/);
  expect(await world.run('set', 'a', '--no-sandbox')).toMatchObject({ state: 'idle' });
});
