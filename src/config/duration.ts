import { Problem } from '../model/problem.ts';

const UNITS: [RegExp, number][] = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|wks?|weeks?)$/, 7 * 86_400_000],
];
const PART = /(\d{1,15}(?:\.\d{1,15})?)\s*([a-z]+)[\s,]*(?:and\s+(?=\d))?/gy;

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

/** For how long sessions are kept, where taking months for minutes would remove them all. */
export function parseAge(text: string): number {
  if (!/^\s*[\d.]+\s*m\s*$/i.test(text)) return parseDuration(text);
  throw new Problem('usage', `"${text}" could be minutes or months. Write it as in 30min or 180d.`);
}
