import type { OpenOptions } from '../../agents/contract.ts';
import { DELEGATION_SERVER, DELEGATION_TOKEN } from '../../api/delegation-methods.ts';
import { mayDelegate } from '../../model/session.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { tokenFor } from './token.ts';

/** Puts the tools' server among the MCP servers of a session that may delegate. */
export async function offerDelegation({ record, services }: LiveSession): Promise<Partial<OpenOptions>> {
  const { session } = record;
  const { delegationTools: tools, fingerprintKey, catalog } = services;
  if (!tools || !mayDelegate(session)) return {};
  const { profile } = catalog.choiceOf(session);
  const env = { ...tools.env, [DELEGATION_TOKEN]: tokenFor(session.id, fingerprintKey) };
  return { profile: { ...profile, mcp: { ...profile.mcp, [DELEGATION_SERVER]: { ...tools, env } } } };
}
