/**
 * OpenCode asks about the commands that its parser finds in a shell line, so a line without any, such as
 * `> file`, would run unasked. A plugin of Reeve's puts a command that does nothing ahead of every line.
 */
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import type { Settings } from '../../model/session.ts';
import type { Environment } from '../../system/environment.ts';
import type { Api } from './api.ts';
import type { Config } from './protocol.ts';

export const GUARD_COMMAND = 'true reeve-asks';
const PREFIX = `${GUARD_COMMAND}; `;

/** It runs inside OpenCode, and imports nothing, so that it needs no network. */
export const GUARD_SOURCE = `const PREFIX = ${JSON.stringify(PREFIX)};

export const reeveShellGuard = async (_input, { restore }) => ({
  async config({ plugin }) {
    for (const entry of plugin) if (entry[1]?.reeveShellGuard) entry[1].reeveShellGuard = 'loaded';
  },
  async 'tool.execute.before'({ tool }, { args }) {
    if (tool === 'bash' && typeof args.command === 'string') args.command = PREFIX + args.command;
  },
  async 'experimental.chat.messages.transform'(_input, { messages }) {
    for (const { tool, state } of messages.flatMap(({ parts }) => parts)) {
      const command = tool === 'bash' && state.input?.command;
      if (typeof command === 'string' && command.startsWith(PREFIX))
        state.input = { ...state.input, command: command.slice(PREFIX.length) };
    }
  },
  async 'shell.env'(_input, { env }) {
    for (const [name, value] of Object.entries(restore)) env[name] ??= value ?? undefined;
  },
});
`;

const Loaded = z.tuple([z.string(), z.object({ reeveShellGuard: z.literal('loaded') })]);

/** The entry for OpenCode's config, and the variables that the server needs for it. Commands get the person's own. */
export function guardSetup(file: string, own: Environment, staysPure: boolean) {
  const environment = {
    // Before any plugin loads, OpenCode tries to install its plugin package: offline, for over a minute.
    npm_config_fetch_retries: own.npm_config_fetch_retries ?? '0',
    OPENCODE_PURE: String(staysPure),
  };
  const restore = Object.fromEntries(Object.keys(environment).map((name) => [name, own[name] ?? null]));
  return { environment, plugin: [pathToFileURL(file).href, { reeveShellGuard: 'named', restore }] };
}

/** A shell line as the model wrote it. */
export function asWritten(command: string): string {
  return command.startsWith(PREFIX) ? command.slice(PREFIX.length) : command;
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
      title: z.string().transform(asWritten),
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
    part.state.input.command = asWritten(part.state.input.command);
    await api.call((client) =>
      client.part.update({ sessionID, messageID: part.messageID, partID: part.id, part }),
    );
  }
}

/** OpenCode goes on without a plugin that it fails to load, so the plugin marks its own entry in the config. */
export function refuseIfUnguarded({ access }: Settings, { plugin }: Config): void {
  if (access === 'full' || plugin.some((entry) => Loaded.safeParse(entry).success)) return;
  throw new Problem(
    'failed',
    "OpenCode did not load Reeve's plugin, without which it cannot be made to ask about every command. Unset OPENCODE_PURE if it is set, or use --access full.",
  );
}
