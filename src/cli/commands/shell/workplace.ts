/**
 * Runs the person's programs in a session's directory, in this terminal. They are the client's children with the
 * client's variables, so no supervisor takes them for an agent's, ends them, or lends them a session's secrets.
 */
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { resolve } from 'node:path';
import { execa } from 'execa';
import type { Source } from '../../../api/source.ts';
import { runShellRemotely } from '../../../hosts/run-remotely.ts';
import { hostOf } from '../../../model/host.ts';
import type { FileLine, Workplace } from '../../../model/person-command.ts';
import { Problem } from '../../../model/problem.ts';
import { editorArguments, editorOf } from '../../../system/editor.ts';
import { type Environment, findExecutable } from '../../../system/environment.ts';
import { warn } from '../../core/output.ts';

export interface Located extends Workplace {
  session: string;
  host: string | null;
}

/** As a shell has them. */
export const NOT_FOUND = 127;
const NOT_EXECUTABLE = 126;
const SIGNALLED = 128;

/** For where the person's profile has not been read yet: after ssh, and in a new tmux pane. */
export const LOGIN_SHELL = `exec "\${SHELL:-/bin/sh}" -l`;

export async function locate(source: Source, session: string): Promise<Located> {
  return { ...(await source.call('shell/locate', { session })), session, host: hostOf(session) };
}

/** What `reeve shell SESSION` is given on a host. */
export function remoteArguments(words: string[]): string[] {
  return ['--', ...(words.length > 0 ? words : ['/bin/sh', '-c', LOGIN_SHELL])];
}

/** Resolves with the exit code. Without words, it is the person's shell. */
export function runIn(place: Located, words: string[], environment: Environment): Promise<number> {
  if (place.host) return runShellRemotely(place.host, place.session, remoteArguments(words), environment);
  const [program = findExecutable(environment.SHELL ?? '', environment) ?? '/bin/sh', ...args] = words;
  return runHere(program, args, place, environment);
}

/** A host's own editor goes first, but ssh reads few of the files in which people set one. */
export async function editIn(
  place: Located,
  { path, line }: FileLine,
  environment: Environment,
  spare?: string,
): Promise<number> {
  const editor = editorOf(environment, spare);
  if (place.host) {
    const flags = [`--edit=${path}`, `--line=${line}`, `--spare-editor=${editor}`];
    return runShellRemotely(place.host, place.session, flags, environment);
  }
  const file = resolve(place.root, path);
  if (!existsSync(file)) throw new Problem('not-found', `${path} is no longer there.`);
  const args = editorArguments(editor, file, line);
  return runHere('/bin/sh', ['-c', `${editor} "$@"`, 'sh', ...args], place, environment);
}

async function runHere(
  program: string,
  args: string[],
  { cwd, port }: Workplace,
  environment: Environment,
): Promise<number> {
  if (program === '') throw new Problem('usage', 'The command is empty. Name a program after --.');
  // The terminal sends these to both processes, and they are meant for the other.
  const ignore = () => {};
  process.on('SIGINT', ignore).on('SIGQUIT', ignore);
  const env = { ...environment, PWD: cwd, REEVE_PORT: port?.toString() };
  const options = { cwd, env, extendEnv: false, stdio: 'inherit', reject: false } as const;
  const { exitCode, signal, code } = await execa(program, args, options);
  process.off('SIGINT', ignore).off('SIGQUIT', ignore);
  if (signal) return SIGNALLED + constants.signals[signal];
  if (exitCode !== undefined) return exitCode;
  const advice = /\s/.test(program) ? "For a whole command line, use -- sh -c '…'." : 'Check its name.';
  warn(code === 'ENOENT' ? `${program} was not found. ${advice}` : `${program} cannot be run (${code}).`);
  return code === 'ENOENT' ? NOT_FOUND : NOT_EXECUTABLE;
}
