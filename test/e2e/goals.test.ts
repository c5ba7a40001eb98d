import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KEYS, openDashboard } from '../rig/dashboard.ts';
import { createWorld } from '../rig/world.ts';

test('a goal set in the form is refused for a typo, shows its failing check, and is verified once unblocked', async () => {
  const world = await createWorld({
    // Each of the goal's own messages ends like this.
    'GOAL: continue': [
      ({ messages }) => [
        { say: messages.at(-1)?.includes('failed') ? 'GOAL: blocked: where is it?' : 'GOAL: done' },
      ],
    ],
    'it is there now': [[{ say: 'GOAL: done' }]],
  });
  await world.start('a', 'hello');
  const dashboard = await openDashboard(world);
  const shows = (text: string) => () => dashboard.screen().includes(text);
  await dashboard.waitFor('Idle');

  await dashboard.pressUntil('o', shows('New goal for a'));
  dashboard.write(`${KEYS.ctrlU}Find the key${KEYS.enter}lss key.txt${KEYS.enter}`);
  await dashboard.waitFor('there is no command `lss`');
  dashboard.write(`${KEYS.ctrlU}ls key.txt${KEYS.enter}`);
  await dashboard.waitFor('The agent is blocked: where is it? · s answers');
  expect(dashboard.screen()).toContain('↻ Reeve (goal): The goal is not met yet.');

  dashboard.write(KEYS.tab);
  await dashboard.waitFor('is blocked ');
  await dashboard.pressUntil('o', shows('Goal of a'));
  await dashboard.waitFor(/ls key.txt +failed, exit \d.*No such file/s);
  writeFileSync(join(world.project, 'key.txt'), '');
  dashboard.write(`${KEYS.escape}sit is there now${KEYS.enter}`);
  await dashboard.waitFor('Goal verified: Find the key');
});
