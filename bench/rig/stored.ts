/** Puts into a stage's store what would take hours to make through an agent. */
import { resolvePaths } from '../../src/config/paths.ts';
import { openStore, type Store } from '../../src/store/store.ts';
import type { Stage } from './stage.ts';

export function fillStore(stage: Stage, fill: (store: Store) => void): void {
  const store = openStore(resolvePaths(stage.env).store);
  store.transaction('crash', () => fill(store));
  store.close();
}

export function saveNotes(store: Store, session: string, count: number): void {
  for (let number = 1; number <= count; number += 1) {
    const text = `Note ${number}: the **token** expires early.\n\n- check \`clock\`\n- run the tests again`;
    const item = { kind: 'text', id: `note-${number}`, subagent: null, status: 'done', text } as const;
    store.items.save(session, item, Date.now());
  }
}
