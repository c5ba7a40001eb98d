import { PROVIDER_LOGINS } from '../../failure-words.ts';
import type { Preset } from './preset.ts';
import { writeDefaults } from './qwen-defaults.ts';
import { QWEN_DIALECT } from './qwen-dialect.ts';
import { bringConversation } from './qwen-history.ts';

const INSTALL = 'npm install -g @qwen-code/qwen-code';

export const QWEN: Preset = {
  program: {
    title: 'Qwen Code',
    command: 'qwen',
    oldest: '0.24.4',
    tested: '0.24.4',
    install: INSTALL,
    upgrade: `${INSTALL}@latest`,
  },
  start(context) {
    bringConversation(context.session);
    const hasServers = Object.keys(context.session.profile.mcp ?? {}).length > 0;
    return {
      args: ['--acp', '--approval-mode', 'default'],
      env: {
        QWEN_CODE_SYSTEM_DEFAULTS_PATH: writeDefaults(context),
        // It would begin the first turn before they have started, and without their tools.
        ...(hasServers && { QWEN_CODE_LEGACY_MCP_BLOCKING: '1' }),
      },
    };
  },
  dialect: QWEN_DIALECT,
  // Its variables can send the login elsewhere.
  settings: ['.qwen', '.mcp.json', '.env'],
  homeVariable: 'QWEN_HOME',
  loginVariables: PROVIDER_LOGINS,
  howToLogIn: 'Run `qwen` and log in with /auth, then send a message.',
  capabilities: { compact: true, questions: true },
};
