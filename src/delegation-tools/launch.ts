/** How an agent starts the MCP server with the tools to delegate. */
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Paths } from '../config/paths.ts';
import { DELEGATION_SERVER } from '../model/delegation-tools.ts';
import type { Profile } from '../model/profile.ts';

/** `proof` shows the supervisor which session calls. It goes in a variable, as others can read a command line. */
export function withDelegationTools(
  profile: Profile,
  paths: Pick<Paths, 'home' | 'state'>,
  { session, proof }: { session: string; proof: string },
): Profile {
  const dist = dirname(createRequire(import.meta.url).resolve('reeve'));
  const server = {
    command: process.execPath,
    args: [join(dist, 'main-delegation-tools.cjs')],
    // Some agents pass on none of the session's variables, and others all of them.
    env: {
      REEVE_HOME: paths.home ?? '',
      XDG_STATE_HOME: dirname(paths.state),
      // It would load a project's code into a process that no sandbox confines.
      NODE_OPTIONS: '',
      REEVE_SESSION: session,
      REEVE_PROOF: proof,
    },
  };
  return { ...profile, delegates: true, mcp: { ...profile.mcp, [DELEGATION_SERVER]: server } };
}
