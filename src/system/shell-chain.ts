/** Reads a command line as a chain of simple commands whose every character is understood, or not at all. */
import type { Command, Statement } from 'unbash';
import { statementsOf } from './shell-parse.ts';
import { constantText, HARMLESS_REDIRECTION, isTameGlob, PLAIN_WORD } from './shell-words.ts';
import { unwrapShell } from './shell-wrapper.ts';

export interface ChainedCommand {
  /** What joins it to the command before. A new line, and the start of the chain, are `;`. */
  joiner: string;
  /** As in `CI=1`. */
  variables: string[];
  words: string[];
  /** The positions of the words that the shell expands to names of files. */
  globs: number[];
  /** It is nothing but plain words. */
  isPlain: boolean;
}

const LONGEST = 20_000;
const BETWEEN_WORDS = /^[ \t]+$/;
const BETWEEN_COMMANDS = /^[ \t]*(&&|\|\||[|;\n])[ \t\n]*$/;
const AFTER_LAST = /^[ \t]*;?[ \t\n]*$/;
const VARIABLE = /^\w+=[\w./-]*$/;

/** The commands of `A=1 a src/*.ts 2>&1 && b | c; d`. Null if it holds anything more, or does not parse. */
export function readChain(commandLine: string): ChainedCommand[] | null {
  if (commandLine.length > LONGEST) return null;
  // Not `trimStart`: to a shell, a no-break space or a carriage return is part of the program's name.
  const text = unwrapShell(commandLine).replace(/^[ \t\n]+/, '');
  const nodes = statementsOf(text).flatMap(({ command }) => commandsIn(command));
  if (nodes.length === 0) return null;

  // Every character must be accounted for, as part of a word or of what joins two.
  let position = 0;
  const chain: ChainedCommand[] = [];
  for (const node of nodes) {
    if (!node?.name) return null;
    let joiner: string | undefined;
    for (const [index, { pos, end }] of [...node.prefix, node.name, ...node.suffix].entries()) {
      const gap = text.slice(position, pos);
      if (index > 0 && !BETWEEN_WORDS.test(gap)) return null;
      if (index === 0) joiner = pos === 0 ? ';' : position > 0 ? BETWEEN_COMMANDS.exec(gap)?.[1] : undefined;
      position = end;
    }
    const command = joiner && readCommand(node, text, joiner.replace('\n', ';'));
    if (!command) return null;
    chain.push(command);
  }
  return AFTER_LAST.test(text.slice(position)) ? chain : null;
}

export function globsOf({ words, globs }: ChainedCommand): string[] {
  return globs.flatMap((index) => words[index] ?? []);
}

function commandsIn(node: Statement['command']): (Command | null)[] {
  if (node.type === 'AndOr' || node.type === 'Pipeline') return node.commands.flatMap(commandsIn);
  return [node.type === 'Command' ? node : null];
}

function readCommand({ prefix, name, suffix }: Command, text: string, joiner: string): ChainedCommand | null {
  const textOf = ({ pos, end }: { pos: number; end: number }) => text.slice(pos, end);
  const variables = prefix.map(textOf);
  if (!name || !PLAIN_WORD.test(textOf(name)) || !variables.every((each) => VARIABLE.test(each))) return null;
  const command: ChainedCommand = { joiner, variables, words: [name.value], globs: [], isPlain: !prefix[0] };
  const { words, globs } = command;
  for (const node of suffix) {
    const written = textOf(node);
    if (node.type === 'Word' && PLAIN_WORD.test(written)) {
      words.push(node.value);
      continue;
    }
    command.isPlain = false;
    if (node.type === 'Redirect' && HARMLESS_REDIRECTION.test(written)) continue;
    if (node.type !== 'Word') return null;
    const message = awaitsMessage(words) ? constantText(written, text.slice(node.end)) : null;
    if (message === null && !isTameGlob(written)) return null;
    if (message === null) globs.push(words.length);
    words.push(message ?? written);
  }
  return command;
}

/** Anywhere else, a substitution could spell a word so that a deny grant does not see it. */
function awaitsMessage(words: string[]): boolean {
  return words[0] === 'git' && words[1] === 'commit' && /^(-[aqsn]*m|--message)$/.test(words.at(-1) ?? '');
}
