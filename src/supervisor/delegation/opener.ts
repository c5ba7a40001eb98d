import type { OpenOptions } from '../../agents/contract.ts';
import { withDelegationTools } from '../../delegation-tools/launch.ts';
import { mayDelegate } from '../../model/session.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { proofOf } from './proof.ts';

/** Puts the tools' server among the MCP servers of a session that may delegate. */
export async function offerDelegation({ record, services }: LiveSession): Promise<Partial<OpenOptions>> {
  const { session } = record;
  if (!mayDelegate(session)) return {};
  const proven = { session: session.id, proof: proofOf(session.id, services.fingerprintKey) };
  return { profile: withDelegationTools(services.catalog.choiceOf(session).profile, services.paths, proven) };
}
