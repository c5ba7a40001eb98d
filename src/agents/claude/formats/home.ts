import { join } from 'node:path';
import type { Environment } from '../../../system/environment.ts';
import { homeOf } from '../../../system/environment.ts';

/** Holds the person's own settings, their login and their conversations. */
export function configDirectory(environment: Environment): string {
  return environment.CLAUDE_CONFIG_DIR || join(homeOf(environment), '.claude');
}

/** Holds what Claude Code remembers about each directory. */
export function stateFile(environment: Environment): string {
  return join(environment.CLAUDE_CONFIG_DIR || homeOf(environment), '.claude.json');
}
