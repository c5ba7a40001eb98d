/** Holds a command against rules that Codex has not loaded, with Codex's own checker. */
import { basename } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { parseJson } from '../../system/json.ts';
import { looseCommands, plainCommands } from '../../system/shell-syntax.ts';
import type { Installation } from '../contract.ts';
import type { RuleFile } from './config/rules.ts';
import { locate } from './installation.ts';

const CHECK_WAIT_MS = 30_000;

const Checked = z.object({
  decision: z.string().optional(),
  matchedRules: z.array(
    z.object({ prefixRuleMatch: z.object({ decision: z.string(), justification: z.string().nullish() }) }),
  ),
});

export interface Objection {
  decision: 'forbidden' | 'prompt';
  reason: string;
}

/** A rule that allows a command counts for nothing. */
export async function objectionTo(
  commandLine: string,
  files: RuleFile[],
  installation: Installation,
): Promise<Objection | null> {
  let asking: Objection | null = null;
  for (const words of plainCommands(commandLine) ?? looseCommands(commandLine)) {
    // Each check starts a process, and a script can have hundreds of lines.
    for (const { path } of files.filter(({ text }) => namesProgram(text, words))) {
      const objection = await check(path, words, installation).catch(
        (): Objection => ({
          decision: 'prompt',
          reason: `Codex cannot read ${path}, which may forbid this.`,
        }),
      );
      if (objection?.decision === 'forbidden') return objection;
      asking ??= objection;
    }
  }
  return asking;
}

async function check(path: string, words: string[], installation: Installation): Promise<Objection | null> {
  const args = ['execpolicy', 'check', '--resolve-host-executables', '--rules', path, '--', ...words];
  const { stdout } = await execa(locate(installation), args, {
    env: installation.environment,
    extendEnv: false,
    cwd: '/',
    timeout: CHECK_WAIT_MS,
    stdin: 'ignore',
  });
  const { decision, matchedRules } = Checked.parse(parseJson(stdout));
  if (decision !== 'forbidden' && decision !== 'prompt') return null;
  const rule = matchedRules
    .map((match) => match.prefixRuleMatch)
    .find((match) => match.decision === decision);
  const effect = decision === 'forbidden' ? 'forbids this' : 'wants this approved';
  return {
    decision,
    reason: `A rule in ${path} ${effect}${rule?.justification ? `: ${rule.justification}` : '.'}`,
  };
}

export function namesProgram(rules: string, [program = '']: string[]): boolean {
  return ['"', "'"].some((quote) => rules.includes(`${basename(program)}${quote}`));
}
