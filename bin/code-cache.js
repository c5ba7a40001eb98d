// Keeps the bytecode of a bundle beside it, so that later starts need not compile it. Node 20 has no such cache.
const { accessSync, constants, readFileSync, renameSync, statSync, writeFileSync } = require('node:fs');
const { dirname } = require('node:path');
const { Script } = require('node:vm');

/** By then all that a start needs has been compiled, and V8 has not yet discarded any of it. */
const SAVE_AFTER_MS = 1000;

/** @param {string} bundle */
function runCached(bundle) {
  // V8 checks its own version and flags, but of the source only the length.
  const cache = `${bundle}.${process.version}-${statSync(bundle).mtimeMs}.cache`;
  const cachedData = attempt(() => readFileSync(cache));
  const source = `(function (require, module, __filename) {${readFileSync(bundle, 'utf8')}\n})`;
  const script = new Script(source, { filename: bundle, cachedData });
  if (!cachedData || script.cachedDataRejected) saveSoon(script, cache);
  script.runInThisContext()(require, { exports: {} }, bundle);
}

/**
 * @param {Script} script
 * @param {string} cache
 */
function saveSoon(script, cache) {
  function save() {
    process.off('exit', save);
    attempt(() => {
      accessSync(dirname(cache), constants.W_OK);
      writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
      renameSync(`${cache}.${process.pid}`, cache);
    });
  }
  process.on('exit', save);
  setTimeout(save, SAVE_AFTER_MS).unref();
}

/**
 * Without a cache, as in an installation that belongs to root, Reeve only starts more slowly.
 * @template T
 * @param {() => T} task
 */
function attempt(task) {
  try {
    return task();
  } catch {
    return undefined;
  }
}

module.exports = { runCached };
