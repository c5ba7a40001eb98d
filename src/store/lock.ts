import Libsql from 'libsql';
import { codeOf } from '../system/error-code.ts';

/**
 * Takes the lock that makes a process the one supervisor, or returns null if another has it.
 * It is SQLite's write lock on an empty file, which the kernel drops however the holder ends.
 */
export function tryLock(path: string): { release(): void } | null {
  const sqlite = new Libsql(path);
  try {
    sqlite.exec('PRAGMA busy_timeout = 0; PRAGMA journal_mode = OFF; BEGIN IMMEDIATE');
    return { release: () => sqlite.close() };
  } catch (error) {
    sqlite.close();
    if (codeOf(error) === 'SQLITE_BUSY') return null;
    throw error;
  }
}
