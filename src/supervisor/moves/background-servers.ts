/** The servers that agents start by themselves, and what the person has chosen about each. */
import { existsSync } from 'node:fs';
import { z } from 'zod';
import { BackgroundServer } from '../../model/elsewhere.ts';
import { Problem } from '../../model/problem.ts';
import type { Supervisor } from '../runtime/supervisor.ts';

const Choices = z.record(z.string(), BackgroundServer.shape.choice);

export function backgroundServers({ options }: Supervisor): (BackgroundServer & { socket: string })[] {
  const choices = options.store.marks.get('background-servers', Choices) ?? {};
  return options.catalog.backgroundSockets(options.environment).map(([agent, socket]) => ({
    agent,
    socket,
    choice: choices[agent] ?? 'offered',
    isThere: existsSync(socket),
  }));
}

/** Without an agent, for each that has such a server. */
export function chooseAboutServer(supervisor: Supervisor, agent: string | undefined, watch: boolean): void {
  const servers = backgroundServers(supervisor);
  if (agent !== undefined && !servers.some((server) => server.agent === agent)) {
    const able = servers.map((server) => server.agent).join(' or ');
    throw new Problem('usage', `${agent} has no background server that Reeve can watch. Name ${able}.`);
  }
  const chosen = watch ? 'watched' : 'ignored';
  const choices = servers.map((server) => [
    server.agent,
    (agent ?? server.agent) === server.agent ? chosen : server.choice,
  ]);
  supervisor.options.store.marks.set('background-servers', Object.fromEntries(choices));
  supervisor.servers?.sync();
}
