import { expect, test } from 'vitest';
import type { Session } from '../../src/model/session.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { record, said, WORKING } from './rig/samples.ts';

function open(size: [number, number], running = 1) {
  const subagents: Session['subagents'] = Array.from({ length: 8 }, (_, index) => ({
    id: `sub-${index}`,
    name: `scout ${index}`,
    status: index < running ? 'running' : 'done',
  }));
  const items = [
    said('one', 1, 'The root speaks.'),
    { ...said('one', 2, 'The scout speaks.'), subagent: 'sub-0' },
  ];
  return openDashboard([record('one', { ...WORKING, subagents }), record('two')], { size, items });
}

test('the working and the latest sub-agents stand under their session', async () => {
  const { screen } = await open([100, 30]);
  expect(screen().match(/↳ . scout \d/g)).toEqual([
    '↳ ● scout 0',
    '↳ ✓ scout 5',
    '↳ ✓ scout 6',
    '↳ ✓ scout 7',
  ]);
});

test('a sub-agent is read from the list, and Esc returns to its row', async () => {
  const { press, screen } = await open([40, 12]);
  await press('j', 'enter');
  expect(screen()).toContain('The scout speaks.');
  await press('escape');
  expect(screen()).toContain('▸  ↳ ● scout 0');
  await press('k', 'enter');
  expect(screen()).toContain('The root speaks.');
});

test('a click finds its row among sessions and sub-agents', async () => {
  const { mouse, screen } = await open([100, 30]);
  await mouse('click', 'scout 0');
  expect(screen()).toContain('The scout speaks.');
  await mouse('click', '○ two');
  expect(screen()).toContain('▸○ two');
});

test('the cursor stays in sight in a list that sub-agents make too long', async () => {
  const { press, screen } = await open([40, 9], 8);
  await press('G');
  expect(screen()).toContain('▸○ two');
});
