// Bundles the command into dist/. A module in it is evaluated only once it is imported.
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from './bundle.js';
import { root } from './setup.js';

const outdir = join(root, 'dist');

rmSync(outdir, { recursive: true, force: true });
await bundle(
  [
    'components/main.ts',
    'components/main-dashboard.ts',
    'src/cli/main-status.ts',
    'src/cli/main-hook.ts',
    'src/delegation-tools/main-delegation-tools.ts',
    'src/sandbox/main-sandbox.ts',
  ],
  outdir,
);
await bundle(['src/client/index.ts'], outdir);
copyFileSync(join(root, 'src', 'client', 'types.ts'), join(outdir, 'index.d.cts'));
