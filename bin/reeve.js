#!/usr/bin/env node
import { existsSync } from 'node:fs';

const bundle = new URL('../dist/main.js', import.meta.url);
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`reeve: Node ${process.versions.node} is too old. Install Node 20.19 or later.`);
  process.exitCode = 1;
} else if (existsSync(bundle)) {
  await import(bundle.href);
} else {
  console.error('reeve: This checkout is not built yet. Run `npm start` in it.');
  process.exitCode = 1;
}
