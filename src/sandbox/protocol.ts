/** What is said on the socket of a session's sandbox, as one line of JSON each. */
import type { Socket } from 'node:net';
import { z } from 'zod';
import { parseJson } from '../system/json.ts';
import { readLines } from '../system/lines.ts';

const LINE_BYTES = 1024 * 1024;

export const Call = z.discriminatedUnion('type', [
  /** From the agent, before each command. Answered with `Scripts`. */
  z.object({ type: z.literal('command') }),
  /** From the supervisor. Answered with `Waiting`, now and at each change. */
  z.object({ type: z.literal('watch') }),
  z.object({ type: z.literal('answer'), key: z.string(), isAllowed: z.boolean() }),
]);
export type Call = z.infer<typeof Call>;

/** Programs with their arguments, to which the person's shell and the line are added. */
export type Scripts = { inside: string[]; outside: string[] } | { fault: string };

/** The hosts that commands wait to reach. */
export const Waiting = z.array(z.object({ key: z.string(), host: z.string() }));
export type Waiting = z.infer<typeof Waiting>;

export function say(socket: Socket, message: Call | Scripts | Waiting): void {
  socket.write(`${JSON.stringify(message)}\n`);
}

/** Ends when the socket does, for whatever cause. */
export async function* messagesOn<T>(socket: Socket, schema: z.ZodType<T>): AsyncGenerator<T> {
  try {
    for await (const line of readLines(socket, LINE_BYTES)) yield schema.parse(parseJson(String(line)));
  } catch {
    socket.destroy();
  }
}
