// Bundles the command into dist/. A module in it is evaluated only once it is imported.
import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from './bundle.js';
import { noticesFor } from './notices.js';
import { root } from './setup.js';

const outdir = join(root, 'dist');

rmSync(outdir, { recursive: true, force: true });
const command = await bundle(
  [
    'components/main.ts',
    'components/main-dashboard.ts',
    'src/cli/main-status.ts',
    'src/cli/main-hook.ts',
    'src/delegation-tools/main-delegation-tools.ts',
    'src/sandbox/main-sandbox.ts',
  ],
  outdir,
  { metafile: true },
);
const client = await bundle(['src/client/index.ts'], outdir, { metafile: true });
const metafiles = [command, client].flatMap(({ metafile }) => metafile ?? []);
writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), `${noticesFor(metafiles)}\n`);
copyFileSync(join(root, 'src', 'client', 'types.ts'), join(outdir, 'index.d.cts'));
