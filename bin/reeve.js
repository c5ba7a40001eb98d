#!/usr/bin/env node
// CommonJS, like the bundles: Node's loader for ES modules would take half of the time that `reeve status` has.
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const dist = join(__dirname, '..', 'dist');
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
const [command, ...rest] = process.argv.slice(2);
const isPlainStatus = command === 'status' && rest.every((arg) => arg === '--tmux' || arg === '--json');

if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`reeve: Node ${process.versions.node} is too old. Install Node 20.19 or later.`);
  process.exitCode = 1;
} else if (!existsSync(join(dist, 'main.cjs'))) {
  console.error('reeve: This checkout is not built yet. Run `npm start` in it.');
  process.exitCode = 1;
} else if (isPlainStatus) {
  require(join(dist, 'main-status.cjs'));
} else {
  require('./code-cache.js').runCached(join(dist, command === undefined ? 'main-dashboard.cjs' : 'main.cjs'));
}
