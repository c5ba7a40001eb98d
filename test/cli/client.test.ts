import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';

const ROOT = join(import.meta.dirname, '..', '..');

async function createProject(scenes = {}) {
  const world = await createWorld(scenes);
  mkdirSync(join(world.project, 'node_modules'));
  symlinkSync(ROOT, join(world.project, 'node_modules', 'reeve'));
  return { world, inProject: execa({ cwd: world.project, env: world.env, extendEnv: false, reject: false }) };
}

test("the docs' example starts a session, decides its requests and prints its answer", async () => {
  const { world, inProject } = await createProject({
    Go: [
      [{ run: 'npm test', because: 'why' }],
      [{ run: 'touch forbidden', because: 'why' }],
      [{ say: 'All done.' }],
    ],
  });
  writeFileSync(join(world.project, 'package.json'), '{"scripts": {"test": "touch tested"}}');
  copyFileSync(join(ROOT, 'docs', 'examples', 'ask.mjs'), join(world.project, 'ask.mjs'));
  expect(await inProject`${process.execPath} ask.mjs Go`).toMatchObject({ exitCode: 0, stdout: 'All done.' });
  expect([world.file('tested'), world.file('forbidden')]).toEqual(['', null]);
});

test('a TypeScript program gets its types', async () => {
  const { world, inProject } = await createProject();
  writeFileSync(
    join(world.project, 'use.mts'),
    "import { connect } from 'reeve';\n(await connect()).start({ access: 'all' });\n",
  );
  const { stdout } =
    await inProject`${join(ROOT, 'node_modules', '.bin', 'tsc')} --noEmit --strict --module nodenext --target es2023 use.mts`;
  expect(stdout.trim().split('\n')).toEqual([expect.stringMatching(/^use.mts\(2,.*"all"/)]);
});
