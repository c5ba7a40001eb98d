/** What the person is told when the store cannot be used: the cause, and the next step. */
import { describeError, Problem } from '../model/problem.ts';

export class StoreFailure extends Problem {
  constructor(message: string) {
    super('failed', message);
  }
}

export class StoreDamage extends StoreFailure {
  constructor(path: string, cause: string) {
    super(
      `The store ${path} is damaged (${cause}), so nothing was done. Run \`reeve daemon stop\`, and move it away with its -wal file. Then put a backup in its place, or start afresh.`,
    );
  }
}

/** It stops only what needs that row. Unlike a `StoreFailure`, it is not worth trying again. */
export class UnreadableRow extends Problem {
  constructor(readonly table: string) {
    super(
      'failed',
      `A row of the store's ${table} cannot be read, so nothing was done. Run \`reeve doctor\`.`,
    );
  }
}

/** Explains an error of SQLite or of the file system. Any other is returned as it is. */
export function explain(error: unknown, path: string): unknown {
  if (!(error instanceof Error && 'code' in error) || error instanceof Problem) return error;
  const code = String(error.code);
  const cause = describeError(error);
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return new StoreDamage(path, cause);
  if (cause.includes('malformed JSON')) return new UnreadableRow('tables');
  if (!code.startsWith('SQLITE_') && !('syscall' in error)) return error;
  return new StoreFailure(
    `Cannot write to the store ${path} (${cause}), so nothing was done. ${adviceFor(code)}`,
  );
}

function adviceFor(code: string): string {
  if (/READONLY|EROFS|EACCES|EPERM/.test(code)) return 'It is read-only. Make it writable, and try again.';
  if (/BUSY|LOCKED/.test(code)) return 'Close the other program that has it open, and try again.';
  return 'Check the free space and try again.';
}
