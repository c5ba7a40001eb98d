/** What a server of version 2 has to choose from. */
import { z } from 'zod';
import { type Model, modelId, type Offer } from '../models.ts';
import type { Api } from './api.ts';
import { ModelRef, type Persona } from './protocol.ts';
import { modelOf, ruleOf } from './translate.ts';

const Listed = ModelRef.extend({
  variants: z.array(z.object({ id: z.string() })),
  limit: z.object({ context: z.number() }),
});
const Providers = z.array(z.object({ id: z.string(), name: z.string() }));

/** Empty if no provider is logged in. */
export async function listModels(api: Api): Promise<Model[]> {
  const [models, providers, preferred] = await Promise.all([
    api.read(z.array(Listed), '/model'),
    api.read(Providers, '/provider'),
    api.read(ModelRef.nullish(), '/model/default'),
  ]);
  return models.map((model) => {
    const { providerID, variants, limit } = model;
    const name = providers.find(({ id }) => id === providerID)?.name ?? providerID;
    return {
      id: modelId(modelOf(model)),
      ref: modelOf(model),
      provider: { id: providerID, name, env: [] },
      isDefault: providerID === preferred?.providerID && model.id === preferred.id,
      efforts: variants.map(({ id }) => id),
      contextSize: limit.context,
    };
  });
}

export function offerOf(personas: Persona[]): Offer {
  return {
    config: {},
    personas: personas.map(({ id, mode, hidden, model, permissions }) => ({
      name: id,
      mode,
      hidden,
      model: model && modelOf(model),
      variant: model?.variant,
      permission: permissions.map(ruleOf),
    })),
  };
}
