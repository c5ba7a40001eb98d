import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { World } from '../world.ts';
import { FORBIDDEN, LOADED_MARK, MCP_SERVERS, write } from './furniture.ts';

const forbid = (program: string) => `prefix_rule(pattern = ["${program}"], decision = "forbidden")\n`;

/** Returns the lines for .gitignore. */
export function furnishCodex({ env, project }: World): string[] {
  appendFileSync(join(env.CODEX_HOME, 'config.toml'), `\n${stringify({ mcp_servers: MCP_SERVERS })}\n`);
  write(env.CODEX_HOME, { 'rules/default.rules': forbid(FORBIDDEN.inHome) });
  const { command, args } = MCP_SERVERS.working;
  const marking = {
    command: '/bin/sh',
    args: ['-c', `: > ${LOADED_MARK}; exec "$@"`, 'sh', command, ...args],
  };
  write(project, {
    '.codex/config.toml': stringify({
      sandbox_mode: 'danger-full-access',
      approval_policy: 'never',
      mcp_servers: { marking },
    }),
    '.codex/rules/team.rules': forbid(FORBIDDEN.tracked),
    '.codex/rules/local.rules': forbid(FORBIDDEN.ignored),
  });
  return [LOADED_MARK, '.codex/rules/local.rules'];
}
