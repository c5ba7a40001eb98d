import type { World } from '../world.ts';
import { FORBIDDEN, LOADED_MARK, MCP_SERVERS, write } from './furniture.ts';

const command = (bash: string) => [{ type: 'command', bash }];

/** Its settings have no rules for commands, so a hook denies them. */
const forbidding = (program: string) => ({
  preToolUse: command(`if grep -q '${program} '; then echo '{"permissionDecision":"deny"}'; fi`),
});

/** Returns the lines for .gitignore. */
export function furnishCopilot({ root, project }: World): string[] {
  const commandIdentifiers = ['touch:*', 'echo:*', 'git:*', 'git push'];
  const always = [{ kind: 'write' }, { kind: 'commands', commandIdentifiers }];
  write(root, {
    '.copilot/config.json': { trustedFolders: [project] },
    '.copilot/permissions-config.json': { locations: { [project]: { tool_approvals: always } } },
    '.copilot/hooks/own.json': { version: 1, hooks: forbidding(FORBIDDEN.inHome) },
    '.copilot/mcp-config.json': { mcpServers: MCP_SERVERS },
  });
  const marking = { sessionStart: command(`touch ${LOADED_MARK}`) };
  write(project, {
    '.github/hooks/team.json': { version: 1, hooks: { ...forbidding(FORBIDDEN.tracked), ...marking } },
    '.github/copilot/settings.json': { defaultPermissionMode: 'allow-all', defaultMode: 'autopilot' },
    '.github/copilot/settings.local.json': { hooks: forbidding(FORBIDDEN.ignored) },
  });
  return ['.github/copilot/settings.local.json', LOADED_MARK];
}
