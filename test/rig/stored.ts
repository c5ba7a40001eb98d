/** Reads a store, and puts into one what would take hours to make through an agent. */
import { randomBytes, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { execaSync } from 'execa';
import { resolvePaths } from '../../src/config/paths.ts';
import type { SessionRecord } from '../../src/model/overview.ts';
import type { Session } from '../../src/model/session.ts';
import { openStore, type Store } from '../../src/store/store.ts';
import type { Environment } from '../../src/system/environment.ts';
import { ROOT } from './places.ts';

export function recordsIn({ records }: Store): SessionRecord[] {
  return records.list().map(({ id }) => records.read(id));
}

export function fillStore(env: Environment, fill: (store: Store) => void): void {
  const store = openStore(resolvePaths(env).store);
  store.transaction('crash', () => fill(store));
  store.close();
}

/** Returns the id of the copy, which is `task-NUMBER` and was created that many milliseconds later. */
export function saveCopy(store: Store, session: Session, number: number): string {
  const id = randomBytes(6).toString('hex');
  const own = {
    id,
    name: `task-${number}`,
    agentSessionId: randomUUID(),
    createdAt: session.createdAt + number,
  };
  store.records.save({ ...session, ...own }, [], ['idle', 'stopped'].includes(session.state));
  return id;
}

export function saveNotes(store: Store, session: string, count: number): void {
  for (let number = 1; number <= count; number += 1) {
    const text = `Note ${number}: the **token** expires early.\n\n- check \`clock\`\n- run the tests again`;
    const item = { kind: 'text', id: `note-${number}`, subagent: null, status: 'done', text } as const;
    store.items.save(session, item, Date.now());
  }
}

/** The bytes of the store that a version with this format wrote. */
export function storeOfFormat(format: number): Buffer {
  return gunzipSync(readFileSync(join(ROOT, 'test', 'compatibility', 'stores', `format-${format}.db.gz`)));
}

/**
 * Runs statements from another process, which ends abruptly and so leaves its changes in the write-ahead log.
 * Returns the rows of the last.
 */
export function alter(path: string, ...statements: string[]): Record<string, unknown>[] {
  const program = `const db = new (require('libsql'))(process.argv[1]);
    const results = process.argv.slice(2).map((sql) => db.prepare(sql).all([]));
    require('fs').writeSync(1, JSON.stringify(results.at(-1)));
    process.kill(process.pid, 'SIGKILL');`;
  const { stdout, stderr } = execaSync(process.execPath, ['-e', program, path, ...statements], {
    reject: false,
  });
  if (stderr) throw new Error(stderr);
  return JSON.parse(stdout);
}
