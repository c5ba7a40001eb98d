import { dayOf, type Spent, type Tokens, totalOf } from './spending.ts';
import { DAY, HOUR, MINUTE, SECOND } from './time-units.ts';

/** How long something took: `40ms`, `2.1s`, `35s`, `4m 05s`, `1h 20m`. */
export function formatDuration(ms: number): string {
  if (ms < SECOND) return `${Math.max(0, Math.floor(ms))}ms`;
  if (ms < 10 * SECOND) return `${(Math.floor(ms / 100) / 10).toFixed(1)}s`;
  if (ms < MINUTE) return `${Math.floor(ms / SECOND)}s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)}m ${twoDigits((ms % MINUTE) / SECOND)}s`;
  return `${Math.floor(ms / HOUR)}h ${twoDigits((ms % HOUR) / MINUTE)}m`;
}

function twoDigits(value: number): string {
  return String(Math.floor(value)).padStart(2, '0');
}

/** A length of time as a person would type it: `2h`, `1h 30m`, `3d 4h`. */
export function formatSpan(ms: number): string {
  const counts = { d: ms / DAY, h: (ms % DAY) / HOUR, m: (ms % HOUR) / MINUTE, s: (ms % MINUTE) / SECOND };
  const parts = Object.entries(counts).flatMap(([unit, count]) =>
    count >= 1 ? `${Math.floor(count)}${unit}` : [],
  );
  return parts.join(' ') || `${ms}ms`;
}

/** `01-31 14:05`. */
export function formatMoment(time: number): string {
  return `${dayOf(time).slice(5)} ${new Date(time).toTimeString().slice(0, 5)}`;
}

/** `14:05`, with the date if it is not today's. */
export function formatClock(time: number, now: number): string {
  const moment = formatMoment(time);
  return dayOf(time) === dayOf(now) ? moment.slice(-5) : moment;
}

/** How long ago: `now`, `4m`, `2h`, `3d`. It changes at most once a minute, so an idle screen stays still. */
export function formatAge(ms: number): string {
  if (ms < MINUTE) return 'now';
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)}m`;
  return ms < DAY ? `${Math.floor(ms / HOUR)}h` : `${Math.floor(ms / DAY)}d`;
}

/** `950`, `1.2k`, `48k`, `1.5M`. */
export function formatTokens(count: number): string {
  if (count < 1000) return String(Math.round(count));
  const [value, unit] = count < 999_500 ? [count / 1000, 'k'] : [count / 1_000_000, 'M'];
  return `${value < 10 ? Math.round(value * 10) / 10 : Math.round(value)}${unit}`;
}

export function formatTotal(tokens: Tokens): string {
  return formatTokens(totalOf(tokens));
}

/** `$3.12`. What would round to nothing is `<$0.01`, since it was not free. */
export function formatCost(usd: number): string {
  return usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`;
}

/** `$3.12`, or `$3.12 (partial)` if it covers only some of the agents. Null if none reports a cost. */
export function formatCostOf({ costUsd, partialCost }: Omit<Spent, 'tokens'>): string | null {
  return costUsd === null ? null : `${formatCost(costUsd)}${partialCost ? ' (partial)' : ''}`;
}

/** Relative if it is inside `cwd`, else with `~` for `home`. The result is not cleaned. */
export function shortPath(path: string, { cwd, home }: { cwd?: string; home?: string } = {}): string {
  const inCwd = below(cwd, path);
  if (inCwd !== null) return inCwd || '.';
  const inHome = below(home, path);
  if (inHome !== null) return inHome ? `~/${inHome}` : '~';
  return path;
}

function below(directory: string | undefined, path: string): string | null {
  const base = directory?.replace(/\/$/, '');
  if (!base || !`${path}/`.startsWith(`${base}/`)) return null;
  // A doubled slash must not turn the rest into an absolute path.
  return path.slice(base.length).replace(/^\/+/, '');
}

/** `a, b, c and 2 more`. */
export function describeFew(names: string[], most = 3): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** `1 line`, `1,200 lines`. */
export function plural(count: number, word: string, many = `${word}s`): string {
  // `toLocaleString` would load locale data, which delays the first frame.
  const grouped = String(count).replace(/\B(?=(\d{3})+$)/g, ',');
  return `${grouped} ${count === 1 ? word : many}`;
}

/** How a command failed, to follow its name. It has no exit code if it was stopped at its limit. */
export function describeExit(exitCode: number | null): string {
  return exitCode === null ? 'ran out of time' : `failed with exit code ${exitCode}`;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}
