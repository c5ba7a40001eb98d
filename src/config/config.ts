import { existsSync } from 'node:fs';
import type { Problem } from '../model/problem.ts';
import type { Paths } from './paths.ts';
import { Config } from './schema.ts';
import { faultAt, parseToml, readUserFile } from './user-file.ts';

export interface LoadedConfig extends Config {
  /** For a fault that only the user of a value can see. It names the file and the line. */
  fault(keys: string[], cause: string): Problem;
}

/** The file is optional. It is read anew each time, so a change needs no restart of the supervisor. */
export function loadConfig({ config: path }: Paths): LoadedConfig {
  const file = existsSync(path) ? readUserFile(path) : { path, text: '' };
  return { ...parseToml(file, Config), fault: (keys, cause) => faultAt(file, keys, cause) };
}
