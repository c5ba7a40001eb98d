import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../rig/places.ts';
import { createWorld } from '../rig/world.ts';

const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'test/agents/more/package.json'), 'utf8'));

test('`opencode` is the pinned version 2 here, and not the one of `npm test`', async () => {
  const { env } = await createWorld();
  const { stdout } = await execa('opencode', ['--version'], { env, extendEnv: false });
  expect(stdout).toContain(dependencies['@opencode/cli']);
});
