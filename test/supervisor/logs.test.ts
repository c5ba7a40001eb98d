import { readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/model/limits.ts';
import { rotateLogs } from '../../src/system/log.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

test('a long log is rotated, and one that has been silent for a month is removed', () => {
  const directory = temporaryDirectory();
  writeFileSync(join(directory, 'long.log'), 'x'.repeat(LIMITS.logBytes + 1));
  writeFileSync(join(directory, 'old.log'), 'x');
  utimesSync(join(directory, 'old.log'), 0, 0);
  rotateLogs(directory, Date.now());
  const sizes = readdirSync(directory).map((name) => [name, statSync(join(directory, name)).size]);
  expect(Object.fromEntries(sizes)).toEqual({ 'long.log': 0, 'long.log.1': LIMITS.logBytes + 1 });
});
