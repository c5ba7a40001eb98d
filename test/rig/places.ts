import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const REEVE = join(ROOT, 'bin', 'reeve.js');
export const SYSTEM_PATH = [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
