/** `--sandbox`: Reeve's boundary as a permission profile. Codex's own sandbox guards only `.git` and its own folders. */
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { gitDirectoriesOf } from '../../../git/layout.ts';
import { type Boundary, boundaryOf } from '../../../sandbox/boundary.ts';
import { type Environment, expandHome } from '../../../system/environment.ts';
import { isAtOrInside, isInside, realPath } from '../../../system/real-path.ts';
import type { OpenOptions } from '../../contract.ts';
import { deniedPaths, ROOTS, variantOf, withEntries } from './permission-profile.ts';
import { type Table, valueAt } from './tables.ts';

/** Codex takes a path with one of these for a pattern, and refuses a pattern that may be read. */
const PATTERN = /[*?[\]]/;
const GUARDED_BY_CODEX = ['.git', '.codex', '.agents'];

export interface Bounds {
  /** The person's profile, or the one that stands for their sandbox. */
  base: Table;
  /** The further directories whose settings are guarded. */
  addDirs: string[];
  /** The part of the boundary that the entries stand for, and that Codex does not see to by itself. */
  boundary: Boundary;
  /** The keys of the entries that take writing away. */
  readOnly: string[][];
  /** Settings that are links. An entry guards only where one leads. */
  links: string[];
  /** For what hides placeholders from git. It is in git's own folder, which a command can read and not write. */
  excludes: { folder: string; roots: string[]; environment: Environment } | undefined;
}

export type Place = Pick<OpenOptions, 'session' | 'cwd' | 'environment'>;

export function boundsOf(base: Table, addDirs: string[], { session, cwd, environment }: Place): Bounds {
  const { writable, readOnly, standIns, hidden } = boundaryOf(
    cwd,
    { access: 'workspace', addDirs },
    environment,
  );
  const roots = [cwd, ...addDirs].map(real);
  const denied = deniedPaths(base).flatMap(([place = '', below = '.']) =>
    (place === ROOTS ? roots : [expandHome(place, environment)]).map((from) => real(resolve(from, below))),
  );
  // An entry also lets a path be read, which the person's profile may not.
  const readsAll = Boolean(base.extends) && denied.length === 0;
  const isReadable = (path: string) => readsAll || (isWithin(path, roots) && !isWithin(path, denied));

  // These count where they lie in the folder for temporary files.
  const elsewhere = [gitDirectoriesOf(cwd)?.common ?? [], hidden]
    .flat()
    .filter((place) => !roots.some((root) => isWithin(root, [real(place)])));
  const paths = [...readOnly, ...standIns.map(({ path }) => path), ...elsewhere].map(real);
  const ownGuards = roots.flatMap((root) => GUARDED_BY_CODEX.map((name) => resolve(root, name)));
  // Codex starts no command if an entry crosses a link, or if it has no folder to put a placeholder in.
  const guarded = [...new Set(paths)].filter(
    (path) =>
      isReadable(path) &&
      realPath(path) === path &&
      existsSync(dirname(path)) &&
      !isWithin(path, ownGuards) &&
      !paths.some((other) => isInside(path, other)),
  );
  const entryFor = (path: string) => {
    if (!PATTERN.test(path)) return [[path]];
    return roots.includes(dirname(path)) && !PATTERN.test(basename(path)) ? [[ROOTS, basename(path)]] : [];
  };
  // One folder for temporary files is enough, and others' files lie in /tmp.
  const hasOwnTemporary = real(environment.TMPDIR || '/tmp') !== real('/tmp');
  const closesTmp = hasOwnTemporary && base.extends && !valueAt(base, 'filesystem', ':slash_tmp');
  const [repository] = roots.flatMap((root) => gitDirectoriesOf(root) ?? []);
  return {
    base,
    addDirs,
    excludes: repository && { folder: join(repository.own, `reeve-${session}`), roots, environment },
    links: readOnly.filter((path) => isWithin(path, roots) && isLink(path)),
    readOnly: [...guarded.flatMap(entryFor), ...(closesTmp ? [[':slash_tmp']] : [])],
    boundary: {
      writable,
      readOnly: readOnly.filter((path) => guarded.includes(path)),
      standIns: standIns.filter(({ path }) => guarded.includes(real(path))),
      hidden: hidden.filter((path) => existsSync(path) && !hidden.some((other) => isInside(path, other))),
    },
  };
}

/**
 * Without the network, Codex lets a command reach no socket at all. Only with it are Reeve's files hidden: once a
 * profile hides anything, a command that is approved to leave the sandbox gets no more network than it had.
 */
export function boundedVariant(
  { base, readOnly, boundary }: Bounds,
  writes: boolean,
  network: boolean,
): Table {
  return withEntries(variantOf(base, writes, network), [
    ...(writes ? readOnly : []).map((path): [string[], string] => [path, 'read']),
    ...(network ? boundary.hidden : []).map((path): [string[], string] => [[path], 'deny']),
  ]);
}

function real(path: string): string {
  return realPath(path) ?? path;
}

function isLink(path: string): boolean {
  return realPath(path) !== join(real(dirname(path)), basename(path));
}

function isWithin(path: string, places: string[]): boolean {
  return places.some((place) => isAtOrInside(path, place));
}
