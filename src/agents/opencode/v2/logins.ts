/** A running server does not hear of an `opencode auth login`, so the logins decide which server a session gets. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import Libsql from 'libsql';
import type { Environment } from '../../../system/environment.ts';
import { dataFolder } from '../login.ts';

/** Without any key or token. Empty before OpenCode 2 has first run. */
export function storedLogins(environment: Environment): unknown[] {
  const path = resolve(dataFolder(environment), environment.OPENCODE_DB ?? 'opencode.db');
  if (!existsSync(path)) return [];
  let sqlite: Libsql.Database | undefined;
  try {
    sqlite = new Libsql(`${pathToFileURL(path)}?mode=ro`);
    sqlite.exec('PRAGMA busy_timeout = 500');
    return sqlite.prepare('SELECT id, active FROM credential ORDER BY id').raw().all();
  } catch {
    return [];
  } finally {
    sqlite?.close();
  }
}
