import { text as readAll } from 'node:stream/consumers';
import { type Command, InvalidArgumentError } from 'commander';
import type { Source } from '../api/source.ts';
import type { SessionRecord } from '../model/overview.ts';
import { findSession } from './lookup.ts';
import { withSupervisor } from './machine.ts';
import { type Outcome, print } from './output.ts';

interface Definition {
  /** The name and its arguments, as in `send <session> <text...>`. */
  usage: string;
  summary: string;
  example: string;
}

/** Adds a command that has `--json` and an example in its help. */
export function define(parent: Command, { usage, summary, example }: Definition): Command {
  return parent
    .command(usage)
    .description(summary)
    .option('--json', 'print the result as JSON')
    .addHelpText('after', `\nExample:\n  ${example}`);
}

/** Makes a command's action from a function that returns what to print. */
export function printing<A extends unknown[]>(run: (...args: A) => Promise<Outcome>) {
  return async function (this: Command, ...args: A): Promise<void> {
    print(await run(...args), wantsJson(this));
  };
}

export function parseCount(most: number): (text: string) => number {
  return (text) => {
    const count = Number(text);
    if (Number.isInteger(count) && count >= 1 && count <= most) return count;
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

export function wantsJson(command: Command): boolean {
  return command.optsWithGlobals().json === true;
}

export function withSession<T>(
  name: string,
  work: (source: Source, record: SessionRecord) => Promise<T>,
): Promise<T> {
  return withSupervisor((source, overview) => work(source, findSession(overview, name)));
}

/** The words of a text argument, or standard input if that is `-`. */
export async function readText(words: string[]): Promise<string> {
  const isStandardInput = words.length === 1 && words[0] === '-';
  return isStandardInput ? (await readAll(process.stdin)).replace(/\r?\n$/, '') : words.join(' ');
}
