/** Runs a command line of the person's, and leaves no process behind. */
import { once } from 'node:events';
import { type Environment, findExecutable } from '../../system/environment.ts';
import { type Launch, outputOf } from '../../system/processes.ts';
import type { Services } from './live-session.ts';

/** Printed before the command begins, to tell a command that failed from a sandbox that did. */
const BEGUN = '+';

/**
 * Node gives a child a socket for its output, which `/dev/stdout` cannot open and a sandbox may keep programs
 * from using. This puts a real pipe in between, whose reader stays until all that was written is passed on.
 */
const THROUGH_A_PIPE = `pipe=$(mktemp -u) && mkfifo -m 600 "$pipe" || exit
(trap '' TERM; exec cat <"$pipe") &
exec >"$pipe"; rm "$pipe"; exec "$0" "$@"`;

export function shellIn(environment: Environment): string {
  return findExecutable('bash', environment) ?? '/bin/sh';
}

export function shellLaunch(
  command: string,
  cwd: string,
  environment: Environment,
  shell = shellIn(environment),
): Launch {
  const args = ['-c', `printf ${BEGUN}; exec "$0" -c "$1" 2>&1 </dev/null`, shell, command];
  return { executable: '/bin/sh', args, environment, cwd };
}

interface Command {
  /** Whatever still runs under it is ended first. */
  key: string;
  /** From `shellLaunch`, perhaps inside a sandbox. */
  launch: Launch;
  limitMs: number | null;
  signal: AbortSignal;
  onOutput(text: string): void;
}

/** Resolves with the exit code, or with null if it ran out of time or was called off. */
export async function runCommand(
  { key, launch, limitMs, signal, onOutput }: Command,
  { processes, clock }: Pick<Services, 'processes' | 'clock'>,
): Promise<number | null> {
  await processes.end(key);
  if (signal.aborted) return null;
  const { owned, child } = processes.startPiped(key, {
    ...launch,
    executable: '/bin/sh',
    args: ['-c', THROUGH_A_PIPE, launch.executable, ...launch.args],
  });
  if (!owned) throw new Error((await child).shortMessage);
  let hasBegun = false;
  child.stdout?.setEncoding('utf8').on('data', (text: string) => {
    onOutput(hasBegun ? text : text.slice(BEGUN.length));
    hasBegun = true;
  });

  const timeUp = new AbortController();
  const cancel = limitMs === null ? undefined : clock.after(limitMs, () => timeUp.abort());
  const cutOff = AbortSignal.any([signal, timeUp.signal]);
  await once(child, 'exit', { signal: cutOff }).catch(() => {});
  cancel?.();
  // What it left running would otherwise keep its output open.
  await processes.end(key);
  const { exitCode = 128 } = await child;
  if (cutOff.aborted) return null;
  if (!hasBegun) throw new Error(`it did not start (${outputOf(owned).trim().slice(-300)})`);
  return exitCode;
}
