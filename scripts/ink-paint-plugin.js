// Replaces Ink's paint step with ours while bundling. docs/internals/terminal.md says why.
import { readFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const paint = fileURLToPath(new URL('../src/terminal/paint/', import.meta.url));
const inkBuild = `${sep}${join('node_modules', 'ink', 'build')}${sep}`;

/** What Ink imports, and the file of ours that it gets instead. */
const SWAPS = new Map([
  ['./output.js', 'output.ts'],
  ['./measure-text.js', 'measure.ts'],
  ['./sanitize-ansi.js', 'sanitize.ts'],
  ['widest-line', 'cells.ts'],
]);

/** @returns {import('esbuild').Plugin} */
export function inkPaintPlugin(swaps = SWAPS) {
  return {
    name: 'ink-paint',
    setup(build) {
      const unseen = new Set(swaps.keys());
      let bundlesInk = false;

      build.onResolve({ filter: /^ink$/ }, () => {
        bundlesInk = true;
        return undefined;
      });

      const names = [...swaps.keys()].map((name) => name.replaceAll('.', '\\.'));
      build.onResolve({ filter: new RegExp(`^(${names.join('|')})$`) }, ({ path, importer }) => {
        const ours = swaps.get(path);
        if (!ours || !importer.includes(inkBuild)) return undefined;
        unseen.delete(path);
        return { path: join(paint, ours) };
      });

      build.onLoad({ filter: /[\\/]ink[\\/]build[\\/]ink\.js$/ }, async ({ path }) => ({
        contents: withSteadyContext(await readFile(path, 'utf8')),
      }));

      build.onEnd(() => ({
        errors: [...(bundlesInk ? unseen : [])].map((name) => ({
          text: `Ink no longer imports ${name}, so it cannot be swapped. Adapt scripts/ink-paint-plugin.js.`,
        })),
      }));
    },
  };
}

/**
 * Ink makes a new context value for every frame, so every `Text` and `Box` renders again, even under `memo`.
 * @param {string} source
 */
function withSteadyContext(source) {
  const value = '{ isScreenReaderEnabled: this.isScreenReaderEnabled }';
  const [before, after] = source.split(`{ value: ${value} }`);
  if (!after) throw new Error('Ink provides its context in another way. Adapt scripts/ink-paint-plugin.js.');
  return `${before}{ value: (this.steadyContext ??= ${value}) }${after}`;
}
