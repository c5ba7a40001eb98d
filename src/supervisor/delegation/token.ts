/**
 * What proves that a call comes from a session's own tools. It follows from a key that outlasts the supervisor, and
 * it is never in the conversation, so neither a restart nor a compaction loses it.
 */
import { createHmac, timingSafeEqual } from 'node:crypto';

export function tokenFor(session: string, key: string): string {
  // No variable holds a NUL, so no fingerprint of one is a part of a token.
  return `${session}.${createHmac('sha256', key).update(`delegation\0${session}`).digest('hex')}`;
}

export function sessionProvenBy(token: string, key: string): string | undefined {
  const [session = ''] = token.split('.');
  const [given, expected] = [Buffer.from(token), Buffer.from(tokenFor(session, key))];
  return given.length === expected.length && timingSafeEqual(given, expected) ? session : undefined;
}
