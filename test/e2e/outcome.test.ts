import { expect, test } from 'vitest';
import { KEYS, openReeve } from '../rig/dashboard.ts';
import { createWorld, FOREVER, gate } from '../rig/world.ts';

const { enter, tab, escape: esc } = KEYS;

test('a person runs several sessions by keyboard, loses the connection, and finds everything as it was', async () => {
  const whileAway = gate();
  const world = await createWorld({
    'install deps': [
      [{ say: 'I need a package.' }, { run: 'echo jose > installed.txt', because: 'It is outside my reach' }],
      [{ until: whileAway.until }, { say: 'Installed it.' }],
    ],
    'add a changelog': [
      [{ run: 'echo entry >> CHANGELOG' }],
      [{ ask: 'Which version?', options: ['1.1', '2.0'] }],
    ],
    'write essay': [[{ say: `Once upon ${'a time '.repeat(5000)}`, wordsPerSecond: 20 }]],
    'make it shorter': [{ acts: [{ say: 'Shorter, then.' }, { run: 'sleep 605' }], contextTokens: 90_000 }],
  });
  const sleepers = () => world.processes().filter(({ command }) => command.startsWith('sleep 605'));
  const first = openReeve([], { env: world.env, cwd: world.project });
  await first.waitFor(/codex +0\.177\.3/);

  first.write(`ainstall deps${enter}`);
  await first.waitFor('$ echo jose > installed.txt');
  await first.waitFor('It is outside my reach');
  first.write(`fadd a changelog${enter}${esc}`);
  await first.waitFor(/add a changelog +follow-up · queued/);

  first.write(`awrite essay${enter}`);
  await first.waitFor('Once upon a time a time');
  first.write(`smake it shorter${enter}${esc}`);
  await first.waitFor(/make it shorter +steer · delivered/);
  await expect.poll(sleepers).toHaveLength(1);
  first.write(`fthen a title${enter}${esc}`);
  await first.waitFor(/then a title +follow-up · queued/);

  await first.pressAlone('x');
  await first.waitFor(/then a title +follow-up · held/);
  await first.waitFor('Interrupted.');
  await expect.poll(sleepers).toEqual([]);

  await first.pressAlone('c');
  await first.waitFor('y confirms');
  await first.pressAlone('y');
  await first.waitFor(/Compacted from [\d,]+ tokens \(\d+%\) to [\d,]+ tokens/);

  first.write(tab);
  expect(world.file('installed.txt')).toBeNull();
  await first.pressAlone('y');
  await expect.poll(() => world.file('installed.txt')).toBe('jose\n');

  await first.pressAlone('s');
  first.write('half a thought');
  await first.waitFor('half a thought');
  first.hangUp();
  await first.exited;
  whileAway.open();
  await world.untilRequest('install-deps');

  const second = openReeve([], { env: world.env, cwd: world.project });
  await second.waitFor('Installed it.');
  await second.waitFor('Which version?');
  second.write(tab);
  await second.pressAlone('2');
  await second.waitFor('Which version? → 2.0');
  await world.untilState('install-deps', 'idle');
  expect(world.file('CHANGELOG')).toBe('entry\n');
  expect(world.calls.at(-1)).toMatchObject({ messages: ['install deps', 'add a changelog'] });
  expect(world.calls.at(-1).toolResults.at(-1)).toContain('2.0');

  await second.select('write-essay');
  await second.waitFor(/then a title +follow-up · held/);
  second.write('s');
  await second.waitFor('half a thought');
  second.write(esc);
  await second.pressAlone('R');
  await world.untilModelHears('then a title');
  expect(world.heard()).toEqual(['write essay', 'make it shorter', 'then a title']);

  await second.pressAlone('q');
  expect(await second.exited).toBe(0);
  expect(second.emulator.buffer.active.type).toBe('normal');
  expect(await world.run('ls')).toMatchObject([{ name: 'install-deps' }, { name: 'write-essay' }]);
});

test('the dashboard outlives a killed supervisor, and the same request is approved from it', async () => {
  const world = await createWorld({
    work: [[{ run: 'echo ran >> log', because: 'why' }], [{ say: 'Finished.' }]],
  });
  await world.start('a', 'work');
  await world.untilRequest('a');
  const dashboard = openReeve([], { env: world.env, cwd: world.project });
  await dashboard.waitFor('$ echo ran >> log');
  dashboard.write(`flater${enter}${esc}`);
  await dashboard.waitFor(/later +follow-up · queued/);

  await world.killSupervisor();
  await expect.poll(() => world.record('a')).toMatchObject({ session: { link: 'open' } });
  dashboard.write(tab);
  await dashboard.waitFor('y approve');
  await dashboard.pressAlone('y');
  await dashboard.waitFor('Finished.');
  await world.run('wait', 'a');
  expect(world.file('log')).toBe('ran\n');
  expect(world.heard()).toEqual(['work', 'later']);
});

test('a session is renamed, stopped, resumed and removed by keyboard', async () => {
  const world = await createWorld({ work: [[FOREVER]] });
  await world.start('a', 'work');
  const dashboard = openReeve([], { env: world.env, cwd: world.project });
  await dashboard.waitFor('1 working');

  dashboard.write(`:rename${enter}${KEYS.ctrlU}renamed${enter}`);
  await dashboard.waitFor(/▸. renamed/);
  await dashboard.pressAlone('X');
  await dashboard.waitFor('y confirms');
  await dashboard.pressAlone('y');
  await world.untilState('renamed', 'stopped');
  await dashboard.pressAlone('R');
  await world.untilState('renamed', 'idle');
  await dashboard.pressAlone('D');
  await dashboard.waitFor('y confirms');
  await dashboard.pressAlone('y');
  await expect.poll(() => world.run('ls')).toEqual([]);
});
