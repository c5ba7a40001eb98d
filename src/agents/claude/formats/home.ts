import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../../system/environment.ts';

/** Holds the person's own settings, their login and their conversations. */
export function configDirectory(environment: Environment): string {
  return environment.CLAUDE_CONFIG_DIR || join(environment.HOME || homedir(), '.claude');
}

/** Holds what Claude Code remembers about each directory. */
export function stateFile(environment: Environment): string {
  return join(environment.CLAUDE_CONFIG_DIR || environment.HOME || homedir(), '.claude.json');
}
