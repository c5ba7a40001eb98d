/** What the watchdogs have to say about a session, in words. */

import { formatAge, formatClock } from '../../model/format.ts';
import type { Session } from '../../model/session.ts';
import { cleanLine } from '../../terminal/clean.ts';

/** For how long nothing has been heard, or null unless it is stalled. */
export function stalledFor({ watch }: Session, now: number): string | null {
  if (watch?.stalledSince === undefined) return null;
  const silence = now - watch.stalledSince;
  return silence < 60_000 ? '<1m' : formatAge(silence);
}

export function limitStatus({ watch }: Session, now: number): string | null {
  if (!watch?.limit) return null;
  const { resetsAt, resumes } = watch.limit;
  if (resetsAt === null) return 'Usage limit reached, with no time given for its reset';
  const time = formatClock(resetsAt, now);
  if (resumes) return `Usage limit until ${time} · Reeve resumes then`;
  return resetsAt > now
    ? `Usage limit until ${time} · Reeve does not resume by itself`
    : `The usage limit ended at ${time}`;
}

/** For the session's row. */
export function watchdogWarning(session: Session, now: number): string | null {
  if (session.suspended) return 'agent suspended';
  const stalled = stalledFor(session, now);
  if (stalled) return `stalled ${stalled}`;
  if (session.watch?.fallback) return `limit, ${cleanLine(session.watch.fallback.to)} takes over`;
  if (!session.watch?.limit) return null;
  const { resetsAt, resumes } = session.watch.limit;
  if (resetsAt === null) return 'usage limit';
  return `limit, ${resumes ? 'resumes' : 'resets'} ${formatClock(resetsAt, now)}`;
}
