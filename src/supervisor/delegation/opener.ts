import type { OpenOptions } from '../../agents/contract.ts';
import { withDelegationTools } from '../../delegation-tools/launch.ts';
import { Problem } from '../../model/problem.ts';
import { mayDelegate } from '../../model/session.ts';
import type { Choice } from '../profiles/choice.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { proofOf } from './proof.ts';

/** As in `server.tool`, which means the same to every agent. */
const MCP_TOOL = /^[\w-]+\.[\w-]+$/;

/** A parent gets the tools' server among its MCP servers, and a child is forbidden the tools that its parent is. */
export async function offerDelegation({ record, services }: LiveSession): Promise<Partial<OpenOptions>> {
  const { session } = record;
  const { catalog, fingerprintKey, paths } = services;
  const parent = session.parent === undefined ? undefined : services.live(session.parent);
  if (parent) {
    const own = catalog.choiceOf(session);
    const forbidTools = forbiddenTools(catalog.choiceOf(parent.record.session), own);
    return forbidTools.length > 0 ? { profile: { ...own.profile, forbidTools } } : {};
  }
  if (!mayDelegate(session)) return {};
  const proven = { session: session.id, proof: proofOf(session.id, fingerprintKey) };
  return { profile: withDelegationTools(catalog.choiceOf(session).profile, paths, proven) };
}

/** Throws if the child's agent could not be kept from one of the parent's. */
export function forbiddenTools(parent: Choice, child: Choice): string[] {
  const { name, options } = child.agent;
  const inherited = parent.profile.forbidTools ?? [];
  const carries = (tool: string) =>
    name === parent.agent.name || (options.includes('forbidTools') && MCP_TOOL.test(tool));
  const lost = inherited.find((tool) => !carries(tool));
  if (lost !== undefined)
    throw new Problem(
      'usage',
      `The parent is forbidden the tool "${lost}", which ${name} cannot be kept from. Delegate to ${parent.agent.name} instead.`,
    );
  return [...new Set([...inherited, ...(child.profile.forbidTools ?? [])])];
}
