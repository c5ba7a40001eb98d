import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import chalk from 'chalk';
import type { Plugin } from 'esbuild';
import { renderToString } from 'ink';
import type { ReactElement } from 'react';
import { expect, onTestFinished } from 'vitest';
import { bundle } from '../../scripts/bundle.js';
import { inkPaintPlugin } from '../../scripts/ink-paint-plugin.js';
import { startUpPlugin } from '../../scripts/start-up-plugin.js';
import type { Size } from '../../src/terminal/terminal.ts';
import { cellsAfter, rowByRow } from './cells.ts';

const require = createRequire(import.meta.url);

/** Both Inks must share one React, or components made for one could not run in the other. */
const sharedReact: Plugin = {
  name: 'shared-react',
  setup(build) {
    build.onResolve({ filter: /^react$/ }, () => ({ path: require.resolve('react'), external: true }));
  },
};

async function buildPainter(): Promise<typeof import('./programs/paint.ts')> {
  const folder = mkdtempSync(join(tmpdir(), 'reeve-paint-'));
  try {
    await bundle(['test/terminal/programs/paint.ts'], folder, {
      define: {
        'process.env.NODE_ENV': JSON.stringify(process.env.NODE_ENV),
        'import.meta.url': 'bundleUrl',
      },
      plugins: [sharedReact, inkPaintPlugin(), startUpPlugin()],
    });
    return require(join(folder, 'paint.cjs'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const { paint } = await buildPainter();

/** Asserts that the bundled painter gives a terminal the very cells that stock Ink would. */
export async function expectSameCellsAsInk(tree: ReactElement, size: Size): Promise<void> {
  const { columns, rows } = size;
  const { level } = chalk;
  onTestFinished(() => {
    chalk.level = level;
  });
  chalk.level = 1;
  const stock = renderToString(tree, { columns }).split('\n').slice(0, rows);
  const expected = await cellsAfter(rowByRow(stock), columns, rows);
  expect(await cellsAfter(paint(tree, size), columns, rows)).toEqual(expected);
}
