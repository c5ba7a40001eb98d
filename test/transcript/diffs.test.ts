import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffLines } from '../../src/dashboard/transcript/diff-lines.ts';
import { ELISION } from '../../src/model/item.ts';
import { plainText } from '../../src/terminal/styled.ts';
import { lineWidth } from '../../src/terminal/wrap.ts';
import { CONTROL, changedFile, foreignText, rows } from './samples.ts';

const OPTIONS = { width: 30, cwd: '/shop', reveal: true };
const body = (diff: string) => rows(diffLines([changedFile(diff)], OPTIONS)).slice(1);

test('each file is named with what happens to it', () => {
  const files = [
    { ...changedFile('@@ -0,0 +1 @@\n+a\n', '/shop/a'), change: 'add' as const },
    { ...changedFile('', '/shop/b'), movedTo: '/shopping/b' },
    { ...changedFile('@@ -1 +0,0 @@\n-c\n', '/shop/c'), change: 'delete' as const },
  ];
  expect(rows(diffLines(files, OPTIONS))).toEqual([
    '✎ a (new)                   +1',
    '  1 + a',
    '',
    '✎ b → /shopping/b',
    '',
    '✎ c (deleted)               −1',
    '  1 − c',
  ]);
});

test('numbers follow the hunks, and stop where lines are missing', () => {
  expect(body(`@@ -1 +1 @@\n a\n@@ -40,2 +50,2 @@ sign()\n-b\n+c${ELISION}+d\n`)).toEqual([
    '  1   a',
    '  ⋮   sign()',
    ' 40 − b',
    ' 50 + c',
    '      [… left out …]',
    '    + d',
  ]);
});

test('hidden characters become escapes, and tabs differ from spaces', () => {
  expect(body('@@ -1 +1 @@\n+\ta\r-b\x1b[8m\u202e\n')).toEqual(['  1 + →   a\\r-b\\x1b[8m\\u202e']);
  expect(rows(diffLines([changedFile('', 'a\nb')], OPTIONS))).toEqual(['✎ a\\nb']);
});

test('nothing of a path or a line is clipped', () => {
  const word = fc.stringMatching(/^[a-z]{1,120}$/, { size: 'max' });
  fc.assert(
    fc.property(word, fc.array(word), fc.integer({ min: 1, max: 60 }), (path, added, width) => {
      const diff = `@@ -0,0 +1 @@\n${added.map((line) => `+${line}\n`).join('')}`;
      const shown = rows(diffLines([changedFile(diff, path)], { ...OPTIONS, width }));
      expect(shown.join('').replace(/[^a-z]/g, '')).toBe(path + added.join(''));
    }),
  );
});

test('rows fit and hold no control character', () => {
  fc.assert(
    fc.property(foreignText, foreignText, fc.nat(60), fc.boolean(), (diff, path, width, reveal) => {
      const lines = diffLines([changedFile(diff, path)], { ...OPTIONS, width, reveal });
      expect(lines.filter((line) => lineWidth(line) > width)).toEqual([]);
      expect(lines.map(plainText).join('')).not.toMatch(CONTROL);
    }),
  );
});
