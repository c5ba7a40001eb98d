// Bundles the command into dist/. Code is split so that a command loads only what it uses.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './setup.js';

const outdir = join(root, 'dist');

/** Bundled CommonJS packages load Node's own modules through `require`. */
const requireShim =
  "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);";

rmSync(outdir, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: ['src/cli/main.ts'],
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  jsx: 'automatic',
  banner: { js: requireShim },
  define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"' },
  external: ['libsql', 'react-devtools-core', 'bufferutil', 'utf-8-validate'],
  logLevel: 'warning',
});
