/** When a usage limit resets, by what the agent has said. */
import type { TurnOutcome } from '../../agents/contract.ts';
import type { RateLimit } from '../../model/agent.ts';
import { DAY, HOUR, MINUTE } from '../../model/time-units.ts';

export type LimitReport = Pick<RateLimit, 'usedPercent' | 'resetsAt'>;

/** The last report may be from just before the call that was refused. An emptier window is not what was hit. */
const NEARLY_FULL = 90;
const UNITS: Record<string, number> = { s: 1000, m: MINUTE, h: HOUR, d: DAY };

const STAMP = /\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)/;
const PART = /(\d+(?:\.\d+)?) ?(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])/gi;
const SPAN = new RegExp(`(?:resets?|again|retry) (?:in|after) ((?:${PART.source}(?:,? and |,? )?)+)`, 'i');
/** With a zone after it, it may not be this machine's time. */
const LOCAL_TIME =
  /(?:resets?|again) at (?:([a-z]{3} \d\d?)(?:st|nd|rd|th)?(, \d{4}) )?(\d\d?:\d\d [ap]m)(?=[.)]|$)/i;

export function withResetTime(
  outcome: TurnOutcome,
  report: LimitReport | undefined,
  now: number,
): TurnOutcome {
  if (outcome.status !== 'failed' || outcome.cause !== 'usage-limit') return outcome;
  const reported = report && report.usedPercent >= NEARLY_FULL ? report.resetsAt : null;
  const times = [outcome.resetsAt, reported, resetTimeIn(outcome.reason, now)];
  return { ...outcome, resetsAt: times.find((time) => time && time > now) ?? undefined };
}

export function resetTimeIn(words: string, now: number): number | undefined {
  const [stamp] = STAMP.exec(words) ?? [];
  if (stamp) return Date.parse(stamp);
  const [, span] = SPAN.exec(words) ?? [];
  if (span) {
    const parts = [...span.toLowerCase().matchAll(PART)];
    return parts.reduce(
      (sum, [, count, unit = '']) => sum + Number(count) * (UNITS[unit.charAt(0)] ?? 0),
      now,
    );
  }
  const [, day, year, time] = LOCAL_TIME.exec(words) ?? [];
  // The seconds are left out, so only the end of that minute is safe.
  return time ? Date.parse(`${day ? day + year : new Date(now).toDateString()} ${time}`) + MINUTE : undefined;
}
