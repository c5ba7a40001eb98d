/** Where a command would run, and which files its globs would name, as the disk stands now. */
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isAtOrInside, isInside } from '../../../system/real-path.ts';
import { callingsIn } from '../../../system/shell-calls.ts';
import type { Origin } from '../../step/surroundings.ts';
import { isGuarded } from './guarded-paths.ts';

/** Whether a directory, with links resolved, is in the asker's own working tree. */
export function isInOwnTree(place: string, origin: Origin): boolean {
  const { dir, root, guardedPlaces, entriesIn } = origin;
  if (place === dir || place === root) return true;
  if (!isInside(place, root) || isGuarded(place, root, guardedPlaces)) return false;
  const parent = dirname(place);
  return (
    entriesIn(parent).some((entry) => entry.name === basename(place) && entry.isDirectory()) &&
    // There git would obey another repository's config, be it a bare one made of ordinary files.
    !entriesIn(place).some(({ name }) => /^(\.git|HEAD)$/i.test(name) && name !== 'head') &&
    isInOwnTree(parent, origin)
  );
}

/** Where `cd` would go from `cwd`, with links resolved. Null if shells differ on that, or if it leaves the tree. */
export function destinationOf(target: string, cwd: string, origin: Origin): string | null {
  const isSearched = origin.hasCdPath && !/^(\/|\.\.?(\/|$))/.test(target);
  if (isSearched || /^([-+]|$)/.test(target)) return null;
  // A shell may take `link/..` either way.
  const logical = origin.realPath(resolve(cwd, target));
  const physical = origin.realPath(isAbsolute(target) ? target : `${cwd}/${target}`);
  return logical !== null && logical === physical && isInOwnTree(logical, origin) ? logical : null;
}

const MOST_VISITED = 20;

/** The directories other than the asker's own in which a line may run something. For deny grants: it errs towards more. */
export function visitedBy({ command, cwd }: { command: string; cwd: string }, origin: Origin): string[] {
  const calls = /cd|pushd|-C/.test(command) ? callingsIn(command).flatMap((each) => each.calls) : [];
  const places = new Set([cwd]);
  let current = cwd;
  for (const [program, ...args] of calls) {
    const moves = program === 'cd' || program === 'pushd';
    const target = args.find((arg, index) => (moves ? !arg.startsWith('-') : args[index - 1] === '-C'));
    if (target === undefined || places.size >= MOST_VISITED) continue;
    const path = target.replace(/^(~|\$HOME)(?=\/|$)/, () => origin.home ?? '~');
    // An earlier `cd` may have failed, or ended with its subshell.
    places.add(resolve(cwd, path)).add(resolve(current, path));
    if (moves) current = resolve(current, path);
  }
  return [...places].map((place) => origin.realPath(place) ?? place).filter((place) => place !== origin.dir);
}

/** Whether a word, or the value of an option, would as a path lead out of the working tree or to what is guarded. */
export function namesStrayPlace(
  word: string,
  cwd: string,
  { root, guardedPlaces, realPath }: Origin,
): boolean {
  const path = word.replace(/^-[\w-]+=|^-\w/, '');
  if (path === '/dev/null') return false;
  const real = realPath(isAbsolute(path) ? path : `${cwd}/${path}`);
  return real !== root && (real === null || !isInside(real, root) || isGuarded(real, root, guardedPlaces));
}

/** No more is read of the disk for one request, as the supervisor waits meanwhile. */
const MOST_ENTRIES = 5000;

/**
 * Lists at least what any shell would expand a glob to, by the files' own names. Null if it leads out of the working
 * tree, or if there is too much to read.
 */
export function globReader({ root, realPath, entriesIn }: Origin) {
  let left = MOST_ENTRIES;
  const isWithin = (path: string | null): path is string => path !== null && isAtOrInside(path, root);

  function walk(folder: string, segments: string[], names: string[]): boolean {
    const [segment, ...rest] = segments;
    if (segment === undefined) return true;
    if (segment === '**' && !walk(folder, rest, names)) return false;
    const entries = entriesIn(folder);
    left -= entries.length + 1;
    return (
      left >= 0 &&
      entries.every((entry) => {
        if (!mayMatch(segment, entry.name)) return true;
        const path = join(folder, entry.name);
        if (rest.length === 0) names.push(entry.name);
        if (entry.isSymbolicLink()) {
          const real = realPath(path);
          return isWithin(real) && walk(real, rest, names);
        }
        return !entry.isDirectory() || walk(path, segment === '**' ? segments : rest, names);
      })
    );
  }

  return (glob: string, cwd: string): string[] | null => {
    const fixed = glob.slice(0, glob.lastIndexOf('/', glob.search(/[*?]/)) + 1);
    const base = realPath(resolve(cwd, fixed));
    const segments = glob.slice(fixed.length).split('/');
    const names: string[] = [];
    const named = segments.filter((segment) => segment !== '' && segment !== '.');
    return isWithin(base) && walk(base, named, names) ? names : null;
  };
}

/** Errs towards a match, as a shell's options and locale bear on case, dots and what one character is. */
export function mayMatch(glob: string, name: string): boolean {
  const [first = '', ...pieces] = glob.toLowerCase().split(/[*?]/);
  const text = name.toLowerCase();
  const last = pieces.pop();
  if (last === undefined) return text === first;
  let position = first.length;
  const holds = (piece: string) => {
    const found = text.indexOf(piece, position);
    position = found + piece.length;
    return found >= 0;
  };
  return text.startsWith(first) && pieces.every(holds) && text.slice(position).endsWith(last);
}
