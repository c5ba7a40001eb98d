// How Reeve is bundled. Tests build their programs the same way.
import { build } from 'esbuild';
import { inkPaintPlugin } from './ink-paint-plugin.js';
import { root, sourceDigest } from './setup.js';
import { startUpPlugin } from './start-up-plugin.js';

/** The bundles are CommonJS, as only that can start from cached bytecode on Node 20. */
const BANNER = `'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;`;

const REEVE_BUILD = JSON.stringify({ id: sourceDigest(), madeAt: Date.now() });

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
    entryNames: '[name]',
    bundle: true,
    minify: true,
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    supported: { 'dynamic-import': false },
    platform: 'node',
    target: 'node20.19',
    jsx: 'automatic',
    banner: { js: BANNER },
    define: { 'process.env.NODE_ENV': '"production"', 'import.meta.url': 'bundleUrl', REEVE_BUILD },
    external: [
      'libsql',
      '@anthropic-ai/claude-agent-sdk',
      '@anthropic-ai/sandbox-runtime',
      'bufferutil',
      'utf-8-validate',
    ],
    plugins: [inkPaintPlugin(), startUpPlugin()],
    logLevel: 'warning',
    ...overrides,
  });
}
