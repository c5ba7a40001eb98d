import { CutOff } from '../api/connection.ts';
import type { Source } from '../api/source.ts';
import { busyWith } from '../model/busy.ts';
import type { SessionRecord } from '../model/overview.ts';
import { Problem } from '../model/problem.ts';
import { Alarm } from '../system/alarm.ts';
import { systemClock } from '../system/clock.ts';

const RECONNECTS = 20;

/** For a call that waits long. A supervisor that was killed is started again, and takes the work up. */
export async function acrossCrashes<T>(call: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof CutOff) || attempt >= RECONNECTS) throw error;
    }
  }
}

/** The session as it now is. */
export function recordOf(source: Source, id: string): SessionRecord {
  const record = source.state.overview?.records.find(({ session }) => session.id === id);
  if (!record) throw new Problem('not-found', 'The session has been removed. `reeve ls` lists the others.');
  return record;
}

/** Resolves with the session once it meets the condition, or with null when the time is up or it is called off. */
export function until(
  source: Source,
  id: string,
  condition: (record: SessionRecord) => boolean,
  timeoutMs?: number,
  signal?: AbortSignal,
): Promise<SessionRecord | null> {
  let unsubscribe = () => {};
  let alarm: Alarm | undefined;
  return new Promise<SessionRecord | null>((resolve, reject) => {
    function check(): void {
      try {
        const { reach } = source.state;
        if (reach.status === 'away' && reach.needsPerson) throw new Problem('unreachable', reach.reason);
        const record = recordOf(source, id);
        if (condition(record)) resolve(record);
      } catch (error) {
        reject(error);
      }
    }
    unsubscribe = source.subscribe(check);
    alarm = new Alarm(systemClock, () => resolve(null));
    if (timeoutMs !== undefined) alarm.set(systemClock.now() + timeoutMs);
    signal?.addEventListener('abort', () => resolve(null));
    check();
  }).finally(() => {
    unsubscribe();
    alarm?.set(undefined);
  });
}

/** Whether there is no more to wait for: it has nothing left to do, has failed or needs a person. */
export function isAtRest(record: SessionRecord): boolean {
  const { state, goal } = record.session;
  if (busyWith(record, 'opening', 'checkpoint', 'rewind') || state === 'starting' || state === 'working')
    return false;
  if (busyWith(record, 'review')) return record.requests.length > 0;
  if (busyWith(record, 'children') && state === 'idle') return Boolean(record.session.children?.stuck);
  if (busyWith(record, 'landing')) return record.requests.length > 0 || waitsForResume(record);
  return record.requests.length > 0 || !busyWith(record, 'limit-reset') || goal?.state === 'paused';
}

/** Its landing waits for work that `daemon stop` has paused. */
export function waitsForResume({ session: { pausedWork, landing } }: SessionRecord): boolean {
  const waitsForWork = landing?.phase === 'waiting' || landing?.phase === 'handed-back';
  return waitsForWork && pausedWork?.goesOn === false;
}
