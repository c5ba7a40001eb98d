/** The settings files that bear on a directory, and whose they are. Claude Code itself loads only some of them. */
import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { z } from 'zod';
import { Checkout } from '../../git/git.ts';
import { inMainCheckout, layoutOf } from '../../git/layout.ts';
import type { Environment } from '../../system/environment.ts';
import { readJson } from '../../system/files.ts';
import { realPath } from '../../system/real-path.ts';
import { configDirectory } from './formats/home.ts';

export const SHARED_SETTINGS = '.claude/settings.json';
export const LOCAL_SETTINGS = '.claude/settings.local.json';

export const Fields = z.record(z.string(), z.unknown());
export type Fields = z.infer<typeof Fields>;

interface SettingsFile {
  path: string;
  /** The directory that its `.claude` folder is in. */
  place: string;
  fields: Fields;
  /** A local file that git does not track. Any other comes with the repository. */
  isPersonal: boolean;
  /** Claude Code finds it by itself, if it may load the directory's settings. */
  isFound: boolean;
  /** It stands for a file of the worktree's, and only the main checkout has it as it is. */
  isLeftBehind: boolean;
}

export interface SettingsFiles {
  cwd: string;
  /** The roots of the main checkout and of the worktree, if it is in one. */
  trees: { main: string; root: string } | null;
  /** The person's settings for every directory. */
  user: Fields;
  /** The repository's come first. */
  files: SettingsFile[];
}

export async function readSettingsFiles(directory: string, environment: Environment): Promise<SettingsFiles> {
  const cwd = realPath(directory) ?? directory;
  const layout = layoutOf(cwd);
  const { root = cwd, main = cwd } = layout ?? {};
  const twin = inMainCheckout(cwd);
  const own = realPath(configDirectory(environment));

  async function filesOf(start: string, top: string): Promise<SettingsFile[]> {
    const paths = lineageOf(start, top)
      .flatMap((place) => [join(place, SHARED_SETTINGS), join(place, LOCAL_SETTINGS)])
      .filter((path) => existsSync(path) && realPath(dirname(path)) !== own);
    const states = layout ? await statesInGit(new Checkout(top, environment), paths) : null;
    return paths.map((path) => {
      const place = dirname(dirname(path));
      const isLocal = path.endsWith(LOCAL_SETTINGS);
      const state = states ? states.get(path) : 'untracked';
      const isFound = place === cwd || (isLocal && place === main);
      return {
        path,
        place,
        fields: readJson(path, Fields) ?? {},
        isPersonal: isLocal && state === 'untracked',
        isFound,
        isLeftBehind: place === twin && !isFound && state !== undefined,
      };
    });
  }

  const files = (await Promise.all([filesOf(cwd, root), twin ? filesOf(twin, main) : []])).flat();
  return {
    cwd,
    trees: twin ? { main, root } : null,
    user: readJson(join(configDirectory(environment), 'settings.json'), Fields) ?? {},
    files: files.sort((a, b) => Number(a.isPersonal) - Number(b.isPersonal)),
  };
}

/** git lists no file behind a link or in a submodule, so such a one counts as committed. */
async function statesInGit(checkout: Checkout, paths: string[]) {
  const states = new Map<string, 'untracked' | 'changed'>();
  if (paths.length === 0) return states;
  const names = paths.map((path) => relative(checkout.path, path));
  const flags = ['-z', '-t', '--others', '--modified'];
  const listed = await checkout.find('--literal-pathspecs', 'ls-files', ...flags, '--', ...names);
  for (const entry of listed?.split('\0').filter(Boolean) ?? [])
    states.set(join(checkout.path, entry.slice(2)), entry.startsWith('?') ? 'untracked' : 'changed');
  return states;
}

/** The directory and those above it as far as `top`, nearest first. */
export function lineageOf(directory: string, top = '/'): string[] {
  const parent = dirname(directory);
  return directory === top || parent === directory ? [directory] : [directory, ...lineageOf(parent, top)];
}

/** `key` has dots, as in `permissions.deny`. */
export function valueAt(fields: unknown, key: string): unknown {
  return key.split('.').reduce((inner, name) => Fields.safeParse(inner).data?.[name], fields);
}

export function listAt(fields: unknown, key: string): unknown[] {
  const value = valueAt(fields, key);
  return Array.isArray(value) ? value : [];
}

export function stringsAt(fields: unknown, key: string): string[] {
  return listAt(fields, key).filter((entry) => typeof entry === 'string');
}

export function withValue(fields: Fields, key: string, value: unknown): Fields {
  const [name = '', ...rest] = key.split('.');
  const inner = Fields.safeParse(fields[name]).data ?? {};
  return { ...fields, [name]: rest.length > 0 ? withValue(inner, rest.join('.'), value) : value };
}
