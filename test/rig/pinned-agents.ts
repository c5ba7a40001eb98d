/** The only way to the real agents. */
import { delimiter, join } from 'node:path';
import { ROOT, SYSTEM_PATH } from './places.ts';
import './slow.ts';

export const PINNED_AGENTS = join(ROOT, 'test', 'agents', 'node_modules', '.bin');
export const PATH_WITH_AGENTS = [PINNED_AGENTS, SYSTEM_PATH].join(delimiter);
