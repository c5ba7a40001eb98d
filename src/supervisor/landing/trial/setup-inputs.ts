/** What the set-up of a tree depends on. When any of it changes, the tree is made anew. */
import { createHash } from 'node:crypto';
import { lstat } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import picomatch from 'picomatch';
import { type Checkout, PATIENT } from '../../../git/git.ts';
import { filesToCopy } from '../../worktrees/files-to-copy.ts';
import { listMade, trackedOf } from './leftovers.ts';
import type { Reads } from './setup-reads.ts';

/** Lock files, the manifests beside them, and what says which tools to use. In any folder. */
const USUAL = new RegExp(
  `(^|/)(${[
    '[^/]*[.-]lock(b|file|\\.json|\\.ya?ml|\\.hcl|\\.toml)?',
    '(package|npm-shrinkwrap|composer|deno|vcpkg)\\.json',
    '(pnpm-workspace|pubspec|environment|\\.yarnrc)\\.ya?ml',
    '(pyproject|Cargo|\\.?mise|rust-toolchain|[^/]*\\.versions)\\.toml',
    '(requirements[^/]*(/[^/]*)?|constraints)\\.txt',
    'setup\\.(py|cfg)|Pipfile|Gemfile|Podfile|mix\\.exs|go\\.(mod|sum|work)|pom\\.xml',
    '[^/]*\\.(gemspec|gradle|gradle\\.kts|[cf]sproj)|Package\\.(swift|resolved)|patches/[^/]*\\.patch',
    '\\.(npmrc|nvmrc|tool-versions|(node|python|ruby)-version)',
  ].join('|')})$`,
);
/** These decide how git writes files that have not changed themselves. */
const OF_GIT = /(^|\/)\.git(attributes|modules)$/;
const READ_BY_GIT = /(^|\/)\.git(attributes|modules|ignore)$/;
const RECIPES = { make: /^(GNUm|[Mm])akefile$/, just: /^\.?[Jj]ustfile$/, task: /^Taskfile\.ya?ml$/ };

export interface Entry {
  path: string;
  /** As `ls-tree` has it: mode, type and object. */
  object: string;
}

export async function entriesOf(source: Checkout, commit: string): Promise<Entry[]> {
  const lines = await source.with(PATIENT).list('ls-tree', '-r', '-z', '--full-tree', commit);
  return lines.map((line) => {
    const tab = line.indexOf('\t');
    return { path: line.slice(tab + 1), object: line.slice(0, tab) };
  });
}

export function isSubmodule({ object }: Entry): boolean {
  return object.startsWith('160000');
}

export interface SetUpBy {
  setup: string | undefined;
  copy: string[];
  /** The person's further patterns. */
  patterns: string[];
  /** What it read when it last ran. */
  reads: Reads;
}

export async function digestInputs(source: Checkout, entries: Entry[], by: SetUpBy): Promise<string> {
  const isKnown = inputTest(by);
  const isSource = sourceTest(by.reads, isKnown);
  const inputs = entries.filter(
    (entry) => isSubmodule(entry) || OF_GIT.test(entry.path) || isKnown(entry.path) || isSource(entry.path),
  );
  const { named, ignored } = await filesToCopy(source, by.copy);
  const originals = await Promise.all([...named, ...ignored].map((name) => marksOf(join(source.path, name))));
  return createHash('sha256')
    .update(JSON.stringify([by, inputs, originals]))
    .digest('hex');
}

function inputTest({ setup, patterns }: SetUpBy): (path: string) => boolean {
  if (!setup) return () => false;
  const words = new Set(setup.split(/[\s;&|()<>'"=]+/).map((word) => word.replace(/^\.\//, '')));
  const recipes = Object.entries(RECIPES).flatMap(([program, files]) => (words.has(program) ? files : []));
  const withContents = patterns.flatMap((pattern) => [pattern, `${pattern.replace(/\/+$/, '')}/**`]);
  const isNamed = picomatch(withContents, { dot: true });
  return (path) =>
    USUAL.test(path) || words.has(path) || recipes.some((files) => files.test(path)) || isNamed(path);
}

/** A build would also read a new file among those that it read: in their folders, or of their kind at the root. */
function sourceTest(reads: Reads, isKnown: (path: string) => boolean): (path: string) => boolean {
  if (reads === 'all') return () => true;
  const placeOf = (path: string) => (path.includes('/') ? dirname(path) : `/${extname(path) || path}`);
  const places = new Set(reads.filter((path) => !isKnown(path) && !READ_BY_GIT.test(path)).map(placeOf));
  const isAmong = (path: string): boolean =>
    places.has(placeOf(path)) || (dirname(path).includes('/') && isAmong(dirname(path)));
  return places.size > 0 ? isAmong : () => false;
}

async function marksOf(path: string): Promise<unknown> {
  const stats = await lstat(path).catch(() => null);
  if (!stats?.isDirectory()) return stats && [path, stats.size, stats.mtimeMs];
  return [path, [...(await listMade(path, trackedOf([])))].sort()];
}
