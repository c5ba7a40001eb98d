import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';

test('a refused change leaves none of its settings behind, and an explicit model outranks /model', async () => {
  const world = await createWorld();
  const { mode } = await world.run(
    'new',
    '--agent',
    'claude',
    '--name',
    'a',
    '--access',
    'read-only',
    '--model',
    'sonnet',
  );
  const refused = await world.reeve(['set', 'a', '--access', 'workspace', '--effort', 'silly']);
  expect(refused).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('The settings stay as they were.'),
  });

  await world.run('send', 'a', '/model haiku');
  await world.run('wait', 'a');
  expect(await world.run('set', 'a', '--model', 'sonnet')).toMatchObject({ state: 'idle', mode });
});
