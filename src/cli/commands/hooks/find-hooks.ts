import { createRegistry } from '../../../agents/registry/registry.ts';
import { loadConfig } from '../../../config/config.ts';
import { resolvePaths } from '../../../config/paths.ts';
import { Problem } from '../../../model/problem.ts';
import { AgentCatalog, installationOf } from '../../../supervisor/profiles/catalog.ts';
import { systemClock as clock } from '../../../system/clock.ts';
import type { Environment } from '../../../system/environment.ts';
import { Processes } from '../../../system/processes.ts';

/** The hooks of an agent or a profile, or of the first agent that has any. It needs no supervisor. */
export function findHooks(wanted: string | undefined, client: Environment) {
  const paths = resolvePaths(client);
  const { sockets, agentFiles: files } = paths;
  const registry = createRegistry({ processes: new Processes(paths), sockets, files, clock, log: () => {} });
  const usual = registry({}).find(({ hooks }) => hooks)?.name ?? '';
  const name = wanted ?? usual;
  const choice = new AgentCatalog(registry, () => loadConfig(paths)).choose(name, client);
  const { hooks } = choice.agent;
  if (!hooks)
    throw new Problem('usage', `Reeve has no hooks for ${name}. Name ${usual}, or a profile of it.`);
  return { name, hooks, environment: installationOf(choice, client).environment };
}
