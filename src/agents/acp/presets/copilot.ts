import { join } from 'node:path';
import { expandHome } from '../../../system/environment.ts';
import { COPILOT_DIALECT } from './copilot-dialect.ts';
import { homeWithoutApprovals } from './copilot-home.ts';
import { mcpArguments } from './copilot-mcp.ts';
import type { Preset } from './preset.ts';

const INSTALL = 'npm install -g @github/copilot';

export const COPILOT: Preset = {
  program: {
    title: 'Copilot CLI',
    command: 'copilot',
    oldest: '1.0.102',
    tested: '1.0.102',
    install: INSTALL,
    upgrade: `${INSTALL}@latest`,
  },
  start(context) {
    const { environment, files, session } = context;
    const home = expandHome(environment.COPILOT_HOME || join('~', '.copilot'), environment);
    return {
      args: ['--acp', ...mcpArguments(context)],
      env: {
        COPILOT_HOME: homeWithoutApprovals(home, files),
        COPILOT_ALLOW_ALL: 'false',
        COPILOT_ASSISTED_APPROVAL: 'false',
        // It cannot ask about trust over ACP, and would drop the repository's hooks, also those that deny.
        ...(session.trusted && { GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true' }),
      },
    };
  },
  dialect: COPILOT_DIALECT,
  settings: ['.github/hooks', '.github/copilot', '.github/mcp.json', '.mcp.json', '.claude'],
  homeVariable: 'COPILOT_HOME',
  loginVariables: /^((COPILOT_GITHUB|GH|GITHUB)_TOKEN|COPILOT_PROVIDER_(API_KEY|BEARER_TOKEN))$/,
  howToLogIn: 'Run `copilot login`, or check COPILOT_PROVIDER_API_KEY, then send a message.',
  capabilities: { compact: true },
};
