// `npm test`: installs what is missing, builds, and runs the tests with the arguments given.
// `npm run test:fast` puts `--fast` first, and needs neither the agents nor the build.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { offline } from './offline.js';
import { build, install, installPinnedAgents, root } from './setup.js';

const given = process.argv.slice(2);
const isFast = given[0] === '--fast';

install(root, 'dependencies');
if (!isFast) {
  installPinnedAgents();
  build();
}

const vitest = join(root, 'node_modules', 'vitest', 'vitest.mjs');
const flags = isFast ? ['--config', 'vitest.fast.config.ts', ...given.slice(1)] : given;
const [command, ...args] = offline([process.execPath, vitest, 'run', ...flags]);
process.exitCode = spawnSync(command, args, { cwd: root, stdio: 'inherit' }).status ?? 1;
