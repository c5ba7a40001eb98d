import type { Source } from '../api/source.ts';
import type { SessionRecord } from '../model/overview.ts';
import { Problem } from '../model/problem.ts';
import type { Session } from '../model/session.ts';
import { describeLostVariables } from '../model/variables.ts';
import { Alarm } from '../system/alarm.ts';
import { systemClock } from '../system/clock.ts';
import { cleanLine } from '../terminal/clean.ts';
import { warn } from './output.ts';

/** The session as it now is. */
export function recordOf(source: Source, id: string): SessionRecord {
  const record = source.state.overview?.records.find(({ session }) => session.id === id);
  if (!record) throw new Problem('not-found', 'The session has been removed. `reeve ls` lists the others.');
  return record;
}

/** Resolves with the session once it meets the condition, or with null when the time is up. */
export function until(
  source: Source,
  id: string,
  condition: (record: SessionRecord) => boolean,
  timeoutMs?: number,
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
    check();
  }).finally(() => {
    unsubscribe();
    alarm?.set(undefined);
  });
}

/** Waits for the agent to start, and throws if it could not. Warns if it lacks variables. */
export async function untilStarted(source: Source, id: string): Promise<Session> {
  await until(source, id, ({ session }) => session.link !== 'opening');
  const { session, outbox } = recordOf(source, id);
  if (session.lostVariables?.length) warn(cleanLine(describeLostVariables(session)));
  if (session.link === 'open' || !session.failure) return session;
  const kept = outbox.length > 0 ? ` Your text is kept: \`reeve resume ${session.id}\` sends it.` : '';
  throw new Problem('failed', session.failure + kept);
}
