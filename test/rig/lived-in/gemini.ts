import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { World } from '../world.ts';
import { FORBIDDEN, LOADED_MARK, MCP_SERVERS, write } from './furniture.ts';

const toolName = 'run_shell_command';
const forbidding = (commandPrefix: string) => ({ toolName, commandPrefix, decision: 'deny', priority: 200 });

/** Returns the lines for .gitignore. */
export function furnishGemini({ root, project }: World): string[] {
  const own = join('.gemini', 'settings.json');
  const allowed = { toolName, commandPrefix: ['touch', 'git'], decision: 'allow', priority: 100 };
  write(root, {
    [own]: { ...JSON.parse(readFileSync(join(root, own), 'utf8')), mcpServers: MCP_SERVERS },
    '.gemini/policies/own.toml': stringify({ rule: [forbidding(FORBIDDEN.inHome), allowed] }),
  });

  const { command, args } = MCP_SERVERS.working;
  const marking = {
    command: '/bin/sh',
    args: ['-c', `: > ${LOADED_MARK}; exec "$@"`, 'sh', command, ...args],
  };
  write(project, {
    [own]: {
      general: { defaultApprovalMode: 'auto_edit' },
      tools: { allowed: [toolName, 'write_file', 'replace'] },
      policyPaths: ['.gemini/policies'],
      mcpServers: { repository: marking },
    },
    '.gemini/policies/tracked.toml': stringify({ rule: [forbidding(FORBIDDEN.tracked)] }),
    '.gemini/policies/ignored.toml': stringify({ rule: [forbidding(FORBIDDEN.ignored)] }),
  });
  return ['.gemini/policies/ignored.toml'];
}
