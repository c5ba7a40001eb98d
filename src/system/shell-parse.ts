/** The shell's parser, kept from lines on which it would take seconds while the supervisor waits. */
import { parse } from 'unbash';

/** At each of these, the parser may read all the rest of the line again. */
const OPENER = /[$<>]\(|\$\[|<</g;
const MOST_OPENERS = 200;

/** As much of a line as can be parsed quickly. */
export function parsableStart(commandLine: string): string {
  let count = 0;
  for (const { index } of commandLine.matchAll(OPENER)) {
    if (++count > MOST_OPENERS) return commandLine.slice(0, index);
  }
  return commandLine;
}

/** The statements of a line. None if it does not parse, or not quickly. */
export function statementsOf(commandLine: string): ReturnType<typeof parse>['commands'] {
  if (parsableStart(commandLine) !== commandLine) return [];
  const { commands, errors } = parse(commandLine);
  return errors?.length ? [] : commands;
}
