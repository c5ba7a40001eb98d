/** What OpenCode's config files give a session, for before there is one. `choose` does the same with a server. */
import { z } from 'zod';
import type { Settings } from '../../model/session.ts';
import type { Environment } from '../../system/environment.ts';
import { configOf, ownConfig, repositoryFiles } from './config-files.ts';
import { personasIn } from './layers.ts';
import { merge, tableIn } from './tables.ts';

/** Not one that names a variable or a file, which only OpenCode fills in. */
const Name = z
  .string()
  .regex(/^[^{]+$/)
  .optional()
  .catch(undefined);

export function ownSettings(cwd: string, environment: Environment): Settings {
  const config = merge(ownConfig(environment), configOf(repositoryFiles(cwd, environment)));
  const persona = personasIn(config)[Name.parse(config.default_agent) ?? 'build'] ?? {};
  const { model, effort = Name.parse(persona.variant) } = readModel(persona.model);
  return model ? { model, effort } : readModel(config.model);
}

/** Version 2 also takes `provider/model#variant`, and a table. */
function readModel(written: unknown): Settings {
  const { providerID, model: id, variant } = tableIn(written);
  const text = providerID ? `${providerID}/${id}#${variant ?? ''}` : written;
  const [model, effort] = Name.parse(text)?.split('#') ?? [];
  return { model, ...(effort && { effort }) };
}
