import { Problem } from '../model/problem.ts';

const UNITS: [RegExp, number][] = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
];
const PART = /(\d+(?:\.\d+)?)\s*([a-z]+)[\s,]*/g;

/** Reads `30s`, `1h30m` or `2 hours` as milliseconds. */
export function parseDuration(text: string): number {
  const normal = text.trim().toLowerCase();
  const parts = [...normal.matchAll(PART)].map(
    ([, amount, unit = '']) => Number(amount) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN),
  );
  const total = parts.reduce((sum, part) => sum + part, 0);
  if (parts.length > 0 && Number.isFinite(total) && normal.replace(PART, '') === '') return total;
  throw new Problem('usage', `"${text}" is not a duration. Write it with a unit, as in 30s, 5m or 1h30m.`);
}
