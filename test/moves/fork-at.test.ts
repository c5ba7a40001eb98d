import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createFakeWorld } from '../acp/fake-world.ts';
import { createWorld, FOREVER, type World } from '../rig/world.ts';

const SCENES = {
  begin: [[{ run: 'echo one > one.txt' }], [{ say: 'Began well' }]],
  spoil: [[{ run: 'rm notes.txt; echo two > one.txt; git add -A; git commit -qm Spoil' }], [FOREVER]],
  'try this': [[{ run: 'echo mine > mine.txt' }], [{ say: 'Tried' }]],
};

/** Leaves the session `a` in the middle of its second turn, which has made a commit. */
async function goAstray(agent: string, ...flags: string[]): Promise<World> {
  const world = await createWorld(SCENES);
  await world.git('init');
  await world.git('config', 'user.name', 'Test');
  await world.git('config', 'user.email', 'test@example.invalid');
  await world.git('commit', '--allow-empty', '-m', 'Begin');
  world.configure('[worktrees]\nsetup = "echo ready > set-up.txt"\n');
  writeFileSync(join(world.project, 'notes.txt'), 'untracked\n');
  await world.start('a', 'begin', '--agent', agent, '--access', 'full', ...flags);
  await world.run('wait', 'a');
  await world.run('send', 'a', 'spoil');
  await expect.poll(async () => (await world.git('log', '-1', '--format=%s')).stdout).toBe('Spoil');
  return world;
}

async function say(world: World, name: string, text: string) {
  await world.run('send', name, text);
  await world.run('wait', name);
  return world.calls.findLast(({ messages }) => messages.at(-1)?.endsWith(text));
}

async function story(world: World, name: string): Promise<string[]> {
  const items: { kind: string; text: string }[] = await world.items(name);
  return items.filter(({ kind }) => kind === 'message' || kind === 'text').map(({ text }) => text);
}

test.each(['codex', 'claude', 'opencode'])(
  'a running turn of %s is tried again beside it, in a worktree with the files as they were',
  async (agent) => {
    const world = await goAstray(agent);
    const { id, cwd, draft } = await world.run('fork', 'a', '--at', '2', '--worktree', '--name', 'b');
    const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
    expect(draft).toBe('spoil');
    expect(await world.call('draft/list', {})).toEqual({ [id]: 'spoil' });
    expect([read('one.txt'), read('notes.txt')]).toEqual(['one\n', 'untracked\n']);
    expect((await world.git('log', '--format=%s', 'reeve/b')).stdout).toBe('Begin');

    const call = await say(world, 'b', 'try this');
    expect(call?.messages).toEqual(['begin', expect.stringContaining(`to a copy in ${cwd}`)]);
    expect([read('mine.txt'), read('set-up.txt'), world.file('mine.txt')]).toEqual([
      'mine\n',
      'ready\n',
      null,
    ]);
    expect(await story(world, 'b')).toEqual(['begin', 'Began well', 'try this', 'Tried']);
    expect(world.file('one.txt')).toBe('two\n');
    expect((await world.record('a')).session.state).toBe('working');
  },
);

test('another agent is told of the conversation up to there, once, and gets no more access', async () => {
  const world = await goAstray('codex');
  await world.reeve(['set', 'a', '--access', 'read-only']);
  const { stdout } = await world.reeve(['fork', 'a', '--at', '2', '--agent', 'claude', '--name', 'b']);
  expect(stdout).toMatch(/before turn 2\.\nThe files are not taken back\..*as its draft:\n\nspoil$/s);
  const [told] = (await say(world, 'b', 'look'))?.messages ?? [];
  expect(told).toMatch(/with codex.*## Objective\nbegin.*Began well.*look$/s);
  expect(told).not.toContain('spoil');
  expect((await world.record('b')).session.mode?.access).toBe('read-only');
  expect((await say(world, 'b', 'more'))?.messages).toEqual([told, 'more']);
  await world.run('rewind', 'b', '--to', '2', '--conversation');
  expect((await say(world, 'b', 'look'))?.messages).toEqual([
    expect.stringMatching(/## Objective\nbegin.*look$/s),
  ]);

  const refusal = async (...args: string[]) => (await world.reeve(['fork', 'a', ...args])).stderr;
  expect(await refusal('--worktree')).toContain('a is at work');
  expect(await refusal('--at', '3')).toContain('a has no turn 3, only 2 turns');
  expect(await refusal('--at', '0')).toContain('Give a whole number');
  expect(await refusal('--at', '2', '--worktree', '--name', 'b')).toMatch(/named .?b/);
  expect((await world.git('branch', '--list', 'reeve/*')).stdout).toBe('');

  await world.call('session/clear', { session: (await world.record('b')).session.id });
  await say(world, 'b', 'afresh');
  const { text } = await world.run('handoff', 'b', '--print');
  expect(text).toContain('## Objective\nafresh');
  expect(text).not.toMatch(/begin|Began|look|more/);

  const { cwd } = await world.run('fork', 'b', '--worktree', '--name', 'c');
  expect(readFileSync(join(cwd, 'one.txt'), 'utf8')).toBe('two\n');
  expect(existsSync(join(cwd, 'notes.txt'))).toBe(false);
});

test('an agent that cannot go back is told of the conversation instead', async () => {
  const world = await createFakeWorld();
  await world.play('hello');
  await world.run('wait', 'a');
  await say(world, 'a', 'goodbye');
  await world.run('fork', 'a', '--at', '2', '--name', 'b');
  await say(world, 'b', 'again');
  const told = JSON.stringify(world.paramsOf('session/prompt').at(-1));
  expect(told).toMatch(/## Objective.nhello.*again/);
  expect(told).not.toContain('goodbye');
  const { stderr } = await world.reeve(['fork', 'a', '--at', '2', '--worktree']);
  expect(stderr).toContain('is not in a git repository');
});

test('the fork of a session in a subfolder says what it lacks of the rest', async () => {
  const world = await createWorld(SCENES);
  const web = join(world.project, 'web');
  mkdirSync(web);
  writeFileSync(join(web, 'index.html'), '');
  await world.git('init');
  await world.git('config', 'user.name', 'Test');
  await world.git('config', 'user.email', 'test@example.invalid');
  await world.git('add', '.');
  await world.git('commit', '-m', 'Start');
  await world.start('a', 'begin', '--cwd', web);
  await world.run('wait', 'a');
  const { stdout } = await world.reeve(['fork', 'a', '--worktree']);
  expect(stdout).toContain('Outside web, it has only what was committed.');
});
