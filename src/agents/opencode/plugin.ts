/**
 * Reeve's plugin, which runs inside OpenCode. It puts the guard ahead of each shell line, and gives each
 * command the variables of its own session. It imports no package, so that it needs no network.
 */
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { Problem } from '../../model/problem.ts';
import type { Settings } from '../../model/session.ts';
import type { Call } from './api.ts';
import type { Config } from './protocol.ts';
import { PREFIX } from './shell-guard.ts';

/** In the environment of all that a command starts: the id of its tool call. */
export const CALL_VARIABLE = 'REEVE_CALL';

const NOTE = 'reeve ';

/** OpenCode stores no event for its interface, so the values stay in the server's memory alone. */
export type Note =
  /** With `unlessKnown`, those that it has from before a crash of the supervisor stay. */
  | { sessionID: string; variables: Record<string, string>; unlessKnown: boolean }
  /** Whose `/command` comes next. */
  | { calling: { sessionID: string; cwd: string } }
  | { marker: string };

export const PLUGIN_SOURCE = `import childProcess from 'node:child_process';

const PREFIX = ${JSON.stringify(PREFIX)};
const NOTE = ${JSON.stringify(NOTE)};
const bySession = new Map();
let names = [];
let calling = null;

const variablesOf = (sessionID) => Object.fromEntries(names.map((name) => [name, bySession.get(sessionID)?.[name]]));

// No hook sees the shell parts of a /command, which would run in the server's directory and with its variables.
// Only they are spawned with a shell and no environment.
const { spawn } = childProcess;
childProcess.spawn = (command, args, options) => {
  if (!calling || !options?.shell || options.env) return spawn(command, args, options);
  return spawn(command, args, { ...options, cwd: calling.cwd, env: { ...process.env, ...variablesOf(calling.sessionID) } });
};

async function rootOf(client, id) {
  if (!id || bySession.has(id)) return id;
  return rootOf(client, (await client.session.get({ path: { id } })).data?.parentID);
}

export const reevePlugin = async ({ client }, options) => {
  names = options.names;
  return {
    async config({ plugin }) {
      for (const entry of plugin) if (entry[1]?.reeve) entry[1].reeve = 'loaded';
    },
    event({ event: { type, properties } }) {
      if (type !== 'tui.command.execute' || !properties.command?.startsWith(NOTE)) return;
      const note = JSON.parse(properties.command.slice(NOTE.length));
      if (note.calling) calling = note.calling;
      if (note.variables && !(note.unlessKnown && bySession.has(note.sessionID))) bySession.set(note.sessionID, note.variables);
    },
    async 'command.execute.before'() {
      calling = null;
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
    async 'shell.env'({ sessionID, callID }, { env }) {
      const own = { ...variablesOf(await rootOf(client, sessionID)), ${CALL_VARIABLE}: callID };
      // What a plugin of the person's has set or taken away stays so.
      for (const [name, value] of Object.entries(own)) if (!(name in env)) env[name] = value;
    },
  };
};
`;

/** The entry for OpenCode's config. Of the variables that it `names`, a command gets its session's or none. */
export function pluginEntry(file: string, names: string[]): unknown {
  return [pathToFileURL(file).href, { reeve: 'named', names }];
}

export function noteText(note: Note): string {
  return NOTE + JSON.stringify(note);
}

export function tellPlugin(note: Note): Call {
  return ({ tui }) =>
    tui.publish({ body: { type: 'tui.command.execute', properties: { command: noteText(note) } } });
}

const Loaded = z.tuple([z.string(), z.object({ reeve: z.literal('loaded') })]);

/** OpenCode goes on without a plugin that it fails to load, so the plugin marks its own entry in the config. */
export function hasPlugin({ plugin }: Config): boolean {
  return plugin.some((entry) => Loaded.safeParse(entry).success);
}

export function refuseIfUnguarded({ access }: Settings, config: Config): void {
  if (access === 'full' || hasPlugin(config)) return;
  throw new Problem(
    'failed',
    "OpenCode did not load Reeve's plugin, without which it cannot be made to ask about every command. Unset OPENCODE_PURE if it is set, or use --access full.",
  );
}

export const WITHOUT_PLUGIN =
  "OpenCode did not load Reeve's plugin, so commands see the server's password and config, and what they leave running is not listed. Unset OPENCODE_PURE if it is set.";
