import Libsql from 'libsql';
import { z } from 'zod';
import type { Log } from '../system/log.ts';
import { JsonColumn } from './columns.ts';
import { explain, StoreDamage, UnreadableRow } from './failure.ts';
import { StoreFile } from './file.ts';
import { MIGRATIONS } from './migrations.ts';

export { StoreFailure } from './failure.ts';

type Value = string | number | null;

/** `power-loss` waits for the disk; `crash` only for the operating system, which is much quicker. */
export type Survives = 'crash' | 'power-loss';

const DataRow = z.object({ data: JsonColumn });

export class Database {
  private readonly statements = new Map<string, Libsql.Statement<[Value[]]>>();
  private survives: Survives | undefined;
  /** Once the file is known to be damaged, nothing more is written to it. */
  private damage: StoreDamage | undefined;
  private readonly tablesWithBadRows = new Set<string>();

  private constructor(
    private readonly sqlite: Libsql.Database,
    readonly file: StoreFile,
    private readonly log: Log,
  ) {}

  static open(path: string, log: Log): Database {
    let file: StoreFile | undefined;
    try {
      file = new StoreFile(path);
      const format = file.inspect();
      if (format > 0 && format < MIGRATIONS.length) {
        const copy = file.copyAside(format);
        log(`the store goes from format ${format} to ${MIGRATIONS.length}, and is kept as it was in ${copy}`);
      }
      const database = new Database(new Libsql(path), file, log);
      database.migrate(format);
      return database;
    } catch (error) {
      file?.close();
      throw explain(error, path);
    }
  }

  run(sql: string, ...values: Value[]): void {
    this.execute(sql, (statement) => statement.run(values));
  }

  /** Throws `UnreadableRow` unless all can be read. */
  rows<T>(schema: z.ZodType<T>, sql: string, ...values: Value[]): T[] {
    return this.all(sql, values).map((row) => parseRow(schema, row, sql));
  }

  /** For queries that select one column of JSON, named `data`. */
  documents<T>(schema: z.ZodType<T>, sql: string, ...values: Value[]): T[] {
    return this.allJson(sql, values).map((data) => parseRow(schema, data, sql));
  }

  /** Leaves out the rows that cannot be read. Only for those whose absence loosens and repeats nothing. */
  readableRows<T>(schema: z.ZodType<T>, sql: string, ...values: Value[]): T[] {
    return this.keepReadable(schema, this.all(sql, values), sql);
  }

  readableDocuments<T>(schema: z.ZodType<T>, sql: string, ...values: Value[]): T[] {
    return this.keepReadable(schema, this.allJson(sql, values), sql);
  }

  transaction<T>(survives: Survives, work: () => T): T {
    this.checkSound();
    try {
      if (survives !== this.survives) {
        this.exec(`PRAGMA synchronous = ${survives === 'crash' ? 'NORMAL' : 'FULL'}`);
        this.survives = survives;
      }
      this.exec('BEGIN IMMEDIATE');
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      // libsql aborts the process if a closed database is asked about its transaction.
      if (this.sqlite.open && this.sqlite.inTransaction) this.exec('ROLLBACK');
      throw explain(error, this.file.path);
    }
  }

  /** For what SQLite does only outside a transaction. */
  maintain(sql: string): void {
    this.checkSound();
    this.exec(sql);
  }

  close(): void {
    if (!this.sqlite.open) return;
    try {
      // Leaves all in the one file, so that a copy of it is a backup.
      this.maintain('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // The write-ahead log keeps it for the next start.
    }
    this.sqlite.close();
    this.file.close();
  }

  private checkSound(): void {
    if (this.damage) throw this.damage;
    if (this.sqlite.open) this.guarded(() => this.file.checkInPlace());
  }

  private exec(sql: string): void {
    this.guarded(() => this.sqlite.exec(sql));
  }

  private execute<T>(sql: string, use: (statement: Libsql.Statement<[Value[]]>) => T): T {
    return this.guarded(() => {
      const statement = this.statements.get(sql) ?? this.sqlite.prepare<[Value[]]>(sql);
      this.statements.set(sql, statement);
      return use(statement);
    });
  }

  private guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      const explained = explain(error, this.file.path);
      if (explained instanceof StoreDamage) this.damage ??= explained;
      throw explained;
    }
  }

  private all(sql: string, values: Value[]): unknown[] {
    return this.execute(sql, (statement) => statement.all(values));
  }

  private allJson(sql: string, values: Value[]): unknown[] {
    const rows = this.all(`SELECT CAST(data AS BLOB) AS data FROM (${sql})`, values);
    return rows.map((row) => DataRow.parse(row).data);
  }

  private keepReadable<T>(schema: z.ZodType<T>, rows: unknown[], sql: string): T[] {
    const readable = rows.map((row) => schema.safeParse(row)).filter((result) => result.success);
    if (readable.length < rows.length && !this.tablesWithBadRows.has(tableOf(sql))) {
      this.tablesWithBadRows.add(tableOf(sql));
      this.log(`a row of the store's ${tableOf(sql)} cannot be read, and is left out`);
    }
    return readable.map(({ data }) => data);
  }

  private migrate(format: number): void {
    this.exec('PRAGMA busy_timeout = 2000; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON');
    if (format === MIGRATIONS.length) return;
    const steps = [...MIGRATIONS.slice(format), `PRAGMA user_version = ${MIGRATIONS.length}`];
    this.transaction('power-loss', () => this.exec(steps.join(';')));
  }
}

function parseRow<T>(schema: z.ZodType<T>, row: unknown, sql: string): T {
  const result = schema.safeParse(row);
  if (!result.success) throw new UnreadableRow(tableOf(sql));
  return result.data;
}

function tableOf(sql: string): string {
  return /.*\bFROM (\w+)/s.exec(sql)?.[1] ?? 'tables';
}
