// How Reeve is bundled. Tests build their programs the same way.
import { build } from 'esbuild';
import { inkPaintPlugin } from './ink-paint-plugin.js';
import { root } from './setup.js';

/** Bundled CommonJS packages load Node's own modules through `require`. */
const requireShim =
  "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);";

/**
 * @param {string[]} entryPoints
 * @param {string} outdir
 * @param {import('esbuild').BuildOptions} [overrides]
 */
export function bundle(entryPoints, outdir, overrides = {}) {
  return build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    jsx: 'automatic',
    banner: { js: requireShim },
    define: { 'process.env.NODE_ENV': '"production"' },
    external: ['libsql', '@anthropic-ai/claude-agent-sdk', 'bufferutil', 'utf-8-validate'],
    plugins: [inkPaintPlugin()],
    logLevel: 'warning',
    ...overrides,
  });
}
