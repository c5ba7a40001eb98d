import { lstat, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { sha256 } from '../system/sha256.ts';
import { type Checkout, PATIENT } from './git.ts';
import { layoutOf } from './layout.ts';
import { isOrWasPlaceholder } from './placeholders.ts';
import { digestTree } from './tree-digest.ts';

/** Well within the limit on a command's arguments. */
const FILES_AT_ONCE = 200;

/**
 * Names the files below a directory as a commit of them all would hold them, and writes nothing. Unlike
 * `digestTree`, it stays the same when they are staged or committed.
 */
export async function digestContent(checkout: Checkout): Promise<string> {
  if (!layoutOf(checkout.path)) return digestTree(checkout);
  const list = (...flags: string[]) => checkout.with(PATIENT).list('ls-files', '-z', ...flags);
  const [staged, modified, untracked, fileMode] = await Promise.all([
    list('--stage'),
    list('--modified'),
    list('--others', '--exclude-standard'),
    checkout.find('config', '--type=bool', 'core.fileMode'),
  ]);
  /** From a path to its mode and its object. */
  const entries = new Map(
    staged.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.slice(0, entry.indexOf('\t') - 2)]),
  );
  const files: { name: string; mode: string }[] = [];
  const added = untracked.filter((name) => !isOrWasPlaceholder(join(checkout.path, name)));
  for (const name of new Set([...modified, ...added])) {
    const path = join(checkout.path, name);
    const stats = await lstat(path).catch(() => null);
    const recordedMode = entries.get(name)?.slice(0, 6);
    entries.delete(name);
    if (stats?.isFile()) {
      const modeOnDisk = stats.mode & 0o100 ? '100755' : '100644';
      files.push({ name, mode: fileMode === 'false' ? (recordedMode ?? '100644') : modeOnDisk });
    } else if (stats?.isSymbolicLink()) {
      const link = checkout.with({ input: await readlink(path) });
      entries.set(name, `120000 ${await link.read('hash-object', '--stdin')}`);
    } else if (stats?.isDirectory() && layoutOf(path)?.root !== layoutOf(checkout.path)?.root) {
      entries.set(name.replace(/\/$/, ''), `160000 ${await checkout.at(path).commitOf('HEAD')}`);
    }
  }
  for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
    const some = files.slice(start, start + FILES_AT_ONCE);
    const objects = await objectsOf(
      checkout,
      some.map(({ name }) => name),
    );
    for (const [index, { name, mode }] of some.entries()) entries.set(name, `${mode} ${objects[index]}`);
  }
  const lines = [...entries].map(([name, entry]) => `${name}\0${entry}`);
  return sha256(lines.sort().join('\0'));
}

/** One file that cannot be read fails the whole command, so each is then asked for alone. */
async function objectsOf(checkout: Checkout, names: string[]): Promise<string[]> {
  const output = await checkout.with(PATIENT).find('hash-object', '--', ...names);
  if (output !== null) return output.split('\n');
  if (names.length === 1) return ['unreadable'];
  const objects: string[] = [];
  for (const name of names) objects.push(...(await objectsOf(checkout, [name])));
  return objects;
}
