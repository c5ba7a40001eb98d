import { expect, test } from 'vitest';
import { KEYS, openDashboard } from '../rig/dashboard.ts';
import { createWorld } from '../rig/world.ts';

test('commands are typed one after another, and none reaches the model as prose', async () => {
  const world = await createWorld();
  await world.git('init', '--initial-branch', 'birds');
  await world.start('a', 'the word is heron');
  await world.run('wait', 'a');
  const dashboard = await openDashboard(world);
  const enter = (text: string) => dashboard.write(`${text}${KEYS.enter}`);

  enter('s/status');
  await dashboard.waitFor(/Branch +birds/);
  enter(`${KEYS.escape}/mcp`);
  await dashboard.waitFor('It has none.');
  enter(`${KEYS.escape}/compact`);
  await dashboard.waitFor('Compacted');
  await world.run('wait', 'a');
  await dashboard.waitFor('○ Idle');
  enter('/clear');
  await dashboard.waitFor('The agent remembers nothing above this line.');
  await dashboard.waitUntilGone('sending');
  enter('/tmp is full');
  await world.untilModelHears('/tmp is full');
  expect(world.calls.at(-1).messages).toEqual(['/tmp is full']);
  expect(world.calls.flatMap(({ messages }) => messages).join()).not.toMatch(/\/(status|mcp|compact|clear)/);
});
