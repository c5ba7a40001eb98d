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
        contents: withSteadyRoot(await readFile(path, 'utf8')),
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
 * For every frame Ink renders its own root again, with a new context value, and so every `Text` and `Box`, even under
 * `memo`. Here its root is made once, and our tree reaches it through a context.
 * @param {string} source
 */
function withSteadyRoot(source) {
  const [before, after] = source.split(/ {4}render\(node\) {\n +const tree = (?=\()/);
  const end = after?.indexOf(';\n') ?? -1;
  if (!after || end < 0)
    throw new Error('Ink renders its root in another way. Adapt scripts/ink-paint-plugin.js.');
  return `${before}
    Content = React.createContext(null);
    rootAround = (node) => ${after.slice(0, end)};
    render(node) {
      this.root ??= this.rootAround(React.createElement(this.Content.Consumer, null, (content) => content));
      const tree = React.createElement(this.Content, { value: node }, this.root)${after.slice(end)}`;
}
