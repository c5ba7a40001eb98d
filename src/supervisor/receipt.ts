import type { Caller } from '../api/server.ts';
import type { Receipt } from '../store/calls.ts';

export function receiptFor({ callId }: Caller, result: object): Receipt | undefined {
  return callId === undefined ? undefined : { callId, result };
}
