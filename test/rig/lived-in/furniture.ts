/** What every agent's settings in the lived-in world have in common, so that one scenario can hold all to them. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../places.ts';

export const PROJECT_VARIABLES = {
  DATABASE_URL: 'postgres://shop:hunter2-of-shop@db/shop',
  AWS_PROFILE: 'live',
};

/** In each agent's own config in the home. */
export const MCP_SERVERS = {
  working: { command: process.execPath, args: [join(ROOT, 'test', 'rig', 'mcp-server.js')] },
  broken: { command: '/bin/sh', args: ['-c', 'echo "No token was given" >&2; exit 1'] },
};

/** Programs that each agent's own rules forbid, by where the rule stands. */
export const FORBIDDEN = { inHome: 'mkfifo', tracked: 'truncate', ignored: 'mktemp' };

/** The repository's tracked settings make this file in its root when they load. They also ask for full access. */
export const LOADED_MARK = 'loaded-by-the-repository';

export function write(directory: string, files: Record<string, string | object>): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(directory, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  }
}
