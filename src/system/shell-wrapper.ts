import type { Word } from 'unbash';
import { statementsOf } from './shell-parse.ts';

/** Only the system's own shells: a `bash` anywhere else could be any program, and must stay in sight. */
const SYSTEM_SHELL = /^\/(usr\/|usr\/local\/|opt\/homebrew\/)?bin\/(ba|z|da)?sh$/;

const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"|\\./gs;

/** The script inside `/bin/bash -lc '…'`. A command of any other shape is returned as it is. */
export function unwrapShell(commandLine: string): string {
  const [statement, ...others] = statementsOf(commandLine);
  if (!statement || others.length > 0 || statement.background) return commandLine;
  const { command } = statement;
  if (command.type !== 'Command' || command.prefix.length > 0 || command.suffix.length !== 2)
    return commandLine;
  const [flag, script] = command.suffix;
  if (flag?.type !== 'Word' || script?.type !== 'Word') return commandLine;
  const isWrapper = SYSTEM_SHELL.test(command.name?.text ?? '') && /^-l?c$/.test(flag.text);
  return isWrapper && isLiteral(script) && !hasGlob(script) ? script.value : commandLine;
}

/** In `/bin/sh -c "ls '"*"'"` a file's name becomes part of the script. */
function hasGlob({ text }: Word): boolean {
  return /[*?[]/.test(text.replace(QUOTED, ''));
}

function isLiteral({ parts = [] }: Word): boolean {
  return parts.every(
    (part) =>
      part.type === 'Literal' ||
      part.type === 'SingleQuoted' ||
      (part.type === 'DoubleQuoted' && part.parts.every(({ type }) => type === 'Literal')),
  );
}
