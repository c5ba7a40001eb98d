/**
 * libsql aborts the process at text that is not UTF-8, which one flipped bit can make. So stored text is
 * selected as `CAST(column AS BLOB)`, and decoded here.
 */
import { z } from 'zod';
import { parseJson } from '../system/json.ts';

const decoder = new TextDecoder('utf-8', { fatal: true });

function decode(bytes: unknown): string | null {
  try {
    return bytes instanceof ArrayBuffer ? decoder.decode(bytes) : null;
  } catch {
    return null;
  }
}

/** Null for anything but text. */
export const TextColumn = z.unknown().transform(decode);

/** Undefined for anything but JSON. */
export const JsonColumn = z.unknown().transform((bytes) => parseJson(decode(bytes)));
