/**
 * Reeve's plugin, which runs inside OpenCode. It puts the guard ahead of each shell line, gives each
 * command the variables of its own session, and starts it in that session's sandbox.
 * It imports no package, so that it needs no network.
 */
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { Problem } from '../../model/problem.ts';
import type { Settings } from '../../model/session.ts';
import type { Call } from './api.ts';
import type { Config } from './protocol.ts';
import { LEAVING, PREFIX } from './shell-guard.ts';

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

/** With OpenCode's id for a session, the name of a file among the agents' that is there while it has a sandbox. */
export const SANDBOX_FILE = 'opencode-sandbox-';

export interface SandboxNote {
  socket: string;
  /** For the model. */
  brief: string;
}

/** For the plugins of both versions, which give it `files`, `existsSync`, `readFileSync` and `connect`. */
export const SANDBOX_SOURCE = `function sandboxOf(rootID) {
  const file = files + '/${SANDBOX_FILE}' + rootID;
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : null;
}

async function scriptsFrom({ socket }) {
  const { fault, ...scripts } = await new Promise((resolve) => {
    let said = '';
    const connection = connect(socket, () => connection.write('{"type":"command"}\\n')).setEncoding('utf8');
    connection.on('data', (text) => {
      said += text;
      if (!said.endsWith('\\n')) return;
      resolve(JSON.parse(said));
      connection.end();
    });
    for (const event of ['error', 'close']) connection.on(event, () => resolve({ fault: 'its process has ended' }));
  });
  if (fault) throw new Error('The command was not run, as the sandbox failed (' + fault + '). End your turn and tell the user. The next message starts it anew.');
  return scripts;
}
`;

export const PLUGIN_SOURCE = `import childProcess from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';

const PREFIX = ${JSON.stringify(PREFIX)};
const NOTE = ${JSON.stringify(NOTE)};
const LEAVING = ${LEAVING};
const bySession = new Map();
let names = [];
let files;
let calling = null;

const variablesOf = (sessionID) => Object.fromEntries(names.map((name) => [name, bySession.get(sessionID)?.[name]]));

${SANDBOX_SOURCE}
const { spawn } = childProcess;
childProcess.spawn = (command, args, options) => {
  if (options?.env?.REEVE_SANDBOX?.startsWith('\\0') && typeof options.shell === 'string' && args.length === 0) {
    const { REEVE_SANDBOX, ...env } = options.env;
    const [program, ...script] = JSON.parse(REEVE_SANDBOX.slice(1))[LEAVING.test(command) ? 'outside' : 'inside'];
    return spawn(program, [...script, options.shell, command], { ...options, shell: false, env });
  }
  // No hook sees the shell parts of a /command, which would run in the server's directory and with its variables.
  // Only they are spawned with a shell and no environment.
  if (!calling || !options?.shell || options.env) return spawn(command, args, options);
  return spawn(command, args, { ...options, cwd: calling.cwd, env: { ...process.env, ...variablesOf(calling.sessionID) } });
};

async function rootOf(client, id) {
  if (!id || bySession.has(id)) return id;
  // Without an answer it throws, or a sub-agent would pass for a session with no sandbox.
  const { data } = await client.session.get({ path: { id }, throwOnError: true });
  return data.parentID ? rootOf(client, data.parentID) : id;
}

export const reevePlugin = async ({ client }, options) => {
  ({ names, files } = options);
  let reserved;
  return {
    // OpenCode compacts at a model's input limit less a reserve. Its config could set that only model by model.
    async 'chat.params'({ model: { limit } }) {
      if (!options.compactTokens) return;
      const input = options.compactTokens + (reserved ?? Math.min(20000, limit.output || 20000));
      if (input < (limit.input || limit.context)) limit.input = input;
    },
    async config({ plugin, compaction }) {
      reserved = compaction?.reserved;
      for (const entry of plugin) if (entry[1]?.reeve) Object.assign(entry[1], { reeve: 'loaded', confines: true });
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
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      const sandbox = sandboxOf(await rootOf(client, sessionID));
      if (sandbox) system.push(sandbox.brief);
    },
    async 'shell.env'({ sessionID, callID }, { env }) {
      const root = await rootOf(client, sessionID);
      const sandbox = sandboxOf(root);
      // No process can be started with a NUL in a variable, so a command that is spawned in any other way fails.
      if (sandbox) env.REEVE_SANDBOX = '\\0' + JSON.stringify(await scriptsFrom(sandbox));
      const own = { ...variablesOf(root), ${CALL_VARIABLE}: callID };
      // What a plugin of the person's has set or taken away stays so.
      for (const [name, value] of Object.entries(own)) if (!(name in env)) env[name] = value;
    },
  };
};
`;

/** The entry for OpenCode's config. Of the variables that it `names`, a command gets its session's or none. */
export function pluginEntry(file: string, names: string[], files: string, compactTokens?: number): unknown {
  return [pathToFileURL(file).href, { reeve: 'named', names, files, compactTokens }];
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

const Confining = z.tuple([z.string(), z.object({ confines: z.literal(true) })]);

/** An earlier build's plugin cannot, and a turn may still run on its server. */
export function canConfine({ plugin }: Config): boolean {
  return plugin.some((entry) => Confining.safeParse(entry).success);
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
