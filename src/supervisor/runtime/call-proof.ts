import type { Caller } from '../../api/server.ts';
import type { CallProof } from '../../store/calls.ts';

export function proofFor({ callId }: Caller, result: object): CallProof | undefined {
  return callId === undefined ? undefined : { callId, result };
}
