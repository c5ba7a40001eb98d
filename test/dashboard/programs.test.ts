import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { systemPrograms } from '../../src/system/programs.ts';

const withEditor = (command: string) => systemPrograms({ PATH: process.env.PATH, EDITOR: command });

test('$EDITOR may have arguments, and its last newline is dropped', async () => {
  expect(await withEditor('echo " there" >>').edit('hello')).toBe('hello there');
});

test('the file that the editor got is removed', async () => {
  const file = await withEditor('echo "$1" >').edit('');
  expect({ file, exists: existsSync(file) }).toEqual({
    file: expect.stringMatching(/message\.md$/),
    exists: false,
  });
});

test('an editor that is missing or fails is reported in a sentence', async () => {
  await expect(withEditor('no-such-editor 2>/dev/null').edit('')).rejects.toThrow(
    'was not found. Set $EDITOR.',
  );
  await expect(withEditor('false').edit('')).rejects.toThrow('false ended with an error.');
});
