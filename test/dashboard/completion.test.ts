import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { record } from './rig/samples.ts';

const FILES = ['src/auth.js', 'src/price.js', 'docs/my notes.md'];

async function composing(text: string) {
  const dashboard = await openDashboard([record('one')], {
    prepare({ handlers }) {
      handlers['file/complete'] = ({ typed }) => FILES.filter((path) => path.includes(typed));
    },
  });
  await dashboard.type(`s${text}`);
  return dashboard;
}

test('@ offers files, and Enter inserts one without sending', async () => {
  const { source, press, screen } = await composing('read @src');
  expect(screen()).toContain('Files · 1 of 2');
  await press('down', 'enter');
  expect(source.deeds()).toEqual([]);
  await press('enter');
  expect(source.paramsOf('message/send')).toMatchObject([{ text: 'read @src/price.js ' }]);
});

test('a name with a space is quoted', async () => {
  const { press, screen } = await composing('@notes');
  await press('tab');
  expect(screen()).toContain('› @"docs/my notes.md"');
});

test('Esc closes the menu for the rest of the word, and stays in the composer', async () => {
  const { press, type, screen } = await composing('@s');
  await press('escape');
  await type('rc');
  expect(screen()).not.toContain('Files');
  await type(' @s');
  expect(screen()).toContain('Files');
});

test.each(['mail me@src', 'ask @nobody', 'read @src/auth.js'])(
  'Enter sends %j, which has nothing to complete',
  async (text) => {
    const { source } = await composing(`${text}\n`);
    expect(source.paramsOf('message/send')).toMatchObject([{ text }]);
  },
);

test('Tab takes an offer that fits what was typed since the last answer', async () => {
  const { send, screen } = await composing('@');
  send('p', 'r', 'tab');
  expect(screen()).toContain('› @src/price.js');
});

test('/ at the start offers the agent’s commands, asks once, and sends one typed in full', async () => {
  const { source, type, screen } = await composing('');
  source.handlers['session/commands'] = () =>
    ['clean-cache', 'clean'].map((name) => ({ name, description: `Does ${name}` }));
  await type('/cl');
  expect(screen()).toContain('/clean-cache  Does clean-cache');
  expect(source.paramsOf('session/commands')).toHaveLength(1);
  await type('ean\nand /cl');
  expect(screen()).not.toContain('Commands');
  expect(source.paramsOf('message/send')).toMatchObject([{ text: '/clean' }]);
});
