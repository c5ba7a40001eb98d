import { readFileSync, statSync } from 'node:fs';
import { LIMITS } from '../../model/limits.ts';

/** Null unless it is a readable, regular file of a bounded size: a pipe would block the supervisor. */
export function readText(path: string): string | null {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LIMITS.agentRecordBytes ? readFileSync(path, 'utf8') : null;
  } catch {
    return null;
  }
}

/** Undefined for anything but JSON. */
export function parseJson(text: string | null): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}
