import type { Billing } from '../../../model/agent.ts';
import { readLayers } from '../layers.ts';
import { billingFor } from '../login.ts';
import type { Provider } from '../protocol.ts';
import type { ServerRequirements } from '../servers.ts';
import type { Lease } from './servers.ts';

/** Tells who pays for each provider. */
export async function billingOf(
  _lease: Lease,
  { cwd, environment, trusted }: Pick<ServerRequirements, 'cwd' | 'environment' | 'trusted'>,
): Promise<(provider: Provider) => Billing> {
  const layers = await readLayers(cwd, environment, trusted);
  return (provider) => billingFor(provider, layers, environment);
}
