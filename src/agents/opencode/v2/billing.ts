/** Version 2 keeps its logins in its database, so only a server knows them. */
import { z } from 'zod';
import type { Billing } from '../../../model/agent.ts';
import type { Environment } from '../../../system/environment.ts';
import { billingFor } from '../login.ts';
import type { Provider } from '../protocol.ts';
import type { Lease } from './servers.ts';

const Connection = z.object({ name: z.string().optional(), method: z.string().optional() });
const Integrations = z.array(z.object({ id: z.string(), connections: z.array(Connection) }));

/** Tells who pays for each provider. */
export async function billingOf(
  { client, setup }: Lease,
  { environment }: { environment: Environment },
): Promise<(provider: Provider) => Billing> {
  const integrations = await client.read(Integrations, '/integration');
  return (provider) => {
    const connections = integrations.find(({ id }) => id === provider.id)?.connections ?? [];
    const env = connections.flatMap(({ name }) => name ?? []);
    const method = connections.find((connection) => connection.method)?.method;
    const login = method ? { type: method === 'key' ? 'api' : 'oauth' } : null;
    return billingFor({ ...provider, env }, setup.layers, environment, login);
  };
}
