/** Finding an agent's program, and telling whether Reeve can drive that version. */

import { execa } from 'execa';
import type { AgentReport } from '../model/agent.ts';
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { findExecutable } from '../system/environment.ts';
import { lastLine } from '../system/lines.ts';
import type { Installation } from './contract.ts';

const VERSION_WAIT_MS = 20_000;

export interface Program {
  title: string;
  /** Its name on the PATH. */
  command: string;
  oldest: string;
  /** The version that the suite runs against. */
  tested: string;
  /** The same, of an earlier major version that people still have. */
  alsoTested?: string;
  /** The first version that Reeve does not try, for a program whose major versions have nothing in common. */
  tooNew?: { from: string; downgrade: string };
  /** The commands that a person runs to get it, and to get a newer one. */
  install: string;
  upgrade: string;
}

/** Throws a `Problem` if it is not there. */
export function locateProgram(
  { title, command, install }: Program,
  { executable, environment }: Installation,
): string {
  const found = findExecutable(executable ?? command, environment);
  if (found) return found;
  throw new Problem(
    'failed',
    executable
      ? `There is no program ${executable}. Correct the profile's executable in config.toml.`
      : `${title} is not on the PATH. Install it with \`${install}\`.`,
  );
}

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

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

/** Null if the version will do. */
export function versionFault({ title, oldest, tooNew, upgrade }: Program, version: string): string | null {
  if (isOlder(version, oldest))
    return `${title} ${version} is too old: Reeve needs ${oldest} or later. Upgrade it with \`${upgrade}\`.`;
  if (tooNew && !isOlder(version, tooNew.from))
    return `${title} ${version} is too new: Reeve drives versions before ${tooNew.from}. Upgrade Reeve, or go back with \`${tooNew.downgrade}\`.`;
  return null;
}

/** Throws a `Problem` that names the program and its version, unless Reeve can drive that. */
export function refuseVersion(program: Program, version: string): void {
  const fault = versionFault(program, version);
  if (fault) throw new Problem('failed', fault);
}

/** What a version adds to a report. With `advice`, Reeve cannot drive it, and there is no more to find out. */
export function versionReport(
  program: Program,
  version: string,
): Partial<Pick<AgentReport, 'status' | 'advice' | 'newerThan'>> & { version: string } {
  const advice = versionFault(program, version);
  if (advice) return { version, advice, status: isOlder(version, program.oldest) ? 'too-old' : 'broken' };
  const { tested, alsoTested } = program;
  const nearest = alsoTested && majorOf(alsoTested) === majorOf(version) ? alsoTested : tested;
  return isOlder(nearest, version) ? { version, newerThan: nearest } : { version };
}

export function majorOf(version: string): number {
  return Number.parseInt(version, 10);
}

/** The report on an agent of which nothing has been found. */
export function missingReport(name: string): AgentReport {
  return { name, status: 'missing', executable: null, version: null, advice: null, caveats: [], models: [] };
}
