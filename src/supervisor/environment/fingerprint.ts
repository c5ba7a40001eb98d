/** Tells whether a variable has the value that it once had, without keeping that value. */
import { createHmac, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { readText } from '../../system/files.ts';

export type Fingerprint = (value: string) => string;

export function fingerprintWith(key: string): Fingerprint {
  return (value) => createHmac('sha256', key).update(value).digest('hex').slice(0, 12);
}

/** It is kept apart from the store, so that a copy of that cannot be used to try out guesses at a password. */
export function loadFingerprintKey(path: string): string {
  const known = readText(path);
  if (known) return known;
  const key = randomBytes(32).toString('hex');
  writeFileSync(path, key, { mode: 0o600, flush: true });
  return key;
}
