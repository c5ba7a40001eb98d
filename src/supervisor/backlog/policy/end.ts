/** The one alert of a backlog, once nothing in it can go on by itself. */
import { type BacklogStatus, hasEnded, type TaskStatus } from '../../../model/backlog.ts';
import type { BacklogNews } from '../../../model/backlog-news.ts';
import { describeFew } from '../../../model/format.ts';

type End = Pick<NonNullable<BacklogNews['lastEnd']>, 'event' | 'text' | 'session'>;

/** Of what has ended after `since`, and what has not ended. Undefined if there is nothing but what the person did. */
export function endOf({ tasks }: BacklogStatus, since: number): End | undefined {
  const news = tasks.filter(({ endedAt }) => endedAt === null || endedAt > since);
  const of = (state: TaskStatus['state']) => news.filter((task) => task.state === state);
  const [done, failed, needing] = [of('done'), of('failed'), of('needs-you')];
  const isHeld = !news.every(hasEnded);
  if (done.length + failed.length === 0 && !isHeld) return undefined;
  const named = (some: TaskStatus[]) =>
    some.length > 0 ? ` (${describeFew(some.map(({ id }) => id))})` : '';
  const parts = [
    [done.length, 'done'],
    [failed.length, `failed${named(failed)}`],
    [needing.length, `${needing.length === 1 ? 'needs' : 'need'} you${named(needing)}`],
    ...(['waiting', 'skipped', 'cancelled'] as const).map((state) => [of(state).length, state]),
  ];
  const text = parts.flatMap(([count, words]) => (count ? `${count} ${words}` : [])).join(', ');
  const event = isHeld ? 'needs-you' : failed.length + of('skipped').length > 0 ? 'failed' : 'finished';
  const first = [...needing, ...failed, ...done.toReversed()].find(({ session }) => session);
  return { event, text, session: first?.session ?? null };
}
