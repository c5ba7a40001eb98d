import { commandOutput } from '../../api/silence.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { clean } from '../../terminal/clean.ts';

export const EXIT = { done: 0, failed: 1, usage: 2, needsPerson: 3, timedOut: 4 } as const;

/** What a command has to say, in both forms. */
export interface Printout {
  json: unknown;
  text: string;
  exitCode?: number;
}

/** Runs the process's one command on its arguments, and reports its failure. */
export function runCommand(command: (args: string[]) => Promise<void>): void {
  const args = process.argv.slice(2);
  // A reader that has seen enough, as `head` does, is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit();
  });
  commandOutput.warn = warn;
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  command(args).catch((error) => reportFailure(error, own.includes('--json')));
}

export function print({ json, text, exitCode }: Printout, asJson: boolean): void {
  const output = asJson ? toJson(json) : clean(text);
  if (output !== '') process.stdout.write(`${output}\n`);
  if (exitCode) process.exitCode = exitCode;
}

export function printJson(json: unknown): void {
  print({ json, text: '' }, true);
}

export function warn(text: string): void {
  process.stderr.write(`reeve: ${clean(text)}\n`);
}

export function errorJson(error: unknown) {
  return { code: error instanceof Problem ? error.code : 'failed', message: describeError(error) };
}

export function reportFailure(error: unknown, asJson: boolean): void {
  const { code, message } = errorJson(error);
  warn(message);
  print(
    { json: { error: { code, message } }, text: '', exitCode: code === 'usage' ? EXIT.usage : EXIT.failed },
    asJson,
  );
}

/** JSON lets some characters stand raw that a terminal would obey, or that readers take for line ends. */
export function toJson(value: unknown): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029\p{Bidi_Control}]/gu, escaped);
}
