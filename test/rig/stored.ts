/** Reads a store, and puts into one what would take hours to make through an agent. */
import { randomBytes, randomUUID } from 'node:crypto';
import { resolvePaths } from '../../src/config/paths.ts';
import type { SessionRecord } from '../../src/model/overview.ts';
import type { Session } from '../../src/model/session.ts';
import { openStore, type Store } from '../../src/store/store.ts';
import type { Environment } from '../../src/system/environment.ts';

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
