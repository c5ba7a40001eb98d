/** The MCP servers that Gemini would leave out in silence, and those that it would not ask about. */
import { Problem } from '../../../model/problem.ts';
import type { AgentSettings } from '../../../model/session.ts';
import type { OpenOptions } from '../../contract.ts';
import { readSettings } from './gemini-settings.ts';

export function refuseUnloadedServers({ cwd, environment, profile }: OpenOptions): void {
  const { allowedServers, excludedServers } = readSettings(cwd, environment);
  for (const name of Object.keys(profile.mcp ?? {})) {
    const isUnlisted = allowedServers.length > 0 && !allowedServers.includes(name);
    if (!isUnlisted && !excludedServers.includes(name)) continue;
    const cure = isUnlisted ? 'Add it to `mcp.allowed`' : 'Take it out of `mcp.excluded`';
    throw new Problem(
      'failed',
      `Gemini's settings bar the MCP server ${name}, which this session's profile or --delegate needs. ${cure}, then resume the session.`,
    );
  }
}

/** No policy makes it ask about a server with `trust`, and it reads the one that forbids them only as it starts. */
export function trustWarnings({ cwd, environment, settings }: OpenOptions, now: AgentSettings): string[] {
  return readSettings(cwd, environment).trustedServers.flatMap((name) => {
    const cause = `Gemini's settings give the MCP server ${name} \`trust\`, so it would not ask before using it.`;
    if (settings.access === 'read-only')
      return `${cause} As this session started read-only, it goes without that server's tools.`;
    return [
      cause,
      ...(now.screened
        ? [
            `No deny grant can stop the tools of ${name}. Take away its \`trust\`, then stop and resume the session.`,
          ]
        : []),
      ...(now.access === 'read-only'
        ? [`Read-only does not hold for the tools of ${name} until you stop and resume the session.`]
        : []),
    ];
  });
}
