import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const SET_BY_NPM =
  /^(COLOR|NODE|INIT_CWD|npm_(?!config_).*|npm_config_(user_agent|noproxy|userconfig|globalconfig|(local_|global_)?prefix|npm_version|cache|node_gyp|init_module|allow_scripts))$/;

/**
 * Takes back what `npm run` did to the environment. Sessions get a client's variables, and would otherwise run
 * this package's tools and its npm settings in the person's projects.
 * @param {NodeJS.ProcessEnv} env
 * @param {string} root
 */
export function undoNpm(env, root) {
  if (!env.INIT_CWD) return;
  env.PWD = env.INIT_CWD;
  const path = (env.PATH ?? '').split(delimiter);
  // That is the last of the folders that npm puts in front.
  env.PATH = path.slice(path.findIndex((folder) => folder.endsWith('node-gyp-bin')) + 1).join(delimiter);
  const settings = readFileSync(join(root, '.npmrc'), 'utf8').match(/^[\w-]+/gm) ?? [];
  const ofThisPackage = settings.map((name) => `npm_config_${name.replaceAll('-', '_')}`);
  for (const name of Object.keys(env)) {
    if (SET_BY_NPM.test(name) || ofThisPackage.includes(name)) delete env[name];
  }
}
