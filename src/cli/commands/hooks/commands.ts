import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import type { HookSettings } from '../../../agents/hooks.ts';
import { checkMayAct } from '../../../api/connection.ts';
import { resolvePaths } from '../../../config/paths.ts';
import { Problem } from '../../../model/problem.ts';
import { quoted } from '../../../system/command-line.ts';
import { ownEnvironment } from '../../../system/environment.ts';
import { define, printing } from '../../core/command.ts';
import type { Printout } from '../../core/output.ts';

const ACTIONS = ['install', 'remove'];

export function addHooks(program: Command): void {
  define(program, {
    usage: 'hooks [install|remove]',
    summary: 'have a `claude` in your own terminal appear in Reeve; alone, say whether it would',
    example: 'reeve hooks install',
  })
    .option('--agent <agent>', 'a profile, for the settings of its account')
    .action(printing(hooks));
}

async function hooks(action: string | undefined, options: { agent?: string }): Promise<Printout> {
  if (action !== undefined && !ACTIONS.includes(action))
    throw new Problem('usage', `There is no \`reeve hooks ${action}\`. Use \`install\` or \`remove\`.`);
  if (action) checkMayAct(ownEnvironment());
  const { findHooks } = await import('./find-hooks.ts');
  const { name, hooks, environment } = findHooks(options.agent, ownEnvironment());
  const command = commandFor(name);
  const printout = (settings: HookSettings, text: string) => ({ json: { agent: name, ...settings }, text });

  if (action === 'install') {
    const settings = hooks.install(environment, command);
    const next = 'Sessions that you start from now on appear in Reeve, whenever its supervisor runs.';
    return printout(settings, `The hooks are installed in ${settings.file}. ${next}`);
  }
  if (action === 'remove') {
    const settings = hooks.remove(environment);
    return printout(settings, `${settings.file} now has no hooks of Reeve's.`);
  }
  const settings = hooks.inspect(environment, command);
  const install = `Run \`reeve hooks install${options.agent ? ` --agent ${name}` : ''}\`.`;
  const texts = {
    installed: `The hooks are installed in ${settings.file}.`,
    outdated: `The hooks in ${settings.file} are incomplete, or for another Reeve, Node, home or profile. ${install}`,
    absent: `The hooks are not installed in ${settings.file}. ${install}`,
  };
  return printout(settings, texts[settings.state]);
}

/** It does nothing under Reeve's own agents, nor once Reeve or this Node is gone. */
function commandFor(agent: string): string {
  // This file runs from the bundle, which lies one folder below the package's root.
  const launcher = fileURLToPath(new URL('../bin/hook.js', import.meta.url));
  const words = [process.execPath, launcher, agent, resolvePaths().socket].map((word) => quoted(word));
  return `[ -z "$REEVE_AGENT" ] && [ -x ${words[0]} ] && [ -f ${words[1]} ] && exec ${words.join(' ')}; exit 0`;
}
