/** Tells, without starting it, that the person cannot have logged in to Claude Code. In doubt, they may have. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type Environment, findExecutable } from '../../system/environment.ts';
import { readJson } from '../../system/files.ts';
import { configDirectory, stateFile } from './formats/home.ts';
import { CLAUDE } from './installation.ts';
import { MANAGED } from './settings-paths.ts';

const ACCOUNT_VARIABLES = /^(ANTHROPIC_|CLAUDE_CODE_(USE|OAUTH|API_KEY)_)/;
/** On macOS the login is in the keychain, and only these tell of it. */
const ACCOUNT_KEYS = ['oauthAccount', 'primaryApiKey', 'hasCompletedOnboarding'];

export function isUnused(environment: Environment): boolean {
  if (findExecutable(CLAUDE.command, environment)) return false;
  const home = configDirectory(environment);
  const state = readJson(stateFile(environment), z.record(z.string(), z.unknown())) ?? {};
  return !(
    Object.keys(environment).some((name) => ACCOUNT_VARIABLES.test(name)) ||
    [join(home, '.credentials.json'), join(home, 'settings.json'), MANAGED].some(existsSync) ||
    ACCOUNT_KEYS.some((key) => key in state)
  );
}
