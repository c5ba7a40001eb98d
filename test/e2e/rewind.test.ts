import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KEYS, openDashboard } from '../rig/dashboard.ts';
import { createWorld } from '../rig/world.ts';

test('z and y take back a wrong turn, which stays marked, and its message can be sent again', async () => {
  const world = await createWorld({
    'tidy up': [
      [{ edit: 'fee.js', before: 'const fee = 0;', after: 'const fee = 4;' }],
      [{ run: 'rm notes.txt' }],
      [{ say: 'The notes are gone.' }],
    ],
    'but keep my notes': [[{ say: 'I left them alone.' }]],
  });
  writeFileSync(join(world.project, 'fee.js'), 'const fee = 0;\n');
  writeFileSync(join(world.project, 'notes.txt'), 'Never committed\n');
  await world.git('init', '--quiet');
  await world.start('a', 'tidy up');
  const dashboard = await openDashboard(world);
  const shows = (text: string) => () => dashboard.screen().includes(text);
  await dashboard.waitFor('Turn 1 changed fee.js, notes.txt');
  expect(world.file('notes.txt')).toBeNull();

  await dashboard.pressUntil('z', shows('Rewind a'));
  await dashboard.waitFor('bring back  notes.txt');
  await dashboard.pressUntil('y', () => !shows('bring back  notes.txt')());
  await dashboard.waitFor('Rewound turn 1.');
  await dashboard.waitFor('Turn 1, rewound: tidy up');
  expect(dashboard.screen()).not.toContain('The notes are gone.');
  expect(world.file('fee.js')).toBe('const fee = 0;\n');
  expect(world.file('notes.txt')).toBe('Never committed\n');

  dashboard.write(', but keep my notes');
  await dashboard.pressUntil(KEYS.enter, shows('I left them alone.'));
  expect(world.heard()?.join('\n')).toContain('tidy up, but keep my notes');
  expect(world.heard()).not.toContain('tidy up');

  const marked = /\[Turn 1: rewound\].*tidy up.*The notes are gone.*\[End of turn 1\].*keep my notes/s;
  expect((await world.reeve(['show', 'a'])).stdout).toMatch(marked);
  expect((await world.reeve(['export', 'a'])).stdout).toMatch(marked);
  const items = await world.items('a');
  expect(items.find(({ text }: { text: string }) => text === 'tidy up').rewound).toBe('both');
  expect(items.at(-1).rewound).toBeUndefined();
});
