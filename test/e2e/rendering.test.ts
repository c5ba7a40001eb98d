import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { KEYS, openDashboard } from '../rig/dashboard.ts';
import { createWorld, FOREVER, gate } from '../rig/world.ts';

/** Longer than the beat of any clock or spinner. */
const IDLE_MS = 1500;

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `- line ${index + 1}.\n`);
/** Ages change by themselves, and would spoil a comparison of two screens. */
const ageless = (screen: string) => screen.replace(/now| \dm/g, 'age');

test('output taller than the window never clears it, and the idle screen then writes nothing', async () => {
  const start = gate();
  const world = await createWorld({
    list: [[{ until: start.until }, { say: numbered(200), wordsPerSecond: 100 }]],
  });
  await world.start('a', 'list');
  const dashboard = await openDashboard(world, { columns: 80, rows: 24 });
  const before = dashboard.output().length;
  const topRows = new Set<string>();
  dashboard.onOutput(() => topRows.add(dashboard.screen().slice(0, ' reeve'.length)));

  start.open();
  await dashboard.waitFor('line 200.');
  await dashboard.waitFor('1 idle');
  expect([...topRows]).toEqual([' reeve']);
  for (const clear of ['\x1b[2J', '\x1b[3J', '\x1b[J', '\x1bc']) {
    expect(dashboard.output().slice(before)).not.toContain(clear);
  }

  async function writtenWhileIdle() {
    const { length } = dashboard.output();
    await sleep(IDLE_MS);
    return dashboard.output().slice(length);
  }
  await expect.poll(writtenWhileIdle).toBe('');
});

test('resizing, down to one cell, leaves no copies and keeps the draft and the selection', async () => {
  const world = await createWorld({ list: [[{ say: numbered(60) }]] });
  await world.start('first', 'hello');
  await world.start('second', 'list');
  await world.run('wait', 'second');
  await world.run('wait', 'first');
  const dashboard = await openDashboard(world, { columns: 120 });
  await dashboard.select('second');
  await dashboard.waitFor('line 1.');
  dashboard.write(`${KEYS.enter}G`);
  await dashboard.waitFor('line 60.');
  await expect.poll(() => world.record('second')).toMatchObject({ session: { unread: false } });
  dashboard.write('shalf a thought');
  await dashboard.waitFor('half a thought');
  const before = ageless(dashboard.screen());

  const narrowing = Array.from({ length: 12 }, (_, step) => [115 - 5 * step, 36]);
  const tiny = [20, 3, 2, 1].flatMap((side) => [
    [side, 36],
    [120, side],
    [side, side],
  ]);
  for (const [columns, rows] of [...narrowing, ...tiny, ...narrowing.toReversed(), [120, 36]]) {
    const { length } = dashboard.output();
    dashboard.resize(columns, rows);
    await expect.poll(() => dashboard.output().length, { interval: 5 }).toBeGreaterThan(length);
  }
  await expect.poll(() => ageless(dashboard.screen())).toBe(before);
});

test('wide characters stay whole and inside their rows', async () => {
  const whole = '✅漢字👩‍💻🇯🇵e\u0301';
  const odd = `\u3164\u3164${whole}`;
  const world = await createWorld({ work: [[{ say: `${odd.repeat(12)} END` }, FOREVER]] });
  await world.start(odd.repeat(3), 'work');
  const dashboard = await openDashboard(world, { columns: 40, rows: 24 });
  dashboard.write(KEYS.enter);

  for (const columns of [40, 41]) {
    dashboard.resize(columns, 24);
    await dashboard.waitFor('─'.repeat(columns));
    await expect.poll(() => dashboard.screen().replace(/\s/g, '')).toContain(`${whole.repeat(12)}END`);
    expect(dashboard.screen()).not.toMatch(/👩(?!‍💻)|🇯(?!🇵)|\u3164/u);
  }
});

