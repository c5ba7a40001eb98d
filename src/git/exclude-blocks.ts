/**
 * Marked blocks in a repository's `info/exclude`, which hide a sandbox's placeholders from every git.
 * All working trees share that file, so no block has a name that a real file has in any of them.
 */
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { readText, statsOf } from '../system/files.ts';
import { gitDirectoriesOf, layoutOf } from './layout.ts';
import { looksVacant } from './placeholders.ts';

/** By whoever needs them: the names to hide, relative to the root of a working tree. */
type Blocks = Map<string, string[]>;

/** `root` is any of its working trees. */
export interface Repository {
  root: string;
  common: string;
}

const BEGIN = "# Reeve hides its sandbox's placeholders while this session works: ";
const END = "# End of Reeve's placeholders.";
const BLOCK = new RegExp(`^${BEGIN}(.+)\n((?:/.*\n)*)${END}\n`, 'gm');
/** Only another supervisor takes the lock, and for an instant. One that lasts longer is from a crash. */
const LOCK_TRIES = 40;
const LOCK_PAUSE_MS = 5;

/** Replaces the holder's block. Without names, that takes it out. */
export function setBlock(repository: Repository, holder: string, names: string[]): void {
  const vacant = vacantEverywhere(repository, names);
  changeBlocks(repository.common, (blocks) => new Map(blocks).set(holder, vacant));
}

export function namesInBlock({ common }: Repository, holder: string): string[] {
  return readBlocks(common).get(holder) ?? [];
}

/** For before git looks for new files. One may have got a placeholder's name since the block was written. */
export function unhideRealFiles(directory: string): void {
  const repository = gitDirectoriesOf(directory);
  if (!repository) return;
  changeBlocks(repository.common, (blocks) => {
    const vacant = vacantEverywhere(repository, [...new Set([...blocks.values()].flat())]);
    return new Map([...blocks].map(([holder, names]) => [holder, names.filter((n) => vacant.includes(n))]));
  });
}

/** The line of an excludes file that matches this name alone. */
export function patternFor(name: string): string {
  return `/${literal(name)}\n`;
}

export function literal(path: string): string {
  return path.replace(/[\\*?[ ]/g, '\\$&');
}

function vacantEverywhere({ root }: Repository, names: string[]): string[] {
  if (names.length === 0) return [];
  const roots = layoutOf(root)?.roots ?? [root];
  // Most are missing, which one look tells. A placeholder may also go between two looks.
  const isVacant = (path: string) => !statsOf(path) || looksVacant(path) || !statsOf(path);
  return names.filter((name) => !/[\n\r]/.test(name) && roots.every((each) => isVacant(join(each, name))));
}

function changeBlocks(common: string, change: (blocks: Blocks) => Blocks): void {
  const present = readBlocks(common);
  if (textOf(change(present)) === textOf(present)) return;
  try {
    rewriteExcludes(join(common, 'info'), (bytes) => {
      // The person's own lines stay byte for byte, and come last, so that they outrank ours.
      const own = Buffer.from(bytes.toString('latin1').replace(BLOCK, ''), 'latin1');
      return Buffer.concat([Buffer.from(textOf(change(blocksIn(bytes.toString())))), own]);
    });
  } catch {
    // It is a link, or cannot be written. Git then lists the placeholders, which the session says.
  }
}

function readBlocks(common: string): Blocks {
  return blocksIn(readText(join(common, 'info', 'exclude')) ?? '');
}

function blocksIn(text: string): Blocks {
  const nameIn = (line: string) => line.slice(1).replace(/\\(.)/g, '$1');
  return new Map(
    [...text.matchAll(BLOCK)].map(([, holder = '', lines = '']) => [
      holder,
      lines.split('\n').filter(Boolean).map(nameIn),
    ]),
  );
}

function textOf(blocks: Blocks): string {
  return [...blocks]
    .filter(([, names]) => names.length > 0)
    .map(([holder, names]) => `${BEGIN}${holder}\n${names.map(patternFor).join('')}${END}\n`)
    .join('');
}

/** A confined command can write this folder, so no link is followed, not even one that is put there meanwhile. */
function rewriteExcludes(info: string, rewrite: (bytes: Buffer) => Buffer): void {
  if (!existsSync(info)) mkdirSync(info);
  const folder = openSync(info, constants.O_DIRECTORY | constants.O_NOFOLLOW);
  const file = `/proc/self/fd/${folder}/exclude`;
  try {
    withLock(file, (lock) => writeFileSync(lock, rewrite(bytesOf(file))));
  } finally {
    closeSync(folder);
  }
}

/** As git does it: the lock is the new file, and takes the old one's place. */
function withLock(file: string, write: (lock: number) => void): void {
  const path = `${file}.lock`;
  for (let tries = 0; statsOf(path) && tries < LOCK_TRIES; tries += 1)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOCK_PAUSE_MS);
  if (statsOf(path)) rmSync(path);
  const lock = openSync(path, 'wx', statsOf(file)?.mode);
  try {
    write(lock);
    renameSync(path, file);
  } catch (error) {
    rmSync(path);
    throw error;
  } finally {
    closeSync(lock);
  }
}

function bytesOf(path: string): Buffer {
  if (!statsOf(path)) return Buffer.alloc(0);
  const file = openSync(path, constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    if (!fstatSync(file).isFile()) throw new Error(`${path} is no file`);
    return readFileSync(file);
  } finally {
    closeSync(file);
  }
}
