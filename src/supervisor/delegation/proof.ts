/**
 * What shows that a call comes from a session's own tools. It follows from a key that outlasts the supervisor, and
 * it is never in the conversation, so neither a restart nor a compaction loses it.
 */
import { createHmac, timingSafeEqual } from 'node:crypto';

export function proofOf(session: string, key: string): string {
  // No variable holds a NUL, so no fingerprint of one is a part of a proof.
  return createHmac('sha256', key).update(`delegation\0${session}`).digest('hex');
}

export function isProven({ session, proof }: { session: string; proof: string }, key: string): boolean {
  const [given, expected] = [Buffer.from(proof), Buffer.from(proofOf(session, key))];
  return given.length === expected.length && timingSafeEqual(given, expected);
}
