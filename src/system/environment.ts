import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';

export type Environment = Record<string, string>;

export function ownEnvironment(): Environment {
  return pick(process.env, Object.keys(process.env));
}

export function pick(environment: NodeJS.ProcessEnv, names: readonly string[]): Environment {
  const picked: Environment = {};
  for (const name of names) {
    const value = environment[name];
    if (value !== undefined) picked[name] = value;
  }
  return picked;
}

export function omit(environment: Environment, names: readonly string[]): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => !names.includes(name)));
}

export function homeOf(environment: NodeJS.ProcessEnv): string {
  return environment.HOME || homedir();
}

export function expandHome(path: string, environment: NodeJS.ProcessEnv): string {
  return path === '~' || path.startsWith('~/') ? homeOf(environment) + path.slice(1) : path;
}

/** Takes a name or a whole path. Relative entries of PATH are passed over: they would run whatever a repository ships under that name. */
export function findExecutable(name: string, environment: Environment): string | null {
  const path = expandHome(name, environment);
  if (isAbsolute(path)) return isExecutableFile(path) ? path : null;
  const directories = (environment.PATH ?? '')
    .split(delimiter)
    .map((entry) => expandHome(entry, environment));
  const candidates = directories.filter(isAbsolute).map((directory) => join(directory, name));
  return candidates.find(isExecutableFile) ?? null;
}

function isExecutableFile(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
