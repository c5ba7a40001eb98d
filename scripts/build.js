// Bundles the command into dist/. Code is split so that a command loads only what it uses.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from './bundle.js';
import { root } from './setup.js';

const outdir = join(root, 'dist');

rmSync(outdir, { recursive: true, force: true });
await bundle(['src/cli/main.ts'], outdir);
