/** The steps before there is a conversation to follow. */
import { z } from 'zod';
import { Problem } from '../../model/problem.ts';
import { type Environment, pick } from '../../system/environment.ts';
import { realPath } from '../../system/real-path.ts';
import { type OpenOptions, Refusal } from '../contract.ts';
import type { Api } from './api.ts';
import { moveSession } from './directory.ts';
import { keptOffWarnings } from './kept-off.ts';
import { COMMAND_VARIABLES } from './launch.ts';
import type { Layers } from './layers.ts';
import { hasPlugin, tellPlugin, WITHOUT_PLUGIN } from './plugin.ts';
import { Session } from './protocol.ts';
import { refuseOwnRules } from './rules.ts';
import type { SessionLease } from './servers.ts';

const Placed = Session.extend({ directory: z.string().optional() });

/** Starts or finds the session in OpenCode, and gives the plugin its variables. */
export async function prepareSession(
  { client, isRejoined }: SessionLease,
  options: OpenOptions,
): Promise<Session> {
  const session = await loadSession(client, options);
  refuseOwnRules(session.permission);
  const variables = pick(options.environment, COMMAND_VARIABLES);
  await client.call(tellPlugin({ sessionID: session.id, variables, unlessKnown: isRejoined }));
  return session;
}

export function warningsOf({ config, loadErrors, layers }: SessionLease, environment: Environment): string[] {
  const keptOff = keptOffWarnings({ layers, environment }, config);
  return [
    ...(hasPlugin(config) ? [] : [WITHOUT_PLUGIN]),
    ...loadErrors,
    ...lackingWarnings(layers),
    ...keptOff,
  ];
}

export function lackingWarnings(layers: Layers): string[] {
  return layers.leftBehind.map(
    (path) =>
      `This worktree lacks ${path}, so OpenCode works without it. Copy it here. For new worktrees, name the file or folder in \`copy\` under [worktrees] in Reeve's config.toml.`,
  );
}

async function loadSession(
  api: Api,
  { agentSessionId: sessionID, name, cwd }: OpenOptions,
): Promise<Session> {
  try {
    if (!sessionID) return await api.read(Session, ({ session }) => session.create({ title: name }));
    const { directory, ...found } = await api.read(Placed, ({ session }) => session.get({ sessionID }));
    // A rewind may go back to a conversation from before the session was given another directory.
    if (directory && realPath(directory) !== realPath(cwd)) await moveSession(api, sessionID, cwd);
    return found;
  } catch (error) {
    throw refusedToOpen(error);
  }
}

export function refusedToOpen(error: unknown): unknown {
  if (!(error instanceof Refusal)) return error;
  return new Problem(
    'failed',
    `OpenCode refused to open the session (${error.message}). Fix that, then resume it.`,
  );
}
