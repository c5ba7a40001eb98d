/** The version of each installed program, known without starting it wherever that can be: a start may take seconds. */
import { realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../system/environment.ts';
import { readJson } from '../system/files.ts';
import { readVersion } from './installation.ts';

const Package = z.object({ name: z.string(), version: z.string() });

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
    const owner = readJson(join(dirname(realpathSync(executable)), '..', 'package.json'), Package);
    if (owner && this.packages.includes(owner.name)) return owner.version;
    const version = readVersion(executable, environment);
    this.answers.set(executable, { stamp: stampOf(executable), version });
    return version.catch((error) => {
      this.answers.delete(executable);
      throw error;
    });
  }
}

function stampOf(executable: string): string {
  const { ino, size, ctimeMs } = statSync(executable);
  return [ino, size, ctimeMs].join();
}