test('sequences from an agent never reach the terminal, and a request shows them as escapes', async () => {
  const obeyed = ['\x1b[2J', '\x1b]0;x\x07', '\x1b]52;c;eA==\x07', '\x1b[8m', 'a\rb', '\u202e'];
  const hostile = obeyed.join('');
  const halves = obeyed.flatMap((sequence) => [sequence.slice(0, 2), sequence.slice(2)]).filter(Boolean);
  const start = gate();
  const world = await createWorld({
    work: [
      [{ until: start.until }, { say: [...halves, 'said'], wordsPerSecond: 20 }, { run: 'cat hostile' }],
      [{ create: 'path\x1b[8m\u202e', content: hostile }],
      [{ run: `echo '${hostile}'`, because: hostile }],
    ],
  });
  writeFileSync(join(world.project, 'hostile'), `${hostile}printed`);
  await world.start('name\u202e', 'work');
  const dashboard = await openDashboard(world, { columns: 160 });

  start.open();
  await dashboard.waitFor(String.raw`$ echo '\x1b[2J\x1b]0;x\x07\x1b]52;c;eA==\x07\x1b[8ma\rb\u202e'`);
  dashboard.write(`${KEYS.enter}kkk`);
  await dashboard.waitFor(/▌.*Read hostile/);
  dashboard.write(KEYS.enter);
  await dashboard.waitFor('printed');
  expect(dashboard.screen()).toContain('said');
  const afterFirstClear = dashboard.output().replace('\x1b[2J', '');
  for (const sequence of obeyed) expect(afterFirstClear).not.toContain(sequence);
});

test('keys work beside a 5,000-character token and a 5 MB line, and the pager has all of it', async () => {
  const token = 'QUJD'.repeat(1250);
  const line = `${'bGluZQ'.repeat(833_333)} END`;
  const world = await createWorld({ work: [[{ run: `echo ${token}` }], [{ say: [line] }]] });
  world.configure('[watchdogs]\noutput_limit = "off"\n');
  await world.start('a', 'hello');
  const dashboard = await openDashboard(world, { env: { PAGER: 'sh -c \'cp "$0" "$HOME/project/paged"\'' } });
  await world.run('send', 'a', 'work', '--follow-up');
  dashboard.write('sstill typing');
  await dashboard.waitFor('END');
  await dashboard.waitFor('still typing');
  await world.run('wait', 'a');

  dashboard.write(`${KEYS.escape}${KEYS.enter}k`);
  await dashboard.waitFor('▌');
  await dashboard.pressUntil('v', () => world.file('paged') !== null);
  await expect.poll(() => world.file('paged')?.includes(line)).toBe(true);
  expect((await world.items('a')).map(({ text }) => text)).toContain(`echo ${token}`);
});

test("another session's request appears in the middle of a flood", async () => {
  const asking = gate();
  const world = await createWorld({
    flood: [[{ say: numbered(35_000), wordsPerSecond: 35_000 }, FOREVER]],
    ask: [[{ until: asking.until }, { run: 'touch wanted', because: 'why' }]],
  });
  await world.start('a', 'hello');
  await world.start('b', 'ask');
  const dashboard = await openDashboard(world);
  await dashboard.select('a');
  dashboard.write(`fflood${KEYS.enter}`);
  await dashboard.waitFor(/line \d+\./);

  asking.open();
  await dashboard.waitFor('1 request in b');
  await dashboard.waitFor('line 35000.');
});

test('a stalled link is sent few frames, carries an interrupt, and then shows the present', async () => {
  const start = gate();
  const world = await createWorld({
    list: [[{ until: start.until }, { say: numbered(150), wordsPerSecond: 100 }, FOREVER]],
  });
  await world.start('a', 'list');
  const dashboard = await openDashboard(world);
  start.open();
  await dashboard.waitFor(/line \d+\./);

  const resume = dashboard.stall();
  await expect.poll(async () => JSON.stringify(await world.items('a'))).toContain('line 150.');
  await dashboard.pressUntil('x', async () => (await world.record('a')).session.state === 'idle');
  const { length } = dashboard.output();
  expect(dashboard.output()).not.toContain('Interrupted');

  resume();
  await dashboard.waitFor('Interrupted.');
  expect(dashboard.screen()).toContain('line 150.');
  expect(dashboard.output().length - length).toBeLessThan(8000);
});
