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
  start: () => ({ args: ['--acp', '--approval-mode', 'default'] }),
  dialect: {
    agentName: /^gemini-cli$/,
    askingMode: 'default',
    call: ({ kind, title }) => (kind === 'execute' && title ? { rawInput: { command: title } } : {}),
  },
  settings: ['.gemini'],
  homeVariable: 'GEMINI_CLI_HOME',
  loginVariables: /^(GEMINI_API_KEY|GOOGLE_(API_KEY|APPLICATION_CREDENTIALS|CLOUD_ACCESS_TOKEN))$/,
  howToLogIn: 'Run `gemini` and log in, or set GEMINI_API_KEY, then send a message.',
};
