// npm runs this before packing and when installing from git. A global install from git
// arrives here without the build tools.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build, install, root } from './setup.js';

if (!existsSync(join(root, 'node_modules', 'esbuild'))) install(root, 'the build tools');
build();
