// Keeps out of the bundle what libraries would do at every start, and Reeve has no use for.
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/**
 * Each takes milliseconds to load, and the first frame has no use for it. Listed are its exports that are used.
 * @type {Record<string, string[]>}
 */
const ON_FIRST_USE = {
  'string-width': ['default'],
  'wrap-ansi': ['default'],
  'cli-truncate': ['default'],
  'terminal-size': ['default'],
  '@alcalzone/ansi-tokenize': ['tokenize', 'styledCharsFromTokens', 'styledCharsToString'],
  './line-update.js': ['default'],
  marked: ['Lexer'],
  diff: ['diffWordsWithSpace', 'structuredPatch'],
};

/** @returns {import('esbuild').Plugin} */
export function startUpPlugin() {
  return {
    name: 'start-up',
    setup(build) {
      const filter = new RegExp(`^(${Object.keys(ON_FIRST_USE).join('|')})$`);
      build.onResolve({ filter, namespace: 'file' }, ({ path, resolveDir }) => ({
        path,
        namespace: 'on-first-use',
        pluginData: resolveDir,
      }));
      build.onLoad({ filter, namespace: 'on-first-use' }, async ({ path, pluginData: resolveDir }) => {
        const found = await build.resolve(path, {
          kind: 'import-statement',
          namespace: 'on-first-use',
          resolveDir,
        });
        return {
          contents: deferring(found.path, ON_FIRST_USE[path] ?? []),
          errors: found.errors,
          resolveDir,
        };
      });

      // More than half of zod is its messages in other languages.
      build.onLoad({ filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
        contents: "export { default as en } from './en.js';",
      }));

      build.onLoad({ filter: /[\\/]string-width[\\/]index\.js$/ }, async ({ path }) => ({
        contents: withEmojiOnFirstUse(await readFile(path, 'utf8')),
      }));

      // Under DEV=true Ink awaits its developer tools at the top level. If this misses, the build fails.
      build.onLoad({ filter: /[\\/]ink[\\/]build[\\/]reconciler\.js$/ }, async ({ path }) => ({
        contents: (await readFile(path, 'utf8')).replaceAll("process.env['DEV'] === 'true'", 'false'),
      }));

      build.onLoad({ filter: /[\\/]yoga-layout[\\/]dist[\\/]src[\\/]index\.js$/ }, async ({ path }) => ({
        contents: await synchronousYoga(join(dirname(path), '..', 'binaries', 'yoga-wasm-base64-esm.js')),
      }));
    },
  };
}

/**
 * A module that loads the file when one of those exports is first used. A default export must be a function.
 * @param {string} file
 * @param {string[]} names
 */
function deferring(file, names) {
  const library = `(loaded ??= require(${JSON.stringify(file)}))`;
  if (names.includes('default'))
    return `let loaded; export default (...args) => ${library}.default(...args);`;
  return `let loaded; module.exports = { ${names.map((name) => `get ${name}() { return ${library}.${name}; }`)} };`;
}

/**
 * The expression for all emoji takes longer to compile than a key may wait, and most text has none.
 * @param {string} source
 */
function withEmojiOnFirstUse(source) {
  const all = String.raw`/^\p{RGI_Emoji}$/v`;
  if (!source.includes(all))
    throw new Error('string-width finds emoji in another way. Adapt scripts/start-up-plugin.js.');
  return source.replace(
    all,
    () => String.raw`{ test: (text) => /\p{Emoji}/u.test(text) && ${all}.test(text) }`,
  );
}

/**
 * Yoga's own entry has a top-level await, which CommonJS cannot hold, and gets its inline WebAssembly
 * through `fetch`, which loads Node's whole HTTP client. `instantiateWasm` is Emscripten's hook for this.
 * @param {string} loader
 */
async function synchronousYoga(loader) {
  const base64 = /;base64,([\w+/=]{1000,})/.exec(await readFile(loader, 'utf8'))?.[1];
  if (!base64)
    throw new Error('Yoga no longer holds its WebAssembly inline. Adapt scripts/start-up-plugin.js.');
  return `
    import loadYoga from ${JSON.stringify(loader)};
    import wrapAssembly from './wrapAssembly.js';
    export * from './generated/YGEnums.js';

    const code = new WebAssembly.Module(Buffer.from('${base64}', 'base64'));
    const yoga = { instantiateWasm: (imports, ready) => ready(new WebAssembly.Instance(code, imports)) };
    loadYoga(yoga);
    export default wrapAssembly(yoga);`;
}
