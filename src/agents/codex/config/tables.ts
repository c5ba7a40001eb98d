/** Codex's config is a stack of TOML tables. Tables merge, and any other value replaces the one below it. */
import { parse } from 'smol-toml';
import { z } from 'zod';
import { readText } from '../../../system/files.ts';

export const Table = z.record(z.string(), z.unknown());
export type Table = z.infer<typeof Table>;

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** Empty if the file is missing or malformed. Codex itself says what is wrong with one that it loads. */
export function readTable(path: string): Table {
  try {
    return parse(readText(path) ?? '');
  } catch {
    return {};
  }
}

/** The later ones win. */
export function merge(...tables: Table[]): Table {
  const merged = new Map<string, unknown>();
  for (const [key, value] of tables.flatMap((table) => Object.entries(table))) {
    const below = merged.get(key);
    if (value !== undefined) merged.set(key, isTable(below) && isTable(value) ? merge(below, value) : value);
  }
  return Object.fromEntries(merged);
}

export function valueAt(table: Table, ...path: string[]): unknown {
  return path.reduce<unknown>(
    (value, key) => (isTable(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    table,
  );
}

export function tableAt(table: Table, ...path: string[]): Table {
  const value = valueAt(table, ...path);
  return isTable(value) ? value : {};
}

export function textAt(table: Table, ...path: string[]): string | undefined {
  return z.string().safeParse(valueAt(table, ...path)).data;
}

export function listAt(table: Table, ...path: string[]): string[] {
  return z.array(z.string()).safeParse(valueAt(table, ...path)).data ?? [];
}

export function without(table: Table, ...keys: string[]): Table {
  return Object.fromEntries(Object.entries(table).filter(([key]) => !keys.includes(key)));
}

/** Each value that is not a table, with the keys that lead to it. */
export function leavesOf(table: Table, above: string[] = []): [string[], unknown][] {
  return Object.entries(table).flatMap(([key, value]): [string[], unknown][] =>
    isTable(value) ? leavesOf(value, [...above, key]) : [[[...above, key], value]],
  );
}

/** As arguments for Codex's command line. */
export function asFlags(overrides: Table): string[] {
  return Object.entries(overrides).flatMap(([key, value]) => ['-c', `${key}=${inlineToml(value)}`]);
}

/** JSON's strings, lists and booleans are valid TOML. */
function inlineToml(value: unknown): string {
  if (!isTable(value)) return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
  return `{${entries.map(([key, entry]) => `${JSON.stringify(key)}=${inlineToml(entry)}`).join(',')}}`;
}

export function tableWith([key = '', ...rest]: string[], value: unknown): Table {
  return { [key]: rest.length > 0 ? tableWith(rest, value) : value };
}
