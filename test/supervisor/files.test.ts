import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { completeDirectory } from '../../src/supervisor/runtime/directories.ts';
import { completeFile } from '../../src/supervisor/sessions/files.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { SYSTEM_PATH } from '../rig/places.ts';

function project() {
  const cwd = temporaryDirectory();
  for (const file of [
    'src/token.ts',
    'src/my stock.ts',
    'test/old/broken.ts',
    'built/token.js',
    '.hidden/a',
  ]) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), '');
  }
  return { cwd, env: { PATH: SYSTEM_PATH, HOME: cwd } };
}

test('files complete by name first and loosely last, without what git ignores', async () => {
  const { cwd, env } = project();
  expect(await completeFile(cwd, 'TOKEN.', env)).toEqual([
    'src/token.ts',
    'built/token.js',
    'test/old/broken.ts',
  ]);
  writeFileSync(join(cwd, '.gitignore'), 'built/');
  await execa('git', ['init'], { cwd, env, extendEnv: false });
  expect(await completeFile(cwd, 'tok', env)).toEqual([
    'src/token.ts',
    'src/my stock.ts',
    'test/old/broken.ts',
  ]);
});

test('directories complete as they were typed', async () => {
  const { cwd, env } = project();
  expect(await completeDirectory('~/', '/', env)).toEqual(['~/built/', '~/src/', '~/test/']);
  expect(await completeDirectory('test/o', cwd, env)).toEqual(['test/old/']);
  expect(await completeDirectory('/nowhere/', cwd, env)).toEqual([]);
});
