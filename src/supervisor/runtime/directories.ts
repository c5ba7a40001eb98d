import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { isAbsolute, join, resolve } from 'node:path';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import { type Environment, expandHome } from '../../system/environment.ts';

const MOST_COMPLETIONS = 200;

export function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** For a directory that a person has just named. */
export function resolveDirectory(typed: string, environment: Environment): string {
  const path = expandHome(typed, environment);
  if (!isAbsolute(path)) throw new Problem('usage', `${typed} is a relative path. Give the whole path.`);
  if (!isDirectory(path))
    throw new Problem('not-found', `${typed} is not a directory. Check the path, or create it.`);
  return resolve(path);
}

/** For a session's own directory, which was there once. */
export function directoryFault({ name, cwd }: Pick<Session, 'name' | 'cwd'>): string | null {
  return isDirectory(cwd)
    ? null
    : `The directory ${cwd} is gone. Restore it, or give the session another with \`reeve set ${name} --cwd DIR\`.`;
}

export async function completeDirectory(
  typed: string,
  base: string,
  environment: Environment,
): Promise<string[]> {
  if (typed === '~') return ['~/'];
  const parent = typed.slice(0, typed.lastIndexOf('/') + 1);
  const start = typed.slice(parent.length);
  const directory = resolve(base, expandHome(parent, environment));
  const entries = await readdir(directory, { withFileTypes: true }).catch(() => []);
  return entries
    .filter(({ name }) => name.startsWith(start) && (start !== '' || !name.startsWith('.')))
    .filter(
      (entry) => entry.isDirectory() || (entry.isSymbolicLink() && isDirectory(join(directory, entry.name))),
    )
    .map(({ name }) => `${parent}${name}/`)
    .sort()
    .slice(0, MOST_COMPLETIONS);
}
