import { expect, test } from 'vitest';
import { KEYS, openDashboard } from '../rig/dashboard.ts';
import { createWorld } from '../rig/world.ts';

test('a grant made from a request answers it and the next, until ! pauses it', async () => {
  const asks = [{ run: 'touch made', because: 'why' }];
  const world = await createWorld({ work: [asks, asks, [{ say: 'Both ran' }]], again: [asks] });
  await world.start('a', 'work');
  const dashboard = await openDashboard(world);
  const shows = (text: string) => () => dashboard.screen().includes(text);
  await dashboard.waitFor(/touch made +waits for you/);

  dashboard.write(KEYS.tab);
  await dashboard.pressUntil('p', shows('New grant'));
  await dashboard.waitFor('Allows: run touch made');
  dashboard.write(KEYS.enter);
  await dashboard.waitFor('Make this grant?');
  await dashboard.pressUntil('y', () => world.file('made') !== null);
  await dashboard.waitFor('Both ran');
  expect(await world.run('ledger')).toMatchObject([{ by: 'grant' }, { by: 'grant' }]);

  await dashboard.pressUntil('!', shows('goals paused'));
  await world.run('send', 'a', 'again');
  await dashboard.waitFor('did not apply: grants are paused');
});
