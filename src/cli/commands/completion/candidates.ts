/** What the last word of a command line could become. It follows the commands' own definitions, and starts nothing. */
import type { Command, Option } from 'commander';
import { ApiConnection } from '../../../api/connection.ts';
import { loadConfig } from '../../../config/config.ts';
import { loadHosts } from '../../../config/hosts.ts';
import { resolvePaths } from '../../../config/paths.ts';
import { inboxOf, type Overview } from '../../../model/overview.ts';
import { ownEnvironment } from '../../../system/environment.ts';

export async function candidatesFor(program: Command, words: string[]): Promise<string[]> {
  const typed = words.at(-1) ?? '';
  let command = program;
  let awaitsValue: Option | undefined;
  let position = 0;
  const options = () => [...command.options, ...program.options];
  for (const word of words.slice(0, -1)) {
    const subcommand =
      position === 0 ? command.commands.find((candidate) => candidate.name() === word) : undefined;
    if (awaitsValue) awaitsValue = undefined;
    else if (word.startsWith('-'))
      awaitsValue = options().find(
        ({ long, short, required }) => required && (long === word || short === word),
      );
    else if (subcommand) command = subcommand;
    else position += 1;
  }

  async function all(): Promise<string[]> {
    if (awaitsValue) return awaitsValue.argChoices ?? valuesOf(awaitsValue.name());
    if (typed.startsWith('-'))
      return [...options().flatMap(({ long, hidden }) => (long && !hidden ? long : [])), '--help'];
    if (command.commands.length > 0) return command.commands.map((subcommand) => subcommand.name());
    const argument = command.registeredArguments[position];
    return argument ? (argument.argChoices ?? valuesOf(argument.name())) : [];
  }
  return [...new Set(await all())].filter((candidate) => candidate.startsWith(typed));
}

async function valuesOf(kind: string): Promise<string[]> {
  if (kind === 'host') return ['local', ...loadHosts(resolvePaths()).map(({ name }) => name)];
  if (kind === 'agent' || kind === 'reviewer') {
    // The adapters are slow to load, and no other command's start should pay for that.
    const { BUILT_IN_AGENTS } = await import('../../../agents/registry/registry.ts');
    const { agents, profiles } = loadConfig(resolvePaths());
    return [...BUILT_IN_AGENTS, ...Object.keys(agents), ...Object.keys(profiles)];
  }
  const listers: Record<string, (overview: Overview) => string[]> = {
    session: ({ records }) => records.map(({ session }) => session.name),
    request: (overview) => inboxOf(overview).map(({ id }) => id),
    grant: ({ grants = [] }) => grants.map(({ id }) => id),
  };
  const list = listers[kind];
  const connection = list && (await ApiConnection.open(ownEnvironment()));
  return list && connection
    ? list(await connection.call('overview/read', {}).finally(() => connection.close()))
    : [];
}
