/** The config that git reads in a working tree. Only git knows all of its files, and their conditions. */
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { xdg } from '../config/paths.ts';
import { type Environment, expandHome } from '../system/environment.ts';

interface Entry {
  file: string;
  key: string;
  value: string;
}

interface Reading {
  entries: Entry[];
  /** Changes with any of the files. */
  stamp: string;
}

const WAIT_MS = 5000;

/** By environment and root. It is needed before each command, and git takes longer than all the rest. */
const known = new WeakMap<Environment, Map<string, Reading>>();

export function gitConfigOf({ root, own }: { root: string; own: string }, environment: Environment): Entry[] {
  const stampOf = (entries: Entry[]) => {
    const personal = [
      expandHome('~/.gitconfig', environment),
      join(xdg(environment, 'XDG_CONFIG_HOME', '.config'), 'git', 'config'),
    ];
    const files = [...entries.map(({ file }) => file), ...includedBy(entries, environment), ...personal];
    return [...new Set([...files, join(own, 'config.worktree'), join(own, 'HEAD')])].map(changeTime).join();
  };
  const byRoot = known.get(environment) ?? new Map<string, Reading>();
  const last = byRoot.get(root);
  if (last?.entries.length && last.stamp === stampOf(last.entries)) return last.entries;
  const entries = ask(root, environment);
  known.set(environment, byRoot.set(root, { entries, stamp: stampOf(entries) }));
  return entries;
}

/** Also those that are missing, or whose condition does not hold just now. */
export function includedBy(entries: Entry[], environment: Environment): string[] {
  return entries
    .filter(({ key }) => /^include(if\..*)?\.path$/.test(key))
    .map(({ file, value }) => resolve(dirname(file), expandHome(value, environment)));
}

function ask(root: string, env: Environment): Entry[] {
  const args = ['config', '--list', '--show-origin', '--null'];
  const { stdout } = spawnSync('git', args, { cwd: root, env, encoding: 'utf8', timeout: WAIT_MS });
  return [...(stdout ?? '').matchAll(/file:([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)].map(
    ([, file = '', key = '', value = '']) => ({ file: resolve(root, file), key, value }),
  );
}

function changeTime(file: string): number | null {
  try {
    return statSync(file).ctimeMs;
  } catch {
    return null;
  }
}
