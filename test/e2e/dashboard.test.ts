import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { KEYS, openReeve } from '../rig/dashboard.ts';
import { createWorld, type World } from '../rig/world.ts';

function configure({ env }: World, text: string): void {
  const { config } = resolvePaths(env);
  mkdirSync(dirname(config), { recursive: true });
  writeFileSync(config, text);
}

const open = (world: World, args: string[] = [], env = {}) =>
  openReeve(args, { env: { ...world.env, ...env }, cwd: world.project });

async function worldWith(...names: string[]) {
  const world = await createWorld({ Greet: [[{ say: 'Good **morning** → to you' }]] });
  for (const name of names) await world.start(name, 'Greet');
  for (const name of names) await world.untilState(name, 'idle');
  return world;
}

test.each([
  [
    '[keys]\nsession.stear = "i"\n',
    /config\.toml:2: keys\.session\.stear: there is no such action\. Did you mean "session\.steer"\?/,
  ],
  ['[dashboard\n', /config\.toml:1: .* Fix that line\./],
])('the config %j is one sentence, and the screen never opens', async (text, sentence) => {
  const world = await createWorld();
  configure(world, text);
  const reeve = open(world);
  expect(await reeve.exited).toBe(1);
  expect(reeve.output()).toMatch(sentence);
  expect(reeve.output().trim()).toMatch(/^reeve: [ -~]+$/);
});

test('the config rebinds a key, and turns the mouse and the title off', async () => {
  const world = await createWorld();
  configure(world, '[dashboard]\nmouse = false\n[alerts]\ntitle = false\n[keys]\nsession.add = "f2"\n');
  const reeve = open(world);
  await reeve.waitFor(/F2 add/);
  reeve.write('\x1bOQ');
  await reeve.waitFor('New session');
  expect(reeve.emulator.modes.mouseTrackingMode).toBe('none');
  expect(reeve.output()).not.toContain('\x1b]2;');
});

test('a click selects, @ completes a real file, and the palette finds what was said', async () => {
  const world = await worldWith('one', 'two');
  writeFileSync(join(world.project, 'notes.txt'), '');
  const reeve = open(world);
  await reeve.waitFor('○ two');
  const row =
    reeve
      .screen()
      .split('\n')
      .findIndex((line) => line.includes('○ two')) + 1;
  reeve.write(`\x1b[<0;5;${row}M\x1b[<0;5;${row}m`);
  await reeve.waitFor('▸○ two');
  reeve.write('sread @no');
  await reeve.waitFor('▸ notes.txt');
  reeve.write(`${KEYS.tab}${KEYS.enter}${KEYS.escape}`);
  await world.untilModelHears('read @notes.txt');
  await reeve.waitFor(/○ Idle/);
  reeve.write(':notes.txt');
  await reeve.waitFor('▸ two  read @notes.txt');
  reeve.write(KEYS.enter);
  await reeve.waitFor('▌› read @notes.txt');
});

test('watch shows one session, and leaves it unread', async () => {
  const world = await worldWith('one', 'two');
  const reeve = open(world, ['watch', 'two']);
  await reeve.waitFor('Good morning');
  expect(reeve.screen()).not.toMatch(/\bone\b/);
  await reeve.pressAlone('q');
  expect(await reeve.exited).toBe(0);
  expect((await world.record('two')).session.unread).toBe(true);
});

test('watch --json prints a line for each change, until its session is removed', async () => {
  const world = await worldWith('one');
  const watching = world.reeve(['watch', 'one', '--json']);
  await new Promise((resolve) => watching.stdout.once('data', resolve));
  await world.run('send', 'one', 'Again');
  await world.run('wait', 'one');
  await world.run('rm', 'one');
  const { stdout, exitCode } = await watching;
  const lines = stdout.split('\n').map((line) => JSON.parse(line));
  expect([exitCode, lines[0].state, lines.at(-1)]).toEqual([0, 'idle', { id: lines[0].id, removed: true }]);
  expect(lines.map(({ state }) => state)).toContain('working');
});

test('a screen reader gets words, and neither rules nor a second column', async () => {
  const reeve = open(await worldWith('one'), [], { INK_SCREEN_READER: 'true' });
  await reeve.waitFor('idle: one');
  reeve.write(KEYS.enter);
  await reeve.waitFor(/› Greet.*Good morning/s);
  expect(reeve.output()).not.toMatch(/[─│]/);

  reeve.write('stype');
  await reeve.waitFor('› type');
  const before = reeve.output().length;
  reeve.write('d');
  await reeve.waitFor('› typed');
  expect(reeve.output().slice(before)).not.toContain('Good morning');
  expect(reeve.screen().split('\n')[reeve.cursor().y]).toContain('› typed');
});

test('without colour or UTF-8 the terminal gets neither', async () => {
  const reeve = open(await worldWith('one'), [], { NO_COLOR: '1', LANG: 'C', LC_ALL: 'C' });
  await reeve.waitFor('Good morning > to you');
  expect(reeve.screen()).toContain('>o one');
  expect(reeve.output()).not.toMatch(/\P{ASCII}|[[;]3[0-7][\d;]*m/u);
});
