import { type Command, InvalidArgumentError } from 'commander';
import type { z } from 'zod';
import type { Source } from '../../api/source.ts';
import { findSession } from '../../client/lookup.ts';
import { recordOf, until } from '../../client/until.ts';
import type { Purpose } from '../../dashboard/core/scene.ts';
import { busyWith } from '../../model/busy.ts';
import { saysWhyItWaits } from '../../model/checkpoints.ts';
import { LIMITS } from '../../model/limits.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import { describeLostVariables } from '../../model/variables.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { withSupervisor } from './machine.ts';
import { type Printout, print, warn } from './output.ts';

export type OpenDashboard = (purpose: Purpose) => Promise<void>;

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

/** Adds a command that has only subcommands, and returns the way to add those. Their examples leave out `reeve NAME`. */
export function defineGroup(program: Command, name: string, summary: string, example: string) {
  const group = define(program, { usage: name, summary, example: `reeve ${name} ${example}` });
  return (usage: string, summary: string, example = usage) =>
    define(group, { usage, summary, example: `reeve ${name} ${example}` });
}

/** Makes a command's action from a function that returns what to print. */
export function printing<A extends unknown[]>(run: (...args: A) => Promise<Printout>) {
  return async function (this: Command, ...args: A): Promise<void> {
    print(await run(...args), wantsJson(this));
  };
}

/** Reads flags by the schema of the file that takes the same values. */
export function parseFlags<T>(schema: z.ZodType<T>, fields: object): T {
  const { data, error } = schema.safeParse(fields);
  if (!error) return data;
  const [issue] = error.issues;
  throw new Problem('usage', `${String(issue?.path[0]).replaceAll('_', '-')}: ${issue?.message}`);
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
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

/** Waits for the agent to start, and throws if it could not. Warns if it lacks variables, or a checkpoint is slow. */
export async function untilStarted(source: Source, id: string): Promise<Session> {
  await until(
    source,
    id,
    (record) => !busyWith(record, 'opening', 'opening-checkpoint') || saysWhyItWaits(record.session),
  );
  const { session, outbox } = recordOf(source, id);
  if (saysWhyItWaits(session))
    warn(`${cleanLine(session.name)} waits for a checkpoint of its files, and then begins.`);
  if (session.lostVariables?.length) warn(cleanLine(describeLostVariables(session)));
  // The agent did start, however soon its turn has failed since.
  const isTurnsFailure = session.lastTurn?.cause !== undefined && !session.lastTurn.superseded;
  if (session.link === 'open' || !session.failure || isTurnsFailure) return session;
  const kept = outbox.length > 0 ? ` Your text is kept: \`reeve resume ${session.id}\` sends it.` : '';
  throw new Problem('failed', session.failure + kept);
}

/** The words of a text argument, or standard input if that is `-`. */
export async function readText(words: string[]): Promise<string> {
  const isStandardInput = words.length === 1 && words[0] === '-';
  return isStandardInput ? (await readStandardInput()).replace(/\r?\n$/, '') : words.join(' ');
}

/** Stops once the text is too long to be taken, as the input may never end. */
async function readStandardInput(): Promise<string> {
  let text = '';
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    text += chunk;
    if (text.length > 2 * LIMITS.messageLength) break;
  }
  return text.replace(/^\uFEFF/, '');
}
