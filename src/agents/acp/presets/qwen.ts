import { z } from 'zod';
import { PROVIDER_LOGINS } from '../../failure-words.ts';
import type { Preset } from './preset.ts';

const INSTALL = 'npm install -g @qwen-code/qwen-code';

const Shell = z
  .looseObject({ command: z.string(), directory: z.string().nullish(), is_background: z.boolean().nullish() })
  .transform(({ directory, is_background: _, ...input }) => ({ ...input, cwd: directory }));
const Usage = z
  .object({ usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }) })
  .transform(({ usage }) => ({ input: usage.inputTokens, output: usage.outputTokens }));

export const QWEN: Preset = {
  program: {
    title: 'Qwen Code',
    command: 'qwen',
    oldest: '0.24.4',
    tested: '0.24.4',
    install: INSTALL,
    upgrade: `${INSTALL}@latest`,
  },
  start: () => ({ args: ['--acp', '--approval-mode', 'default'] }),
  dialect: {
    agentName: /^qwen/i,
    askingMode: 'default',
    call: ({ rawInput }) => ({ rawInput: Shell.safeParse(rawInput).data ?? rawInput }),
    tokensIn: (update) => Usage.safeParse(update._meta).data,
    optionalMethods: /^craft\//,
  },
  settings: ['.qwen', '.mcp.json'],
  homeVariable: 'QWEN_HOME',
  loginVariables: PROVIDER_LOGINS,
  howToLogIn: 'Run `qwen` and log in with /auth, then send a message.',
};
