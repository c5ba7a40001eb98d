/** JSON-RPC 2.0, one message to a WebSocket frame. */
import { z } from 'zod';
import { PROBLEM_CODES } from '../model/problem.ts';

const Id = z.union([z.string(), z.number()]);

export const Call = z.object({
  id: Id,
  method: z.string(),
  /** For a host, where `hello` is the relay's and says nothing of the client. */
  byAgent: z.boolean().optional(),
  /** A call that is repeated with the same `callId` takes effect once, and gets the same result. */
  params: z.looseObject({ callId: z.string().min(1).max(100).optional() }).default({}),
});

export const FromSupervisor = z.union([
  z.object({ method: z.literal('event'), params: z.object({ seq: z.number(), event: z.unknown() }) }),
  z.object({
    id: Id.nullable(),
    error: z.object({
      message: z.string(),
      data: z.object({ problem: z.enum(PROBLEM_CODES).catch('failed') }),
    }),
  }),
  z.object({ id: Id, result: z.unknown() }),
]);

/** The close code of a supervisor that was told to stop, so that its clients do not start another. */
export const STOPPED_ON_PURPOSE = 4000;
export const RESTARTING = 1012;

export function encode(message: object): string {
  return JSON.stringify({ jsonrpc: '2.0', ...message });
}
