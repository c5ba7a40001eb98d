/** Reads a command line as a chain of plain commands, or not at all. */
import { parse, type Statement, type Word } from 'unbash';
import { unwrapShell } from './shell-wrapper.ts';

const LONGEST = 20_000;

/**
 * Bare characters that no shell gives a meaning, quotes with nothing to expand, and escapes. Listing
 * what is safe, rather than what is not, leaves the parser nothing to overlook. zsh expands a leading `=`,
 * even behind empty quotes.
 */
const PLAIN_WORD =
  /^(?!(?:''|"")*=)(?:[\p{L}\p{N}_@%+=:,./-]|(?<=[\p{L}\p{N}])~|'[^']*'|"[^"$`\\!]*"|\\[ -~])+$/u;
const BETWEEN_WORDS = /^[ \t]+$/;
const BETWEEN_COMMANDS = /^[ \t]*(?:&&|\|\||[|;\n])[ \t\n]*$/;
const AFTER_LAST = /^[ \t]*;?[ \t\n]*$/;

/**
 * The words of each command in `a && b | c; d`. Null if it holds anything else: a redirection, a
 * substitution, an expansion, an assignment, a comment, a group, or whatever does not parse.
 */
export function plainCommands(commandLine: string): string[][] | null {
  if (commandLine.length > LONGEST) return null;
  // Not `trimStart`: to a shell, a no-break space or a carriage return is part of the program's name.
  const text = unwrapShell(commandLine).replace(/^[ \t\n]+/, '');
  const { commands: statements, errors } = parse(text);
  const commands = statements.flatMap(({ command }) => wordsOf(command));
  if (errors?.length || commands.length === 0) return null;

  // Every character must be accounted for, as part of a plain word or of what joins two.
  let position = 0;
  const chain: string[][] = [];
  for (const words of commands) {
    if (!words) return null;
    for (const [index, word] of words.entries()) {
      const gap = text.slice(position, word.pos);
      const isJoined =
        position === 0 ? gap === '' : (index === 0 ? BETWEEN_COMMANDS : BETWEEN_WORDS).test(gap);
      if (!isJoined || !PLAIN_WORD.test(text.slice(word.pos, word.end))) return null;
      position = word.end;
    }
    chain.push(words.map(({ value }) => value));
  }
  return AFTER_LAST.test(text.slice(position)) ? chain : null;
}

function wordsOf(node: Statement['command']): (Word[] | null)[] {
  if (node.type === 'AndOr' || node.type === 'Pipeline') return node.commands.flatMap(wordsOf);
  if (node.type !== 'Command' || !node.name || node.prefix.length > 0) return [null];
  const args = node.suffix.filter((part) => part.type === 'Word');
  return [args.length === node.suffix.length ? [node.name, ...args] : null];
}

export function parses(commandLine: string): boolean {
  const { commands, errors } = parse(commandLine);
  return commands.length > 0 && !errors?.length;
}

/** The program with which a command line begins, where that is a plain word. */
export function firstProgram(commandLine: string): string | undefined {
  let node = parse(commandLine).commands[0]?.command;
  while (node?.type === 'AndOr' || node?.type === 'Pipeline') [node] = node.commands;
  if (node?.type !== 'Command' || !node.name || /\bPATH\+?=/.test(commandLine.slice(0, node.name.pos)))
    return undefined;
  return PLAIN_WORD.test(commandLine.slice(node.name.pos, node.name.end)) ? node.name.value : undefined;
}

/** Whatever could be a command, with quoting and redirections ignored. Only for erring on the side of caution. */
export function looseCommands(commandLine: string): string[][] {
  return commandLine
    .replace(/\\\n|\$(?=['"])|['"\\]|(?<!\d)\d?[<>]+&?[ \t]*[\w./-]+/g, '')
    .split(/[\n;&|()`]+/)
    .map((command) => command.split(/[\s<>{}$]+/).filter(Boolean))
    .filter((words) => words.length > 0);
}

export function looseWords(commandLine: string): string[] {
  return looseCommands(commandLine).flat();
}
