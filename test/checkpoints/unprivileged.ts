import { join } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import { ROOT } from '../rig/places.ts';
import type { openFolder } from './folder.ts';

const PROGRAM = `
const { Checkpoints } = require('./src/checkpoints/checkpoints.ts');
const [kept, directory] = process.argv.slice(2);
new Checkpoints(kept, process.env).take({ session: 'one', directory }).then(({ id }) => console.log(id));`;

/** Takes a checkpoint as one whom the modes of files bind. Root can give that right up only in a new process. */
export async function takeUnprivileged(folder: ReturnType<typeof openFolder>): Promise<string> {
  if (process.getuid?.() !== 0) return folder.take();
  const { root, kept, directory, environment } = folder;
  const outfile = join(root, 'take.cjs');
  await build({ stdin: { contents: PROGRAM, resolveDir: ROOT }, outfile, bundle: true, platform: 'node' });
  const args = ['--bounding-set=-all', '--inh-caps=-all', process.execPath, outfile, kept, directory];
  return (await execa('setpriv', args, { env: environment, extendEnv: false })).stdout;
}
