/** Tries the MCP servers of the person's agents and profiles, for `reeve doctor`. */
import type { Result } from '../../api/methods.ts';
import { describeError } from '../../model/problem.ts';
import type { McpServer } from '../../model/profile.ts';
import type { Environment } from '../../system/environment.ts';
import { type AgentCatalog, installationOf } from '../profiles/catalog.ts';
import type { Choice } from '../profiles/choice.ts';
import { canLocate } from '../profiles/installation.ts';
import { runsFileOf, type TrialServices, tryAddress, tryProgram } from './try-server.ts';

/** A server that several agents name alike is tried once. */
export async function checkMcpServers(
  services: TrialServices & { catalog: AgentCatalog },
  client: Environment,
  cwd: string,
): Promise<Result<'mcp/check'>> {
  const lists = await Promise.all(services.catalog.choices().map((choice) => serversOf(choice, client, cwd)));
  const all = lists.flat();
  const identityOf = ({ name, server, environment }: (typeof all)[number]) =>
    JSON.stringify([name, server, environment]);
  const distinct = new Map(all.map((entry) => [identityOf(entry), entry]));
  return Promise.all(
    [...distinct].map(async ([identity, { name, server, environment }]) => {
      const agents = all.filter((entry) => identityOf(entry) === identity).map(({ agent }) => agent);
      if (runsFileOf(cwd, server)) return { name, agents, isTried: false, trouble: null };
      const trying = 'url' in server ? tryAddress(server) : tryProgram(server, environment, services);
      return { name, agents, isTried: true, trouble: await trying.catch(describeError) };
    }),
  );
}

async function serversOf(choice: Choice, client: Environment, cwd: string) {
  const { agent, profile, profileName, home } = choice;
  const installation = installationOf(choice, client);
  if (!canLocate(agent, installation)) return [];
  const hasOwnConfig = home !== undefined || (profileName ?? agent.name) === agent.name;
  // An agent whose config cannot be read says so in its own report.
  const own = hasOwnConfig ? await agent.mcpServers?.(installation, cwd).catch(() => ({})) : {};
  return Object.entries<McpServer>({ ...own, ...profile.mcp }).map(([name, server]) => ({
    agent: profileName ?? agent.name,
    name,
    server,
    environment: installation.environment,
  }));
}
