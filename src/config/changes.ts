import { type FSWatcher, mkdirSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Cancel, Clock } from '../system/clock.ts';
import { type Log, stackOf } from '../system/log.ts';
import { realPath } from '../system/real-path.ts';

/** An editor may empty the file, or move it away, before it writes. */
const DEBOUNCE_MS = 300;

/** Calls back when a file has been written, created or removed. Nothing runs in between. */
export function onChanges(path: string, clock: Clock, log: Log, changed: () => void): Cancel {
  let cancel: Cancel | undefined;
  function debounce(): void {
    cancel?.();
    cancel = clock.after(DEBOUNCE_MS, changed);
  }

  const watchers: FSWatcher[] = [];
  const complain = (error: unknown) => log(`Changes to ${path} go unnoticed: ${stackOf(error)}`);
  for (const file of new Set([path, realPath(path) ?? path])) {
    try {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      const watcher = watch(dirname(file), (_, name) => name === basename(file) && debounce());
      watchers.push(watcher.on('error', complain));
    } catch (error) {
      complain(error);
    }
  }
  return () => {
    cancel?.();
    for (const watcher of watchers) watcher.close();
  };
}
