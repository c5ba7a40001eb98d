/** The version of each installed program, known without starting it wherever that can be: a start may take seconds. */
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../system/environment.ts';
import { readJson } from '../system/files.ts';
import { realPath } from '../system/real-path.ts';
import { readVersion } from './installation.ts';

const Package = z.object({
  name: z.string().default(''),
  version: z.string(),
  bin: z.record(z.string(), z.string()).catch({}),
});

/** For a program that any npm package may hold. */
export async function installedVersion(executable: string, environment: Environment): Promise<string> {
  const owner = packagesAround(executable).find(({ isItsBin }) => isItsBin);
  return owner?.version ?? readVersion(executable, environment);
}

export class KnownVersions {
  private readonly answers = new Map<string, { stamp: string; version: Promise<string> }>();

  /** `packages` are the npm packages that have the program in their `bin` folder. */
  constructor(private readonly packages: string[]) {}

  /** Asks the program only if its file has changed since it was last asked. */
  async recall(executable: string, environment: Environment): Promise<string> {
    const known = this.answers.get(executable);
    return known?.stamp === stampOf(executable) ? known.version : this.ask(executable, environment);
  }

  async ask(executable: string, environment: Environment): Promise<string> {
    const owner = packagesAround(executable).find(({ name }) => this.packages.includes(name));
    if (owner) return owner.version;
    const stamp = stampOf(executable);
    const version = readVersion(executable, environment);
    this.answers.set(executable, { stamp, version });
    return version.catch((error) => {
      this.answers.delete(executable);
      throw error;
    });
  }
}

/** The npm packages in the program's folder and in the one above it. */
function packagesAround(executable: string): { name: string; version: string; isItsBin: boolean }[] {
  const program = realPath(executable) ?? executable;
  return [dirname(program), dirname(dirname(program))].flatMap((folder) => {
    const found = readJson(join(folder, 'package.json'), Package);
    if (!found) return [];
    return { ...found, isItsBin: Object.values(found.bin).some((bin) => join(folder, bin) === program) };
  });
}

function stampOf(executable: string): string {
  const { ino, size, ctimeMs } = statSync(executable);
  return [ino, size, ctimeMs].join();
}
