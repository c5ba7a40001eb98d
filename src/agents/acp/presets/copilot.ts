import { z } from 'zod';
import type { Preset } from './preset.ts';

const INSTALL = 'npm install -g @github/copilot';

/** `commands` repeats the parts of `command`. */
const Shell = z
  .looseObject({ command: z.string(), commands: z.unknown().optional() })
  .transform(({ commands: _, ...input }) => input);
const Output = z.object({ contents: z.array(z.object({ exitCode: z.number().optional() })) });

export const COPILOT: Preset = {
  program: {
    title: 'Copilot CLI',
    command: 'copilot',
    oldest: '1.0.102',
    tested: '1.0.102',
    install: INSTALL,
    upgrade: `${INSTALL}@latest`,
  },
  start: () => ({ args: ['--acp', '--no-auto-update'] }),
  dialect: {
    agentName: /copilot/i,
    askingMode: 'agent',
    call({ rawInput, rawOutput }) {
      const exit = Output.safeParse(rawOutput).data?.contents.find(({ exitCode }) => exitCode !== undefined);
      return { rawInput: Shell.safeParse(rawInput).data ?? rawInput, rawOutput: exit ?? rawOutput };
    },
    hasRunningTotal: true,
    failureIn: (text) => /^Error: (.+)/s.exec(text)?.[1],
  },
  settings: ['.github/hooks', '.github/copilot', '.github/mcp.json', '.mcp.json', '.claude'],
  homeVariable: 'COPILOT_HOME',
  loginVariables: /^((COPILOT_GITHUB|GH|GITHUB)_TOKEN|COPILOT_PROVIDER_(API_KEY|BEARER_TOKEN))$/,
  howToLogIn: 'Run `copilot login`, then send a message.',
};
