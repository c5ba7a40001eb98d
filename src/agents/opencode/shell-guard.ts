/**
 * OpenCode asks about the commands that its parser finds in a shell line, so a line without any, such as
 * `> file`, would run unasked. Reeve's plugin puts a command that does nothing ahead of every line.
 */
import { z } from 'zod';
import { LIMITS } from '../../model/limits.ts';
import type { Api } from './api.ts';

export const GUARD_COMMAND = 'true reeve-asks';
export const PREFIX = `${GUARD_COMMAND}; `;

/**
 * A first line that begins so asks to leave the sandbox. It is in the text of the command, so the request and the
 * plugin cannot disagree about it.
 */
export const LEAVE = '# leave-sandbox: ';
export const LEAVING = new RegExp(`^${PREFIX}${LEAVE}([^\\r\\n]*)\\n`);

/** A shell line as the model wrote it. */
function withoutGuard(command: string): string {
  return command.startsWith(PREFIX) ? command.slice(PREFIX.length) : command;
}

/** The same, without its wish to leave the sandbox. */
export function asWritten(command: string): string {
  return withoutGuard((PREFIX + withoutGuard(command)).replace(LEAVING, PREFIX));
}

const Ran = z.looseObject({
  id: z.string(),
  sessionID: z.string(),
  messageID: z.string(),
  type: z.literal('tool'),
  tool: z.literal('bash'),
  callID: z.string(),
  state: z.discriminatedUnion('status', [
    z.looseObject({
      status: z.literal('completed'),
      input: z.looseObject({ command: z.string().startsWith(PREFIX) }),
      title: z.string().transform(withoutGuard),
      output: z.string(),
      metadata: z.looseObject({}),
      time: z.looseObject({ start: z.number(), end: z.number() }),
    }),
    z.looseObject({
      status: z.literal('error'),
      input: z.looseObject({ command: z.string().startsWith(PREFIX) }),
      error: z.string(),
      time: z.looseObject({ start: z.number(), end: z.number() }),
    }),
  ]),
});

/** For an OpenCode without the plugin, in which both the person and the model would see the prefix. */
export async function removeGuardFromHistory(api: Api, sessionID: string): Promise<void> {
  const messages = await api.read(z.array(z.object({ parts: z.array(z.unknown()) })), ({ session }) =>
    session.messages({ sessionID, limit: LIMITS.importedItems }),
  );
  for (const stored of messages.flatMap(({ parts }) => parts)) {
    const part = Ran.safeParse(stored).data;
    if (!part) continue;
    part.state.input.command = withoutGuard(part.state.input.command);
    await api.call((client) =>
      client.part.update({ sessionID, messageID: part.messageID, partID: part.id, part }),
    );
  }
}
