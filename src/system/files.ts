import {
  type Dirent,
  lstatSync,
  type PathLike,
  readdirSync,
  readFileSync,
  type Stats,
  statSync,
} from 'node:fs';
import type { z } from 'zod';
import { LIMITS } from '../model/limits.ts';
import { parseJson } from './json.ts';
import { sha256 } from './sha256.ts';

/** Null unless it is a readable, regular file of a bounded size: a pipe would block the supervisor. */
export function readText(path: string): string | null {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LIMITS.agentRecordBytes ? readFileSync(path, 'utf8') : null;
  } catch {
    return null;
  }
}

/** Undefined if the file is missing, or holds something else. */
export function readJson<T>(path: string, schema: z.ZodType<T>): T | undefined {
  return schema.safeParse(parseJson(readText(path))).data;
}

/** Of a link itself. Undefined if nothing is there, or if that cannot be told. */
export function statsOf(path: PathLike): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** None if it is missing, unreadable or no folder. */
export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function namesIn(folder: string): string[] {
  return entriesIn(folder)
    .map(({ name }) => name)
    .sort();
}

/** Null unless it is a regular file of a size that can be pinned. */
export function digestOf(path: string): string | null {
  try {
    const stat = statSync(path);
    return stat.isFile() && stat.size <= LIMITS.pinBytes ? sha256(readFileSync(path)) : null;
  } catch {
    return null;
  }
}
