import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { quotedForAnyShell } from '../../src/system/command-line.ts';
import { editorArguments, editorOf } from '../../src/system/editor.ts';
import { findExecutable } from '../../src/system/environment.ts';
import { SYSTEM_PATH } from '../rig/places.ts';

test.each([
  ['vi', ['+7', '/a b']],
  ['env TERM=xterm /usr/bin/nvim -p', ['+7', '/a b']],
  ['nano', ['+7', '/a b']],
  ['emacsclient -t -a ""', ['+7', '/a b']],
  ['hx', ['/a b:7']],
  ['"/Applications/Visual Studio Code.app/bin/code" --wait', ['--goto', '/a b:7']],
  ['idea --wait', ['--line', '7', '/a b']],
  ['my-editor', ['/a b']],
])('%s is told of the line in its own way', (editor, args) => {
  expect(editorArguments(editor, '/a b', 7)).toEqual(args);
});

test("a host uses its own editor, else the dashboard's if it has that, else vi", () => {
  const host = { PATH: SYSTEM_PATH };
  expect(editorOf({ ...host, VISUAL: 'hx', EDITOR: 'ed' }, 'cat -n')).toBe('hx');
  expect(editorOf(host, 'cat -n')).toBe('cat -n');
  expect(editorOf(host, 'not-installed --wait')).toBe('vi');
});

for (const shell of ['sh', 'bash', 'zsh', 'fish']) {
  const isMissing = !findExecutable(shell, { PATH: process.env.PATH });
  test.skipIf(isMissing && !process.env.CI)(`a host's ${shell} takes a file's name for text`, () => {
    const words = ["a\\'; echo no #", 'ends in \\', '$(echo no) `echo no` *', 'two\nlines', ''];
    const { stdout } = execaSync(shell, ['-c', `printf '%s|' ${quotedForAnyShell(...words)}`]);
    expect(stdout).toBe(`${words.join('|')}|`);
  });
}
