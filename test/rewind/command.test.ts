import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../../src/client/index.ts';
import { createWorld, FOREVER } from '../rig/world.ts';

test('reeve rewind previews, asks through its exit code, interrupts, and has the agent told', async () => {
  const world = await createWorld({
    Write: [[{ run: 'echo its > a; echo its > b' }]],
    Hang: [[{ run: 'touch c' }], [FOREVER]],
  });
  const rewind = (...flags: string[]) => world.reeve(['rewind', 'cart', ...flags]);
  async function say(text: string) {
    await world.run('send', 'cart', text);
    await world.run('wait', 'cart');
  }
  await world.start('cart', 'Write', '--agent', 'codex', '--access', 'full');
  await world.run('wait', 'cart');
  writeFileSync(join(world.project, 'a'), 'mine\n');

  const asked = await rewind();
  expect(asked.exitCode).toBe(3);
  expect(asked.stdout).toMatchInlineSnapshot(`
    "Would rewind turn 1: 2 files. The agent forgets what was said.
      delete  a  +0 −1  in doubt: the same part was changed since
      delete  b  +0 −1
    What its commands and tools did outside its directory is not covered.

    The message of turn 1:
      Write

    Nothing was changed, as 1 file is in doubt. Add \`--keep PATH\` or \`--restore PATH\` for each, or \`--keep-all\` or \`--restore-all\`. \`--undo\` brings back what restoring replaces."
  `);
  expect(await rewind('--keep', 'typo')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('typo'),
  });
  expect(await rewind('--undo', '--files')).toMatchObject({ exitCode: 2 });
  expect(await rewind('--keep', 'a', '--dry-run')).toMatchObject({ exitCode: 0 });
  expect(world.file('b')).toBe('its\n');
  expect((await rewind('--keep', 'a', '--files')).stdout).toMatchInlineSnapshot(`
    "Rewound turn 1: 1 file. The conversation stays.
      deleted  b  +0 −1
    Kept, as you chose: a.
    What its commands and tools did outside its directory is not covered.

    The message of turn 1:
      Write

    \`reeve rewind cart --undo\` takes this back."
  `);
  expect([world.file('a'), world.file('b')]).toEqual(['mine\n', null]);

  await world.run('send', 'cart', 'Hang');
  await expect.poll(() => world.file('c')).toBe('');
  expect(await world.run('rewind', 'cart', '--interrupt')).toMatchObject({
    turns: [2],
    files: [{ path: 'c' }],
  });
  // It had heard of the first rewind in the turn that it has now forgotten.
  await say('Next');
  expect(world.heard()).toEqual(['Write', expect.stringMatching(/^The user has undone.*b: deleted.*Next$/s)]);

  const client = await connect({ env: world.env });
  const forgotten = await client.rewind('cart', { to: 1, scope: 'conversation' }).finally(client.close);
  expect(forgotten).toMatchObject({ outcome: 'done', turns: [1, 3], files: [], conversation: 'rewound' });
  await say('Afresh');
  expect(world.heard()).toEqual(['Afresh']);
});
