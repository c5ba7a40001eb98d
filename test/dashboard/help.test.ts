import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { record } from './rig/samples.ts';

const keysOn = (screen) => [...screen.matchAll(/^ (Tab|Enter|\S)(?: →)? {3,}[A-Z]/gm)].map(([, key]) => key);

test.each([
  [220, 60],
  [80, 24],
  [45, 30],
])('at %ix%i the help opens with ten keys alone, and the others follow', async (...size) => {
  const { press, screen } = await openDashboard([record('one')], { size });
  await press('?');
  expect(keysOn(screen())).toEqual(['Tab', 'a', 'Enter', 's', 'x', 'd', 'M', 'A', '$', ':']);
  expect(screen()).toContain('◆ waiting for you');
  expect(screen()).not.toContain('Follow up');
  await press('space');
  expect(screen()).toContain('Follow up');
});

test('a key that the person has taken away is not among them', async () => {
  const { press, screen } = await openDashboard([record('one')], { keys: { 'diff.open': [] } });
  await press('?');
  expect(keysOn(screen())).not.toContain('d');
  expect(screen()).toContain('Land its work');
});
