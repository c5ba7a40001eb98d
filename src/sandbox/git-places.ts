/** What a confined command needs of a repository in order to commit, and what would let it run code outside. */
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { gitDirectoriesOf } from '../git/layout.ts';
import { STAND_IN_TEXTS } from '../git/placeholders.ts';
import { type Environment, expandHome } from '../system/environment.ts';
import { gitConfigOf, includedBy } from './git-config.ts';

/** A file that git reads if it is there, so that no placeholder can keep its place. With this text it changes nothing. */
export interface StandIn {
  path: string;
  text: string;
}

export interface GitPlaces {
  writable: string[];
  readOnly: string[];
  standIns: StandIn[];
}

/** What a commit in a worktree writes of the folder that all working trees share. */
const SHARED = ['objects', 'refs', 'logs', 'reftable', 'lfs', 'rr-cache'];

export function gitPlacesOf(directory: string, environment: Environment): GitPlaces {
  const found = gitDirectoriesOf(directory);
  if (!found) return { writable: [], readOnly: [], standIns: [] };
  const { root, own, common } = found;
  const config = gitConfigOf(found, environment);
  const values = (key: RegExp) => config.filter((entry) => key.test(entry.key));
  const hooks = values(/^core\.hookspath$/).map(({ value }) => resolve(root, expandHome(value, environment)));
  const included = includedBy(config, environment);
  const perWorktree = values(/^extensions\.worktreeconfig$/).map(() => join(own, 'config.worktree'));
  // These hold the hooks and the config of submodules and of the other working trees.
  const others = ['modules', 'worktrees', 'config.worktree', 'gitdir'].map((name) => join(own, name));
  return {
    writable: own === common ? [own] : [own, ...SHARED.map((name) => join(common, name)).filter(existsSync)],
    readOnly: [
      ...(own === join(root, '.git') ? [] : [join(root, '.git')]),
      join(common, 'hooks'),
      join(common, 'config'),
      ...others.filter(existsSync),
      ...config.map(({ file }) => file),
      // Husky's hooks only call the scripts in the folder above them.
      ...hooks.map((folder) => (basename(dirname(folder)) === '.husky' ? dirname(folder) : folder)),
    ],
    standIns: [
      // It would lead git to other hooks and another config, in a main checkout too.
      { path: join(own, 'commondir'), text: STAND_IN_TEXTS.commondir },
      ...[...included, ...perWorktree].map((path) => ({ path, text: STAND_IN_TEXTS.config })),
    ],
  };
}
