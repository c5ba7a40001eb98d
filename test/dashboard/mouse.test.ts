import { expect, test } from 'vitest';
import { casesOf } from '../rig/cases.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { asking, command, numbered, ran, record, said, WORKING } from './rig/samples.ts';

test('a click selects a session, and the wheel moves through the list', async () => {
  const { mouse, screen } = await openDashboard(['one', 'two', 'three'].map((name) => record(name)));
  await mouse('click', 'three');
  expect(screen()).toContain('▸○ three');
  await mouse('wheel-up', '○ one');
  expect(screen()).toContain('▸○ two');
});

test('the wheel scrolls the transcript under it, also while a message is being written', async () => {
  const items = Array.from({ length: 40 }, (_, index) => said('one', index + 1, `word ${index + 1}.`));
  const { mouse, type, screen } = await openDashboard([record('one')], { items });
  await type('shalf');
  await mouse('wheel-up', 'word 40.');
  expect(screen()).not.toContain('word 40.');
  await type(' more');
  expect(screen()).toContain('› half more');
  await mouse('wheel-down', 'word 35.');
  expect(screen()).not.toContain('more below');
});

test('a click unfolds an item, and only one on its first row folds it again', async () => {
  const { mouse, screen } = await openDashboard([record('one')], {
    items: [ran('one', 1, 'ls', 'a.txt\nb.txt')],
  });
  await mouse('click', '$ ls');
  await mouse('click', 'b.txt');
  expect(screen()).toMatch(/▌ +│ b.txt/);
  await mouse('click', '$ ls');
  expect(screen()).not.toContain('b.txt');
});

test('a click does not take the focus from a text', async () => {
  const { mouse, type, source, screen } = await openDashboard([record('one'), record('two')]);
  await type('sgo');
  await mouse('click', 'two');
  expect(screen()).toContain('Ignored the click: Esc leaves this first.');
  await type(' on\n');
  expect(source.paramsOf('message/send')).toEqual([{ session: 'one', text: 'go on', mode: 'steer' }]);
});

test('the wheel reads a long request to its end', async () => {
  const long = command(
    'a',
    numbered(30, (number) => `step ${number}`),
  );
  const { press, mouse, screen } = await openDashboard([asking('one', long)], { size: [80, 24] });
  await press('tab');
  for (let turn = 0; turn < 6; turn += 1) await mouse('wheel-down', '> step');
  expect(screen()).toContain('step 30');
});

const COLUMNS = Array.from({ length: 27 }, (_, index) => index * 3);

test.each([[['tab']], [['X']], [[':']], [['a']]])(
  'after %j, no click anywhere changes anything',
  async (keys) => {
    const { source, terminal, press, wait } = await openDashboard(
      [asking('one', command('a')), record('two', WORKING)],
      { size: [80, 24] },
    );
    await press(...keys);
    for (let y = 23; y >= 0; y -= 1) {
      for (const x of casesOf(COLUMNS, String(y)))
        terminal.input([{ type: 'mouse', action: 'click', x, y, at: 0 }]);
      await wait();
    }
    expect(source.deeds()).toEqual([]);
  },
);
