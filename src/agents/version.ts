import { execa } from 'execa';
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';

const VERSION_WAIT_MS = 20_000;

/** Asks a program for its version, as in `1.2.3`. */
export async function readVersion(executable: string, environment: Environment): Promise<string> {
  const { stdout, stderr, failed } = await execa(executable, ['--version'], {
    env: environment,
    extendEnv: false,
    stdin: 'ignore',
    timeout: VERSION_WAIT_MS,
    killSignal: 'SIGKILL',
    maxBuffer: 64 * 1024,
    reject: false,
  });
  const version = failed ? undefined : /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  if (version) return version;
  const said = lastLine(`${stdout}\n${stderr}`);
  throw new Problem(
    'failed',
    `\`${executable} --version\` gave no version${said ? ` (${said})` : ''}. Reinstall it.`,
  );
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

/** What a failing program said last, short enough to stand in a sentence. */
export function lastLine(output: string): string {
  return (output.trim().split('\n').at(-1) ?? '').slice(0, 300);
}
