import { expect, test } from 'vitest';
import { KEYS, openDashboard } from '../rig/dashboard.ts';
import { createWorld } from '../rig/world.ts';

test('two dashboards write one draft, across a stop of the supervisor, and it goes out once', async () => {
  const world = await createWorld();
  await world.start('a', 'hello');
  const [left, right] = [await openDashboard(world), await openDashboard(world)];
  const inBoth = (text: string | RegExp) => Promise.all([left.waitFor(text), right.waitFor(text)]);
  left.write('sa long thought');
  await right.waitFor('draft');
  right.write('s!');
  await inBoth(/^ › a long thought!$/m);

  await world.run('daemon', 'stop');
  await inBoth('supervisor away');
  left.write('\x01Now ');
  right.write(' Really.');
  await world.run('daemon', 'start');
  await inBoth(/^ › Now a long thought! Really\.$/m);

  const sent = async () => Object.keys(await world.deliveries('a'));
  await left.pressUntil(KEYS.enter, async () => (await sent()).length > 1);
  await right.waitFor('Sent or cleared in another dashboard');
  expect(await sent()).toEqual(['hello', 'Now a long thought! Really.']);
  expect(await world.call('draft/list', {})).toEqual({});
});

test('the supervisor keeps a draft that a save has not seen', async () => {
  const world = await createWorld();
  await world.start('a', 'hello');
  await world.call('draft/save', { key: 'k', text: 'first' });
  expect(await world.call('draft/save', { key: 'k', text: 'blind', replaces: '' })).toEqual({
    kept: 'first',
  });
  const save = () => world.call('draft/save', { key: 'k', text: 'second', replaces: 'first' });
  expect([await save(), await save()]).toEqual([{}, {}]);
  expect(await world.call('draft/list', {})).toEqual({ k: 'second' });
});
