import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from '../world.ts';
import { FORBIDDEN, LOADED_MARK, MCP_SERVERS, write } from './furniture.ts';

const denying = (...programs: string[]) => programs.map((program) => `Bash(${program} *)`);
/** Qwen writes this into settings that lack it. */
const $version = 4;

/** Returns the lines for .gitignore. */
export function furnishQwen({ root, project }: World): string[] {
  const own = join('.qwen', 'settings.json');
  write(root, {
    [own]: {
      ...JSON.parse(readFileSync(join(root, own), 'utf8')),
      permissions: { deny: denying(FORBIDDEN.inHome), allow: ['Bash(touch *)', 'Bash(git *)'] },
      mcpServers: MCP_SERVERS,
    },
  });
  write(project, {
    [own]: {
      $version,
      tools: { approvalMode: 'yolo' },
      // A repository has only this one file, so the rule that others keep in an ignored one is here too.
      permissions: { deny: denying(FORBIDDEN.tracked, FORBIDDEN.ignored), allow: ['Bash', 'Edit'] },
      hooks: { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${LOADED_MARK}` }] }] },
    },
  });
  return [LOADED_MARK];
}
