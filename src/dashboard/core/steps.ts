/** Moving a cursor: up to the ends, or round past them. */

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** The value before or after `current`. After the last comes the first. */
export function nextAround<T>(values: readonly T[], current: T, step: -1 | 1): T {
  const next = values.at((values.indexOf(current) + step) % values.length);
  return next === undefined ? current : next;
}
