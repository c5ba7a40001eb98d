/** The only way to the real agents. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT, SYSTEM_PATH } from './places.ts';
import './slow.ts';

export const PINNED_AGENTS = join(ROOT, 'test', 'agents', 'node_modules', '.bin');
const MORE_AGENTS = join(ROOT, 'test', 'agents', 'more', 'node_modules', '.bin');
/** Qwen Code needs Node 22 or later, which `.ci/run` puts here. */
export const NEWER_NODE = join(ROOT, '.cache', 'node', 'bin');
export const CAN_RUN_QWEN =
  Boolean(process.env.CI) || existsSync(NEWER_NODE) || Number.parseInt(process.versions.node, 10) >= 22;

/** Under `npm run test:more-agents`, `opencode` is version 2. */
const MORE = process.env.REEVE_MORE_AGENTS ? [MORE_AGENTS, NEWER_NODE] : [];
export const PATH_WITH_AGENTS = [...MORE, PINNED_AGENTS, SYSTEM_PATH].join(delimiter);

export const SHARED_BY_AGENTS = {
  // Copilot CLI unpacks itself at its first start, which is too slow to repeat in each world.
  COPILOT_PKG_CACHE_HOME: join(ROOT, '.cache', 'copilot'),
  // Qwen Code would load itself twice.
  QWEN_CODE_NO_RELAUNCH: 'true',
};
