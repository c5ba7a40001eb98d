/** The store as a file: made whole or not at all, and looked at before anything is written to it. */
import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { pathToFileURL } from 'node:url';
import Libsql from 'libsql';
import { z } from 'zod';
import { LIMITS } from '../model/limits.ts';
import { Problem } from '../model/problem.ts';
import { copyAside, findCopy } from './copies.ts';
import { StoreDamage } from './failure.ts';
import { MIGRATIONS } from './migrations.ts';

const MAGIC = 'SQLite format 3\0';

export class StoreFile {
  /** Stays open, since closing any descriptor of a file drops the locks that SQLite has on it. */
  private readonly descriptor: number;

  constructor(readonly path: string) {
    if (!existsSync(path)) create(path);
    this.descriptor = openSync(path, 'r+');
  }

  /** With what is still in the write-ahead log. */
  bytes(): number {
    return sizeOf(this.path) + sizeOf(`${this.path}-wal`);
  }

  /** SQLite would start afresh over an empty file, and go on writing to one that was removed or overwritten. */
  checkInPlace(): void {
    if (statSync(this.path, { throwIfNoEntry: false })?.ino !== fstatSync(this.descriptor).ino)
      throw new StoreDamage(this.path, 'it was moved, removed or replaced while in use');
    const start = Buffer.alloc(MAGIC.length);
    const length = readSync(this.descriptor, start, 0, start.length, 0);
    if (start.toString() !== MAGIC)
      throw new StoreDamage(this.path, length === 0 ? 'the file is empty' : 'it is not a database');
  }

  /** Returns its format, unless it must not be written to. A large store is too slow to check at each start. */
  inspect(): number {
    this.checkInPlace();
    return this.reading((sqlite) => {
      const [format = 0] = column(sqlite, z.number(), 'PRAGMA user_version');
      if (format > MIGRATIONS.length) throw tooNew(this.path);
      if (format === 0 && tablesOf(sqlite).length > 0)
        throw new StoreDamage(this.path, 'it is the database of another program');
      if (this.bytes() <= LIMITS.checkedStoreBytes) this.checkPages(sqlite);
      return format;
    });
  }

  /** Returns the path of the copy. Nothing may write to the store meanwhile. */
  copyAside(format: number): string {
    return copyAside(this.path, this.descriptor, format);
  }

  close(): void {
    closeSync(this.descriptor);
  }

  /** Table by table, which leaves out the slow comparison of the search index with itself. */
  private checkPages(sqlite: Libsql.Database): void {
    for (const table of tablesOf(sqlite)) {
      const [verdict] = column(sqlite, z.string(), `PRAGMA quick_check("${table}")`);
      if (verdict !== 'ok') throw new StoreDamage(this.path, `a page of its ${table} cannot be read`);
    }
  }

  /** A connection that may write would fold the write-ahead log into the file as it closed. */
  private reading<T>(read: (sqlite: Libsql.Database) => T): T {
    const sqlite = new Libsql(`${pathToFileURL(this.path)}?mode=ro`);
    try {
      sqlite.exec('PRAGMA busy_timeout = 2000');
      return read(sqlite);
    } finally {
      sqlite.close();
    }
  }
}

function tooNew(path: string): Problem {
  const copy = findCopy(path);
  const wayBack = copy
    ? ` Or go back to ${copy}, which is the store as it was before the upgrade: Reeve's docs/limits.md has the steps.`
    : '';
  const cause = `The store ${path} was written by a newer Reeve.`;
  return new Problem('version', `${cause} Upgrade Reeve to open it.${wayBack}`);
}

/** Under another name first, so that no crash or full disk leaves an empty file, which means damage. */
function create(path: string): void {
  if (sizeOf(`${path}-wal`) > 0) throw new StoreDamage(path, 'it is gone, but its -wal file is still there');
  const draft = `${path}.new`;
  try {
    // SQLite gives its side files the permissions of this one.
    writeFileSync(draft, '', { mode: 0o600 });
    const sqlite = new Libsql(draft);
    try {
      sqlite.exec('PRAGMA auto_vacuum = INCREMENTAL; PRAGMA user_version = 0');
    } finally {
      sqlite.close();
    }
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

function tablesOf(sqlite: Libsql.Database): string[] {
  return column(sqlite, z.string(), "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0");
}

function column<T>(sqlite: Libsql.Database, schema: z.ZodType<T>, sql: string): T[] {
  const rows = z.array(z.tuple([schema])).parse(sqlite.prepare(sql).raw().all([]));
  return rows.map(([value]) => value);
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}
