import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../rig/places.ts';
import { createWorld } from '../rig/world.ts';

test("a session that `npm start` starts has the shell's variables, and none of npm's for this package", async () => {
  const world = await createWorld({ 'Print them.': [[{ run: 'env > variables' }]] });
  const args = [
    '--prefix',
    ROOT,
    'start',
    '--',
    'new',
    'Print them.',
    '--name',
    'a',
    '--agent',
    'claude',
    '--access',
    'full',
  ];
  await execa('npm', args, { cwd: world.project, env: world.env, extendEnv: false });
  await world.run('wait', 'a');
  expect(world.file('variables').match(/^npm_\w+/gm)).toEqual(['npm_config_offline']);
  expect((await world.record('a')).session.environment.PATH).toBe(world.env.PATH);
});
