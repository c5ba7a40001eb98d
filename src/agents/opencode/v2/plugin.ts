/**
 * Reeve's plugin for version 2. It turns every permission into a request, puts the guard ahead of each shell line,
 * gives each command the variables of its own session, and starts it in that session's sandbox.
 * It imports no package, so that it needs no network.
 */
import { CALL_VARIABLE, SANDBOX_SOURCE } from '../plugin.ts';
import { GUARD_COMMAND, LEAVING, PREFIX } from '../shell-guard.ts';

export const PLUGIN_ID = 'reeve';

/** The message of a request that OpenCode by itself would have allowed. */
export const ONLY_REEVE_ASKS = 'Asked for Reeve.';

/**
 * They would take a session out of its directory, or change the repository or another session. They ask nobody,
 * but for the last, which asks as if to edit a file.
 */
const UNASKING_TOOLS = ['session_move', 'session_rename', 'worktree_create', 'worktree_remove'].map(
  (name) => `opencode_${name}`,
);

export interface PluginOptions {
  /** Of these variables, a command gets its session's or none. */
  names: string[];
  /** Only the server is to see these. It has read them by the time a plugin loads. */
  hidden: string[];
  files: string;
  /** Where `CONFINING_SHELL` is. */
  confiningShell: string;
  /** No model's input limit is to be higher. The config could set that only model by model. */
  inputLimit: number | undefined;
}

/** Stands in for the shell, so it is called with `-c LINE`. */
export const CONFINING_SHELL = `#!/bin/sh
eval "set -- $REEVE_SANDBOX \\"\\$2\\""
unset REEVE_SANDBOX
exec "$@"
`;

export const PLUGIN_SOURCE = `import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';

const PREFIX = ${JSON.stringify(PREFIX)};
const LEAVING = ${LEAVING};
const GUARD_RULE = { action: 'shell', resource: ${JSON.stringify(GUARD_COMMAND)}, effect: 'allow' };
const ANYTHING = { '~standard': { version: 1, vendor: 'reeve', validate: (value) => ({ value }) } };
// OpenCode loads this file anew for each directory, and whenever its config changes.
const bySession = (globalThis.reeveVariables ??= new Map());
let files;

${SANDBOX_SOURCE}
const quoted = (word) => "'" + word.replaceAll("'", "'\\\\''") + "'";

async function setup(context) {
  const { names, hidden, confiningShell, inputLimit } = context.options;
  ({ files } = context.options);
  for (const name of hidden) delete process.env[name];
  const byTicket = new Map();
  const starting = new Map();
  let guardRule;
  let lowered;

  // Not at once, as the config's models are added after a plugin's setup.
  async function lowerInputLimits() {
    if (!inputLimit) return;
    await (lowered ??= context.model.transform((models) => {
      for (const { providerID, id, limit } of models.list())
        if (inputLimit < (limit.input || limit.context))
          models.update(providerID, id, (model) => void (model.limit = { ...model.limit, input: inputLimit }));
    }));
  }

  async function rootOf(sessionID) {
    if (bySession.has(sessionID)) return sessionID;
    // Without an answer it throws, or a sub-agent would pass for a session with no sandbox.
    const { parentID } = await context.session.get({ sessionID });
    return parentID ? rootOf(parentID) : sessionID;
  }

  // A list of the only commands allowed would deny the guard's, and with it every line.
  function allowGuard(agents) {
    for (const { id, permissions } of agents.list()) {
      const last = permissions.findLast(({ action }) => action === 'shell' || action === '*');
      if (last?.effect !== 'deny' || last.resource !== '*') agents.update(id, (agent) => void agent.permissions.push(GUARD_RULE));
    }
  }

  await context.permission.hook('evaluate', (event) => {
    // The line has been parsed, so the guard has done its work.
    const started = event.action === 'shell' && starting.get(event.sessionID + event.source?.id);
    if (started && started.command.startsWith(PREFIX)) started.command = started.command.slice(PREFIX.length);
    if (event.effect === 'allow') Object.assign(event, { effect: 'ask', message: ${JSON.stringify(ONLY_REEVE_ASKS)} });
  });

  await context.tool.transform((tools) => {
    for (const id of ${JSON.stringify(UNASKING_TOOLS)}) tools.remove(id);
  });

  // The shell's hook is not told whose command it is, so the line carries a ticket there.
  await context.tool.hook('execute.before', async (event) => {
    if (event.tool !== 'shell' || typeof event.input?.command !== 'string') return;
    // Only now, as the config's rules are added after a plugin's setup.
    await (guardRule ??= context.agent.transform(allowGuard));
    const ticket = ': ' + randomUUID() + '; ';
    byTicket.set(ticket, event);
    event.input = { ...event.input, command: ticket + event.input.command };
  });

  await context.tool.hook('execute.after', ({ sessionID, id }) => {
    starting.delete(sessionID + id);
  });

  await context.shell.hook('create.before', async (event) => {
    const ticket = [...byTicket.keys()].find((candidate) => event.command.includes(candidate));
    if (!ticket) throw new Error('Reeve cannot tell whose command this is, so it was not run.');
    const { sessionID, id } = byTicket.get(ticket);
    byTicket.delete(ticket);
    event.command = PREFIX + event.command.replace(ticket, '');
    starting.set(sessionID + id, event);

    const root = await rootOf(sessionID);
    // What a plugin of the person's has set or taken away stays so.
    for (const name of names) if (event.env[name] === process.env[name]) event.env[name] = bySession.get(root)?.[name];
    event.env.${CALL_VARIABLE} = id;
    const sandbox = sandboxOf(root);
    if (!sandbox) return;
    const script = (await scriptsFrom(sandbox))[LEAVING.test(event.command) ? 'outside' : 'inside'];
    event.env.REEVE_SANDBOX = [...script, event.shell].map(quoted).join(' ');
    event.shell = confiningShell;
  });

  await context.session.hook('context', async ({ sessionID, system }) => {
    await lowerInputLimits();
    const sandbox = sandboxOf(await rootOf(sessionID));
    if (sandbox) system.push({ type: 'text', text: sandbox.brief });
  });

  // Last, so that an answer proves that all of the above is in place.
  await context.rpc.register(
    { id: '${PLUGIN_ID}', methods: { variables: { input: ANYTHING, output: ANYTHING } }, events: {} },
    {
      async variables({ sessionID, variables, unlessKnown }) {
        if (!(unlessKnown && bySession.has(sessionID))) bySession.set(sessionID, variables);
        await lowerInputLimits();
        return true;
      },
    },
  );
}

export default { id: '${PLUGIN_ID}', setup };
`;
