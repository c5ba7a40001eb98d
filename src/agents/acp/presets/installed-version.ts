import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../../system/environment.ts';
import { readJson } from '../../../system/files.ts';
import { realPath } from '../../../system/real-path.ts';
import { readVersion } from '../../installation.ts';

const Manifest = z.object({ version: z.string(), bin: z.record(z.string(), z.string()) });

/** These programs take seconds to print their version, so it is read from their npm package where there is one. */
export async function installedVersion(executable: string, environment: Environment): Promise<string> {
  const script = realPath(executable) ?? executable;
  for (const folder of [dirname(script), dirname(dirname(script))]) {
    const manifest = readJson(join(folder, 'package.json'), Manifest);
    if (manifest && Object.values(manifest.bin).some((bin) => join(folder, bin) === script))
      return manifest.version;
  }
  return readVersion(executable, environment);
}
