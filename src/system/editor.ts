/** The person's editor, and how each is told of a line. */
import { basename } from 'node:path';
import { type Environment, findExecutable } from './environment.ts';

type Arguments = (file: string, line: number) => string[];

const BY_PROGRAM: [RegExp, Arguments][] = [
  [
    /^([gmn]?vim?|vim\.\w+|[gm]?view|neovide|vis|r?nano|pico|emacs(client|-\w+)?|mg|micro|kak|joe|jed|ne|mcedit|gedit|bbedit|(sensible-)?editor)$/,
    (file, line) => [`+${line}`, file],
  ],
  [
    /^(code(-insiders|-oss)?|(vs)?codium|cursor|windsurf|positron)$/,
    (file, line) => ['--goto', `${file}:${line}`],
  ],
  [/^(hx|helix|subl|sublime_text|zed(itor)?)$/, (file, line) => [`${file}:${line}`]],
  [
    /^(idea|pycharm|webstorm|phpstorm|goland|clion|rubymine|rustrover|rider|studio|kate|kwrite|mate|xed)(\.sh)?$/,
    (file, line) => ['--line', `${line}`, file],
  ],
];

/** A shell command, such as `code --wait`. `spare` counts only if its program is installed. */
export function editorOf(environment: Environment, spare = ''): string {
  const isInstalled = findExecutable(wordsOf(spare)[0] ?? '', environment);
  return environment.VISUAL || environment.EDITOR || (isInstalled ? spare : 'vi');
}

/**
 * `file` is absolute, so that no name passes for an option. An unknown editor gets the file alone, as it might take
 * anything else for a second one.
 */
export function editorArguments(editor: string, file: string, line: number): string[] {
  for (const word of wordsOf(editor)) {
    const known = BY_PROGRAM.find(([program]) => program.test(basename(word).toLowerCase()));
    if (known) return known[1](file, line);
  }
  return [file];
}

/** The program need not be the first of them, as in `env TERM=xterm vim`. */
function wordsOf(command: string): string[] {
  return (command.match(/(?:"[^"]*"|'[^']*'|\\.|\S)+/g) ?? []).map((word) => word.replace(/["'\\]/g, ''));
}
