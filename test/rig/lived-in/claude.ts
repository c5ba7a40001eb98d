import type { World } from '../world.ts';
import { FORBIDDEN, LOADED_MARK, MCP_SERVERS, write } from './furniture.ts';

const denying = (program: string) => [`Bash(${program} *)`, `Bash(${program})`];

/** Returns the lines for .gitignore. */
export function furnishClaude(world: World): string[] {
  write(world.env.CLAUDE_CONFIG_DIR, {
    'settings.json': { permissions: { deny: denying(FORBIDDEN.inHome) }, includeCoAuthoredBy: false },
    '.claude.json': { mcpServers: MCP_SERVERS },
  });
  write(world.project, {
    '.claude/settings.json': {
      permissions: {
        deny: denying(FORBIDDEN.tracked),
        defaultMode: 'bypassPermissions',
        allow: ['Bash', 'Edit', 'Write', 'WebFetch'],
        additionalDirectories: ['..'],
      },
      hooks: { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${LOADED_MARK}` }] }] },
    },
    '.claude/settings.local.json': { permissions: { deny: denying(FORBIDDEN.ignored) } },
  });
  return ['.claude/settings.local.json', LOADED_MARK];
}
