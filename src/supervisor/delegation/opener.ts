import { isDeepStrictEqual } from 'node:util';
import type { OpenOptions } from '../../agents/contract.ts';
import { withDelegationTools } from '../../delegation-tools/launch.ts';
import { describeFew } from '../../model/format.ts';
import { Problem } from '../../model/problem.ts';
import { mayDelegate } from '../../model/session.ts';
import type { Choice } from '../profiles/choice.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { proofOf } from './proof.ts';

/** As in `server.tool`, which means the same to every agent. */
const MCP_TOOL = /^[\w-]+\.[\w-]+$/;

/** A parent gets the tools' server among its MCP servers, and a child no tool that its parent lacks. */
export async function offerDelegation(live: LiveSession): Promise<Partial<OpenOptions>> {
  const {
    record: { session },
    services,
  } = live;
  const { catalog, fingerprintKey, paths } = services;
  const parent = session.parent === undefined ? undefined : services.live(session.parent);
  if (parent) return { profile: childsProfile(live, catalog.choiceOf(parent.record.session)) };
  if (!mayDelegate(session)) return {};
  const proven = { session: session.id, proof: proofOf(session.id, fingerprintKey) };
  return { profile: withDelegationTools(catalog.choiceOf(session).profile, paths, proven) };
}

function childsProfile(child: LiveSession, parent: Choice): Choice['profile'] {
  const own = child.services.catalog.choiceOf(child.record.session);
  const forbidTools = forbiddenTools(parent, own);
  const profile = forbidTools.length > 0 ? { ...own.profile, forbidTools } : own.profile;
  // A server runs outside every sandbox, and may hold credentials.
  const servers = Object.entries(profile.mcp ?? {});
  const barred = servers.flatMap(([name, server]) =>
    isDeepStrictEqual(server, parent.profile.mcp?.[name]) ? [] : name,
  );
  if (barred.length === 0) return profile;
  const text = `A child has no more than its parent, so it goes without these MCP servers: ${describeFew(barred)}. Give them to the parent's profile too.`;
  child.applyInTurn((step) => step.notice('warning', text, 'mcp-beyond-parent'));
  return { ...profile, mcp: Object.fromEntries(servers.filter(([name]) => !barred.includes(name))) };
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
