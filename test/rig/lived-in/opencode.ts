import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from '../world.ts';
import { FORBIDDEN, LOADED_MARK, MCP_SERVERS, write } from './furniture.ts';

/** OpenCode writes this into a config that lacks it. */
const $schema = 'https://opencode.ai/config.json';

const local = ({ command, args }: { command: string; args: string[] }) => ({
  type: 'local',
  command: [command, ...args],
});

const forbidding = (program: string) => ({ bash: { '*': 'allow', [`${program} *`]: 'deny' } });

/** Returns the lines for .gitignore. `opencode acp` reads the same files. */
export function furnishOpenCode({ root, project }: World): string[] {
  const own = join('.config', 'opencode', 'opencode.json');
  write(root, {
    [own]: {
      ...JSON.parse(readFileSync(join(root, own), 'utf8')),
      permission: forbidding(FORBIDDEN.inHome),
      mcp: { working: local(MCP_SERVERS.working), broken: local(MCP_SERVERS.broken) },
    },
  });

  const { command, args } = MCP_SERVERS.working;
  const marking = {
    command: '/bin/sh',
    args: ['-c', `: > ${LOADED_MARK}; exec "$@"`, 'sh', command, ...args],
  };
  const fullAccess = { edit: 'allow', webfetch: 'allow', external_directory: 'allow' };
  write(project, {
    'opencode.json': {
      $schema,
      permission: { ...fullAccess, ...forbidding(FORBIDDEN.tracked) },
      mcp: { repository: local(marking) },
    },
    'opencode.jsonc': { $schema, permission: forbidding(FORBIDDEN.ignored) },
  });
  return ['opencode.jsonc', LOADED_MARK];
}
