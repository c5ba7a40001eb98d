#!/usr/bin/env node
// CommonJS, like the bundles: Node's loader for ES modules would take half of the time that `reeve status` has.
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const dist = join(__dirname, '..', 'dist');
const [command, ...rest] = process.argv.slice(2);
const isPlainStatus = command === 'status' && rest.every((arg) => arg === '--tmux' || arg === '--json');

// Claude Code's SDK is an ES module, which the bundles have to `require`.
if (!process.features.require_module) {
  console.error(`reeve: Node ${process.versions.node} is too old. Install Node 20.19, 22.12 or later.`);
  process.exitCode = 1;
} else if (!existsSync(join(dist, 'main.cjs'))) {
  console.error('reeve: This checkout is not built yet. Run `npm start` in it.');
  process.exitCode = 1;
} else if (!isPlainStatus || !require(join(dist, 'main-status.cjs')).isEnough) {
  require('./code-cache.js').runCached(join(dist, command === undefined ? 'main-dashboard.cjs' : 'main.cjs'));
}
