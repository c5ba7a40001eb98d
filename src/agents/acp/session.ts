/** Starts or resumes the agent's side of a session, in whichever way it offers. */

import { resolve } from 'node:path';
import type { McpServer, NewSessionRequest } from '@agentclientprotocol/sdk';
import type { McpStatus } from '../../model/agent.ts';
import { Problem } from '../../model/problem.ts';
import type { Profile } from '../../model/profile.ts';
import { findExecutable } from '../../system/environment.ts';
import type { AgentEvent, Emit, OpenOptions } from '../contract.ts';
import { noticeItem } from '../items.ts';
import { mcpFailure } from '../mcp-failure.ts';
import { explain } from './failures.ts';
import type { Manner } from './manner.ts';
import { ErrorReply, type Peer } from './peer.ts';
import { ERROR_CODES, type Greeting, NewSession, Offer } from './protocol.ts';

/** Not every agent has the code for it. */
const IS_GONE = /no previous sessions|invalid session identifier|session\b.{0,60}\bnot found/i;

export interface OpenedSession {
  greeting: Greeting;
  manner: Manner;
  sessionId: string;
  offer: Offer;
}

export async function openSession(
  peer: Peer,
  mannerFor: (greeting: Greeting) => Manner,
  options: OpenOptions,
  emit: Emit,
): Promise<OpenedSession> {
  const greeting = await peer.greet();
  const manner = mannerFor(greeting);
  const { agentSessionId: sessionId } = options;
  const params = sessionParams(peer.name, greeting, options);
  try {
    const offer = sessionId === null ? null : await resume(peer, greeting, { ...params, sessionId });
    if (sessionId !== null && offer) return { greeting, manner, sessionId, offer };
    const started = await peer.read(NewSession, 'session/new', params);
    if (sessionId !== null) {
      const text = `${peer.name} could not resume the conversation, and remembers nothing above this line. Tell it what it needs to know.`;
      emit({ type: 'item', item: noticeItem(`forgot:${sessionId}`, 'warning', text) });
      emit({ type: 'context', context: null });
    }
    return { greeting, manner, sessionId: started.sessionId, offer: started };
  } catch (error) {
    if (!(error instanceof ErrorReply)) throw error;
    const reason =
      error.code === ERROR_CODES.authRequired
        ? `${peer.name} is not logged in. ${manner.howToLogIn}`
        : `${peer.name} refused to open the session (${explain(error)}). Fix that, then resume it.`;
    throw new Problem('failed', reason);
  }
}

/** Null if the agent has no way to resume, or no longer has the conversation. */
async function resume(peer: Peer, greeting: Greeting, params: NewSessionRequest & { sessionId: string }) {
  const { sessionCapabilities, loadSession } = greeting.agentCapabilities;
  if (!sessionCapabilities?.resume && !loadSession) return null;
  try {
    return await peer.read(Offer, sessionCapabilities?.resume ? 'session/resume' : 'session/load', params);
  } catch (error) {
    if (error instanceof ErrorReply && (error.code === ERROR_CODES.notFound || IS_GONE.test(explain(error))))
      return null;
    throw error;
  }
}

function sessionParams(name: string, greeting: Greeting, options: OpenOptions): NewSessionRequest {
  const { sessionCapabilities, mcpCapabilities } = greeting.agentCapabilities;
  const { instructions: text, mcp = {} } = options.profile;
  const remote = Object.entries(mcp).find(([, server]) => 'url' in server);
  if (remote && !mcpCapabilities?.http) {
    const cause = `${name} cannot reach an MCP server by its URL.`;
    throw new Problem('failed', `${cause} Give "${remote[0]}" a command in the profile, or remove it.`);
  }
  const takesInstructions = text && sessionCapabilities?.systemPrompt;
  return {
    cwd: options.cwd,
    mcpServers: mcpServers(mcp),
    additionalDirectories: sessionCapabilities?.additionalDirectories ? options.settings.addDirs : undefined,
    systemPrompt: takesInstructions ? { mode: 'append', content: [{ type: 'text', text }] } : undefined,
  };
}

function mcpServers(servers: NonNullable<Profile['mcp']>): McpServer[] {
  return Object.entries(servers).map(([name, server]) => {
    if ('url' in server) return { type: 'http', name, url: server.url, headers: pairs(server.headers) };
    return { name, command: server.command, args: server.args, env: pairs(server.env) };
  });
}

function pairs(table: Record<string, string>): { name: string; value: string }[] {
  return Object.entries(table).map(([name, value]) => ({ name, value }));
}

/** An agent does not say what became of a profile's MCP server. This much can be known without starting it twice. */
export function givenMcpServers({ profile, cwd, environment }: OpenOptions): McpStatus[] {
  return Object.entries(profile.mcp ?? {}).map(([name, server]): McpStatus => {
    if ('url' in server) return { name, state: 'unreported' };
    const program = server.command.includes('/') ? resolve(cwd, server.command) : server.command;
    return findExecutable(program, { ...environment, ...server.env })
      ? { name, state: 'unreported' }
      : { name, state: 'failed', cause: `there is no program ${server.command}` };
  });
}

export function missingMcpPrograms(options: OpenOptions): AgentEvent[] {
  return givenMcpServers(options)
    .filter(({ state }) => state === 'failed')
    .map(({ name, cause }) => mcpFailure(name, cause));
}
