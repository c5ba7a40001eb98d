// `npm test`: installs what is missing, builds, and runs the tests with the arguments given.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { offline } from './offline.js';
import { build, install, pinnedAgents, root } from './setup.js';

install(root, 'dependencies');
install(pinnedAgents, 'the pinned agents');
build();

const vitest = join(root, 'node_modules', 'vitest', 'vitest.mjs');
const [command, ...args] = offline([process.execPath, vitest, 'run', ...process.argv.slice(2)]);
process.exitCode = spawnSync(command, args, { cwd: root, stdio: 'inherit' }).status ?? 1;
