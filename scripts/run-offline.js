// Runs a TypeScript program that drives the built Reeve and the pinned agents, with no network.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { offline } from './offline.js';
import { build, install, installPinnedAgents, root } from './setup.js';

const [entry = '', ...rest] = process.argv.slice(2);

install(root, 'dependencies');
installPinnedAgents();
build();

// Two folders below the root, as test/rig/places.ts is, which finds the root from its own place.
const outfile = join(root, 'node_modules', '.cache', `${entry.replace(/\W/g, '-')}.mjs`);
const { buildSync } = await import('esbuild');
buildSync({
  entryPoints: [entry],
  outfile,
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
});

const [command, ...args] = offline([process.execPath, outfile, ...rest]);
process.exitCode = spawnSync(command, args, { cwd: root, stdio: 'inherit' }).status ?? 1;
