import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Checkout } from '../../src/git/git.ts';
import { diffSince, reviewDiff } from '../../src/git/review-diff.ts';
import { startShop } from './rig.ts';

test('a reviewer gets changed, new and binary files, from any directory of the repository', async () => {
  const { shop, home } = await startShop();
  const environment = { PATH: process.env.PATH, HOME: home };
  shop.write('a.txt', 'one\ntwo\n');
  shop.write('below/new.txt', 'new\n');
  shop.write('logo.bin', Buffer.from([0, 1, 2]));
  const before = shop.state();

  const below = new Checkout(join(shop.path, 'below'), environment);
  expect(await reviewDiff(below, { type: 'uncommitted' })).toBe(
    '--- a.txt\n+++ a.txt\n@@ -1,3 +1,2 @@\n one\n two\n-three\n' +
      '--- /dev/null\n+++ below/new.txt\n@@ -0,0 +1 @@\n+new\n' +
      '--- /dev/null\n+++ logo.bin\n(binary, or very large)\n',
  );
  expect(await reviewDiff(below, { type: 'branch', base: 'main' })).toMatch(/-three[\s\S]*\+new/);
  expect(await reviewDiff(below, { type: 'commit', commit: 'HEAD' })).toContain('+three');
  expect(await diffSince(new Checkout(home, environment), null)).toBe('');
  expect(shop.state()).toEqual(before);
});
