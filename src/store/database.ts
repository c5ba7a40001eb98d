import { closeSync, openSync } from 'node:fs';
import Libsql from 'libsql';
import { z } from 'zod';
import { describeError, Problem } from '../model/problem.ts';
import { MIGRATIONS } from './migrations.ts';

type Value = string | number | null;

/** `power-loss` waits for the disk; `crash` only for the operating system, which is much quicker. */
export type Survives = 'crash' | 'power-loss';

export class StoreFailure extends Problem {
  constructor(message: string) {
    super('failed', message);
  }
}

const DataRow = z.object({ data: z.string() });

export class Database {
  private readonly statements = new Map<string, Libsql.Statement<[Value[]]>>();
  private survives: Survives | undefined;

  private constructor(
    private readonly sqlite: Libsql.Database,
    private readonly path: string,
  ) {}

  static open(path: string): Database {
    try {
      // SQLite gives its side files the permissions of this one.
      closeSync(openSync(path, 'a', 0o600));
      const database = new Database(new Libsql(path), path);
      database.migrate();
      return database;
    } catch (error) {
      if (error instanceof Problem) throw error;
      const advice = 'Check its permissions and the free space, or move it away to start afresh.';
      throw new Problem('failed', `Cannot open the store ${path} (${describeError(error)}). ${advice}`);
    }
  }

  run(sql: string, ...values: Value[]): void {
    this.prepare(sql).run(values);
  }

  rows<T>(schema: z.ZodType<T>, sql: string, ...values: Value[]): T[] {
    return this.prepare(sql)
      .all(values)
      .map((row) => schema.parse(row));
  }

  /** For queries that select one column of JSON, named `data`. */
  documents<T>(schema: z.ZodType<T>, sql: string, ...values: Value[]): T[] {
    return this.rows(DataRow, sql, ...values).map(({ data }) => schema.parse(JSON.parse(data)));
  }

  transaction<T>(survives: Survives, work: () => T): T {
    try {
      if (survives !== this.survives) {
        this.sqlite.exec(`PRAGMA synchronous = ${survives === 'crash' ? 'NORMAL' : 'FULL'}`);
        this.survives = survives;
      }
      this.sqlite.exec('BEGIN IMMEDIATE');
      const result = work();
      this.sqlite.exec('COMMIT');
      return result;
    } catch (error) {
      // libsql aborts the process if a closed database is asked about its transaction.
      if (this.sqlite.open && this.sqlite.inTransaction) this.sqlite.exec('ROLLBACK');
      if (!(error instanceof Error && 'code' in error && String(error.code).startsWith('SQLITE_')))
        throw error;
      const cause = `Cannot write to the store ${this.path} (${describeError(error)}), so nothing was done.`;
      throw new StoreFailure(`${cause} Check the free space and try again.`);
    }
  }

  close(): void {
    this.sqlite.close();
  }

  private prepare(sql: string): Libsql.Statement<[Value[]]> {
    const statement = this.statements.get(sql) ?? this.sqlite.prepare<[Value[]]>(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private migrate(): void {
    const [row] = this.rows(z.object({ user_version: z.number() }), 'PRAGMA user_version');
    const format = row?.user_version ?? 0;
    if (format > MIGRATIONS.length) {
      throw new Problem(
        'version',
        `The store ${this.path} was written by a newer Reeve. Upgrade Reeve to open it.`,
      );
    }
    this.sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA busy_timeout = 2000');
    for (const [index, sql] of MIGRATIONS.entries()) {
      if (index < format) continue;
      this.transaction('power-loss', () => this.sqlite.exec(`${sql}; PRAGMA user_version = ${index + 1}`));
    }
  }
}
