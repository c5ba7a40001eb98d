/** The store as it was before a migration, by which the person can go back to the Reeve that wrote it. */
import {
  closeSync,
  copyFileSync,
  existsSync,
  fsyncSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import Libsql from 'libsql';
import { describeError } from '../model/problem.ts';
import { StoreFailure } from './failure.ts';
import { MIGRATIONS } from './migrations.ts';

const CHUNK_BYTES = 1024 * 1024;

function copyPath(store: string, format: number): string {
  return `${store}.format-${format}`;
}

/** The latest of a format that this Reeve can open. */
export function findCopy(store: string): string | undefined {
  return MIGRATIONS.map((_, index) => copyPath(store, index + 1)).findLast((path) => existsSync(path));
}

/**
 * Whole or not at all, and byte for byte, as VACUUM may renumber rows. An earlier copy of that format is
 * replaced: the person has gone back since, and worked on. Returns its path.
 */
export function copyAside(store: string, descriptor: number, format: number): string {
  const copy = copyPath(store, format);
  const draft = `${copy}.new`;
  const removeDraft = () => {
    for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(draft + suffix, { force: true });
  };
  try {
    removeDraft();
    copyBytes(descriptor, draft);
    // SQLite has no lock on the write-ahead log itself, so that one may be opened.
    if (existsSync(`${store}-wal`)) copyFileSync(`${store}-wal`, `${draft}-wal`);
    foldLog(draft);
    flush(draft);
    renameSync(draft, copy);
    flush(dirname(copy));
    return copy;
  } catch (error) {
    throw new StoreFailure(
      `Cannot copy the store to ${copy} before changing its format (${describeError(error)}), so nothing was done. The copy needs as much room as the store. Check the free space and try again.`,
    );
  } finally {
    removeDraft();
  }
}

function copyBytes(source: number, path: string): void {
  const target = openSync(path, 'wx', 0o600);
  try {
    const chunk = Buffer.alloc(CHUNK_BYTES);
    for (let position = 0; ; ) {
      const length = readSync(source, chunk, 0, chunk.length, position);
      if (length === 0) return;
      writeFileSync(target, chunk.subarray(0, length));
      position += length;
    }
  } finally {
    closeSync(target);
  }
}

/** Leaving WAL mode moves all of the log into the file, or fails. */
function foldLog(path: string): void {
  const sqlite = new Libsql(path);
  try {
    sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE); PRAGMA journal_mode = DELETE');
  } finally {
    sqlite.close();
  }
}

function flush(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
