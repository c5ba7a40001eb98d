// Keeps out of the bundle what libraries would do at every start, and Reeve has no use for.
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Each exports one function, takes milliseconds to load, and is not called for most screens. */
const ON_FIRST_CALL = /^(string-width|wrap-ansi|cli-truncate|terminal-size)$/;

/** @returns {import('esbuild').Plugin} */
export function startUpPlugin() {
  return {
    name: 'start-up',
    setup(build) {
      build.onResolve({ filter: ON_FIRST_CALL, namespace: 'file' }, ({ path, resolveDir }) => ({
        path,
        namespace: 'on-first-call',
        pluginData: resolveDir,
      }));
      build.onLoad({ filter: /./, namespace: 'on-first-call' }, ({ path, pluginData }) => ({
        contents: `let loaded; export default (...args) => (loaded ??= require('${path}').default)(...args);`,
        resolveDir: pluginData,
      }));

      // More than half of zod is its messages in other languages.
      build.onLoad({ filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
        contents: "export { default as en } from './en.js';",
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
