/** What can be told of a command line from its text. */
import { readChain } from './shell-chain.ts';
import { statementsOf } from './shell-parse.ts';
import { PLAIN_WORD } from './shell-words.ts';

/**
 * The words of each command in `a && b | c; d`. Null if it holds anything else: a redirection, a
 * substitution, an expansion, an assignment, a comment, a group, or whatever does not parse.
 */
export function plainCommands(commandLine: string): string[][] | null {
  const chain = readChain(commandLine);
  return chain?.every(({ isPlain }) => isPlain) ? chain.map(({ words }) => words) : null;
}

export function parses(commandLine: string): boolean {
  return statementsOf(commandLine).length > 0;
}

/** The program with which a command line begins, where that is a plain word. */
export function firstProgram(commandLine: string): string | undefined {
  let node = statementsOf(commandLine)[0]?.command;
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
