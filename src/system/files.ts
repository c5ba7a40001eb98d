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
function readBytes(path: string): Buffer | null {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LIMITS.agentRecordBytes ? readFileSync(path) : null;
  } catch {
    return null;
  }
}

/** With its byte-order mark, if it has one. Null if it cannot be read. */
export function readText(path: string): string | null {
  return readBytes(path)?.toString() ?? null;
}

export function encodingOf(bytes: Buffer): string {
  return { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
}

/**
 * Undefined if the file is missing, or holds something else. Claude Code obeys settings with a byte-order mark,
 * also in UTF-16, so the rules in those must not be missed.
 */
export function readJson<T>(path: string, schema: z.ZodType<T>): T | undefined {
  const bytes = readBytes(path);
  return schema.safeParse(parseJson(bytes && new TextDecoder(encodingOf(bytes)).decode(bytes))).data;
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
