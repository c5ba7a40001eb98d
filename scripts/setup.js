// What `npm start`, `npm test` and an install from git share. Runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const pinnedAgents = join(root, 'test', 'agents');

/**
 * Runs a set-up step with its output on standard error, and ends this script if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {string} cwd
 */
export function run(command, args, cwd) {
  // Inside `npm install --global`, these would send our own install to the global folder too.
  const { npm_config_global, npm_config_prefix, npm_config_location, ...env } = process.env;
  const { status } = spawnSync(command, args, { cwd, env, stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  console.error(
    `reeve: \`${command} ${args.join(' ')}\` failed in ${cwd}. Fix the error above and try again.`,
  );
  process.exit(1);
}

/**
 * Installs a package's locked dependencies, unless exactly those are there already. Returns whether it did.
 * @param {string} directory
 * @param {string} description
 * @param {'--ignore-scripts' | '--no-ignore-scripts'} scripts Our own `prepare` would call this again.
 */
export function install(directory, description, scripts = '--ignore-scripts') {
  const stamp = join(directory, 'node_modules', '.reeve-lock-digest');
  const lock = readFileSync(join(directory, 'package-lock.json'));
  const digest = createHash('sha256').update(lock).digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return false;
  console.error(`Installing ${description}…`);
  // The agents' lock lacks some other platforms' binaries, which `npm ci` would not put up with.
  const how = [...(directory === root ? ['ci'] : ['install', '--no-save']), scripts];
  run('npm', [...how, '--include=dev', '--include=optional', '--loglevel=error', '--no-dry-run'], directory);
  writeFileSync(stamp, digest);
  return true;
}

/** Two of them need their scripts to pick a binary. */
export function installPinnedAgents(description = 'the pinned agents') {
  install(pinnedAgents, description, '--no-ignore-scripts');
}

/** @param {string} path From the root, like the paths that it returns. */
function pathsUnder(path) {
  const whole = join(root, path);
  const inside = statSync(whole).isDirectory()
    ? readdirSync(whole, { recursive: true, encoding: 'utf8' })
    : [];
  return ['', ...inside].map((entry) => join(path, entry));
}

const SOURCES = ['src', 'components', 'scripts', 'package.json', 'package-lock.json'];

/** The same wherever and whenever the same sources are built. */
export function sourceDigest() {
  const digest = createHash('sha256');
  for (const path of SOURCES.flatMap(pathsUnder).sort()) {
    if (statSync(join(root, path)).isFile())
      digest.update(`${path}\0`).update(readFileSync(join(root, path)));
  }
  return digest.digest('hex').slice(0, 8);
}

/** Builds dist/ unless it is newer than everything that it is made from. */
export function build() {
  const bundle = join(root, 'dist', 'main.cjs');
  const changed = Math.max(...SOURCES.flatMap(pathsUnder).map((path) => statSync(join(root, path)).mtimeMs));
  if (existsSync(bundle) && statSync(bundle).mtimeMs > changed) return;
  run(process.execPath, [join(root, 'scripts', 'build.js')], root);
}
