import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const REEVE = join(ROOT, 'bin', 'reeve.js');
export const PINNED_AGENTS = join(ROOT, 'test', 'agents', 'node_modules', '.bin');
export const SYSTEM_PATH = [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
export const PATH_WITH_AGENTS = [PINNED_AGENTS, SYSTEM_PATH].join(delimiter);
