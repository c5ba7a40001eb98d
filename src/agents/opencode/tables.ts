/** OpenCode's config as plain tables, in which the order of keys matters. */

import { z } from 'zod';
import { parseJsonc } from '../../system/json.ts';
import { mapValues } from '../map-values.ts';

const Table = z.record(z.string(), z.unknown());
export type Table = z.infer<typeof Table>;

/** Empty for anything else. */
export function tableIn(value: unknown): Table {
  return Table.safeParse(value).data ?? {};
}

/** OpenCode takes comments and trailing commas. Null for what is no config. */
export function parseConfig(text: string): Table | null {
  return Table.safeParse(parseJsonc(text)).data ?? null;
}

export const ADDED_UP = new Set(['plugin', 'plugins', 'instructions', 'permissions', 'policies']);

/** As OpenCode merges: a key keeps its first place and takes its last value. */
export function merge(...tables: Table[]): Table {
  const merged = new Map<string, unknown>();
  for (const [key, value] of tables.flatMap(Object.entries)) {
    const earlier = merged.get(key);
    const [base, top] = [Table.safeParse(earlier).data, Table.safeParse(value).data];
    const addsUp = ADDED_UP.has(key) && Array.isArray(earlier) && Array.isArray(value);
    merged.set(key, base && top ? merge(base, top) : addsUp ? [...earlier, ...value] : value);
  }
  return Object.fromEntries(merged);
}

export function without(table: Table, keys: string[]): Table {
  return Object.fromEntries(Object.entries(table).filter(([key]) => !keys.includes(key)));
}

export function mapStrings(table: Table, map: (text: string) => string): Table {
  const visit = (value: unknown): unknown => {
    if (typeof value === 'string') return map(value);
    if (Array.isArray(value)) return value.map(visit);
    return typeof value === 'object' && value !== null ? mapValues(tableIn(value), visit) : value;
  };
  return mapValues(table, visit);
}
