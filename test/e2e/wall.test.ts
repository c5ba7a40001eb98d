import { expect, test } from 'vitest';
import { KEYS, openDashboard, openReeve } from '../rig/dashboard.ts';
import { createWorld } from '../rig/world.ts';

test('the wall shows agents at work, also over a slow link, and a request is answered from it', async () => {
  const story = Array.from({ length: 20_000 }, (_, index) => `word${index}`).join(' ');
  const world = await createWorld({
    Tell: [[{ say: story, wordsPerSecond: 40 }]],
    Ask: [
      [{ say: 'I need a folder.' }, { run: 'mkdir made', because: 'It is missing' }],
      [{ say: 'It is there now.' }],
    ],
  });
  for (const name of ['cart', 'search']) await world.start(name, 'Tell', '--agent', 'codex');
  const place = { cwd: world.project, env: world.env };
  const pane = openReeve(['watch', '--wall'], { ...place, columns: 80, rows: 24 });
  pane.slowDown({ bitsPerSecond: 19_200, delayMs: 50 });
  await pane.waitFor(/word\d+ *│ word\d+/);

  await world.start('tax', 'Ask', '--agent', 'codex');
  await pane.waitFor('◆ wants to run mkdir made');

  const reeve = await openDashboard(world, { columns: 160, rows: 48 });
  reeve.write('W');
  for (const name of ['cart', 'search']) await reeve.waitFor(new RegExp(` tax .*│─ \\S ${name} `));
  await reeve.waitFor(/word\d+ *│ word\d+/);
  reeve.write(KEYS.tab);
  await reeve.waitFor('y approve');
  await reeve.pressUntil('y', async () => (await world.run('ledger')).length > 0);
  await reeve.waitFor(/It is there now\. +│/);
  await pane.waitFor('It is there now.');

  const named = openReeve(['watch', '--wall', 'tax', 'cart'], place);
  await named.waitFor(/ tax .*│─ ▸?\S cart /);
  expect(named.screen()).not.toContain('search');
  expect(await world.reeve(['watch', 'tax', 'cart'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Add --wall'),
  });
});
