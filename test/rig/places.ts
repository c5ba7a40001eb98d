import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const REEVE = join(ROOT, 'bin', 'reeve.js');
export const NO_AGENTS = join(ROOT, 'test', 'rig', 'no-agents');
const FIRST = process.env.REEVE_FAST_TESTS ? [NO_AGENTS] : [];
export const SYSTEM_PATH = [...FIRST, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
