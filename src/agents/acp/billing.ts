import { z } from 'zod';
import type { Billing } from '../../model/agent.ts';
import type { Peer } from './peer.ts';
import type { Greeting } from './protocol.ts';

const Accounts = z.object({
  accounts: z.array(
    z.object({ label: z.string(), active: z.boolean().nullish(), email: z.string().nullish() }),
  ),
});

/** Only a draft of the protocol lets an agent name its account. */
export async function billingOf(peer: Peer, { agentCapabilities }: Greeting): Promise<Billing> {
  const reply = agentCapabilities.auth?.status ? await peer.tryDraft('auth/status') : null;
  const payers = (Accounts.safeParse(reply).data?.accounts ?? [])
    .filter(({ active }) => active !== false)
    .map(({ label, email }) => (email ? `${label} (${email})` : label));
  return { payer: payers.join(' or ') || `an account that ${peer.name} does not name` };
}
