/** OpenCode's models, and which model and persona a session's settings come to. */

import { join } from 'node:path';
import { z } from 'zod';
import { Problem } from '../../model/problem.ts';
import type { Settings } from '../../model/session.ts';
import { readJson } from '../../system/files.ts';
import { ModelRef, type Persona, type Provider, Providers } from './protocol.ts';
import type { Lease } from './servers.ts';

export interface Model {
  id: string;
  ref: ModelRef;
  provider: Provider;
  isDefault: boolean;
  efforts: string[];
  contextSize: number;
}

/** Goes with every prompt: OpenCode keeps none of it for a session. */
export interface PromptSettings {
  agent: string;
  model: ModelRef;
  variant: string | undefined;
}

/** What a server has to choose from, besides its models. */
export interface Offer {
  personas: Persona[];
  config: { model?: string };
}

const Places = z.object({ state: z.string() });
const Recent = z.object({ recent: z.array(ModelRef) });

export function modelId({ providerID, modelID }: ModelRef): string {
  return `${providerID}/${modelID}`;
}

/** Empty if no provider is logged in. */
export async function listModels({ client: api, config }: Lease): Promise<Model[]> {
  const { providers, default: defaults } = await api.read(Providers, (client) => client.config.providers());
  const { state } = await api.read(Places, (client) => client.path.get());
  const models = providers.flatMap(({ models, ...provider }) =>
    Object.entries(models).map(([modelID, { limit, variants }]) => {
      const ref = { providerID: provider.id, modelID };
      return {
        id: modelId(ref),
        ref,
        provider,
        efforts: Object.keys(variants ?? {}),
        contextSize: limit.context,
      };
    }),
  );
  // OpenCode does not say which it would take, so this follows its order.
  const fallbacks = [
    ...(readJson(join(state, 'model.json'), Recent)?.recent ?? []),
    ...Object.entries(defaults).map(([providerID, modelID]) => ({ providerID, modelID })),
  ].map(modelId);
  const preferred = config.model ?? fallbacks.find((id) => models.some((model) => model.id === id));
  return models.map((model) => ({ ...model, isDefault: model.id === preferred }));
}

export function choose(
  settings: Settings,
  models: Model[],
  { personas, config }: Offer,
  primary?: string,
): PromptSettings {
  // The person's default persona is listed first.
  const leading = personas.filter(
    ({ name, mode, hidden }) => name !== 'plan' && mode !== 'subagent' && !hidden,
  );
  const usual = primary === undefined ? leading[0] : leading.find(({ name }) => name === primary);
  if (primary !== undefined && !usual) {
    const names = leading.map(({ name }) => name).join(', ');
    const advice = primary === 'plan' ? 'Use --plan for that one.' : `Set primary_agent to one of: ${names}.`;
    throw new Problem('usage', `OpenCode has no agent "${primary}" that a profile can name. ${advice}`);
  }
  const persona = settings.plan ? personas.find(({ name }) => name === 'plan') : usual;
  if (!persona) {
    const disabled = settings.plan ? 'plan' : 'build';
    throw new Problem('usage', `OpenCode's config disables its ${disabled} agent. Enable it there.`);
  }
  const own = persona.model ? modelId(persona.model) : undefined;
  const wanted = settings.model ?? own ?? config.model ?? models.find(({ isDefault }) => isDefault)?.id;
  const { id, ref, efforts } = findModel(wanted ?? '', models);
  if (settings.effort && efforts.length > 0 && !efforts.includes(settings.effort))
    throw new Problem(
      'usage',
      `${id} has no effort "${settings.effort}". Use one of: ${efforts.join(', ')}.`,
    );
  const effort = settings.effort ?? (id === own ? persona.variant : undefined);
  return { agent: persona.name, model: ref, variant: efforts.find((known) => known === effort) };
}

/** The provider may be left out where only one has the model. */
function findModel(name: string, models: Model[]): Model {
  const namesakes = models.filter(({ ref }) => ref.modelID === name);
  const model = models.find(({ id }) => id === name) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  if (model) return model;
  throw new Problem(
    'usage',
    `OpenCode has no model "${name}". Name one that \`opencode models\` lists, or log in to its provider.`,
  );
}
