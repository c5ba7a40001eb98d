import { GEMINI_DIALECT } from './gemini-dialect.ts';
import { refuseUnloadedServers, trustWarnings } from './gemini-mcp.ts';
import { adminAllowances, writePolicy } from './gemini-policy.ts';
import { refusesTrust } from './gemini-settings.ts';
import type { Preset } from './preset.ts';

const INSTALL = 'npm install -g @google/gemini-cli';

export const GEMINI: Preset = {
  program: {
    title: 'Gemini CLI',
    command: 'gemini',
    oldest: '0.72.0',
    tested: '0.72.0',
    install: INSTALL,
    upgrade: `${INSTALL}@latest`,
  },
  start(context) {
    refuseUnloadedServers(context.session);
    return {
      args: ['--acp', '--approval-mode', 'default', '--policy', writePolicy(context)],
      env: {
        // It would load itself a second time, only to raise Node's limit on memory. An empty value lets it.
        GEMINI_CLI_NO_RELAUNCH: context.environment.GEMINI_CLI_NO_RELAUNCH ?? 'true',
        // Reeve has asked about trust. Without it Gemini would drop the repository's denials, MCP servers and plan mode.
        ...(!refusesTrust(context.environment) && { GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
      },
    };
  },
  dialect: GEMINI_DIALECT,
  unaskedRules: adminAllowances,
  warnings: trustWarnings,
  // Its variables can send the login elsewhere, or run a program.
  settings: ['.gemini', '.env'],
  homeVariable: 'GEMINI_CLI_HOME',
  loginVariables: /^(GEMINI_API_KEY|GOOGLE_(API_KEY|APPLICATION_CREDENTIALS|CLOUD_ACCESS_TOKEN))$/,
  // With only a key in a variable it starts a session, but resumes none.
  howToLogIn: 'Run `gemini` once and choose how to log in, then send a message.',
  capabilities: { compactCommand: false },
  caveats: ['Over ACP it does not run your BeforeTool and AfterTool hooks.'],
};
