/** What the last word of a command line could become. It follows the commands' own definitions, and starts nothing. */
import type { Command, Option } from 'commander';
import { ApiConnection } from '../../../api/connection.ts';
import { loadConfig } from '../../../config/config.ts';
import { loadHosts } from '../../../config/hosts.ts';
import { resolvePaths } from '../../../config/paths.ts';
import { inboxOf, type Overview } from '../../../model/overview.ts';
import { expandHome, ownEnvironment } from '../../../system/environment.ts';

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
    if (awaitsValue?.name() === 'base') return refsFor(words);
    if (awaitsValue) return awaitsValue.argChoices ?? valuesOf(awaitsValue.name());
    if (typed.startsWith('-'))
      return [...options().flatMap(({ long, hidden }) => (long && !hidden ? long : [])), '--help'];
    if (command.commands.length > 0) return command.commands.map((subcommand) => subcommand.name());
    const last = command.registeredArguments.at(-1);
    const argument = command.registeredArguments[position] ?? (last?.variadic ? last : undefined);
    if (argument?.name() === 'session')
      return sessionsFor(command.name(), typed, words.slice(-1 - position, -1));
    return argument ? (argument.argChoices ?? valuesOf(argument.name())) : [];
  }
  return [...new Set(await all())].filter((candidate) => candidate.startsWith(typed));
}

/** The archive may be large, so it is offered only where nothing else fits. */
async function sessionsFor(command: string, typed: string, named: string[]): Promise<string[]> {
  const sessions = ((await readOverview())?.records ?? [])
    .map(({ session }) => session)
    .filter(({ name }) => name.startsWith(typed) && !named.includes(name));
  const archived = sessions.filter((session) => session.archived);
  const others = sessions.filter((session) => !session.archived);
  const offersArchive = command === 'unarchive' || (command !== 'archive' && others.length === 0);
  return (offersArchive ? archived : others).map(({ name }) => name);
}

async function refsFor(words: string[]): Promise<string[]> {
  const valueAfter = (flag: string) => words.find((_, index) => words[index - 1] === flag);
  if ((valueAfter('--host') ?? 'local') !== 'local') return [];
  const { Checkout } = await import('../../../git/git.ts');
  const environment = ownEnvironment();
  const checkout = new Checkout(expandHome(valueAfter('--cwd') ?? '.', environment), environment);
  const kinds = ['refs/heads', 'refs/remotes', 'refs/tags'];
  const refs = await checkout.find('for-each-ref', '--format=%(refname:lstrip=2)', ...kinds);
  return refs ? refs.split('\n') : [];
}

async function readOverview(): Promise<Overview | undefined> {
  const connection = await ApiConnection.open(ownEnvironment());
  return connection?.call('overview/read', {}).finally(() => connection.close());
}

async function valuesOf(kind: string): Promise<string[]> {
  if (kind === 'host') return ['local', ...loadHosts(resolvePaths()).map(({ name }) => name)];
  if (kind === 'worktree' || kind === 'discarded') {
    const connection = await ApiConnection.open(ownEnvironment());
    const all = await connection?.call('worktree/list', {}).finally(() => connection.close());
    return (
      (kind === 'worktree'
        ? all?.worktrees.map(({ path }) => path)
        : all?.discarded.map(({ name }) => name)) ?? []
    );
  }
  if (kind === 'task-id' || kind === 'after' || kind === 'backlog') {
    const connection = await ApiConnection.open(ownEnvironment());
    const all = (await connection?.call('backlog/list', {}).finally(() => connection.close())) ?? [];
    const backlogs = all.filter(({ parent }) => !parent);
    if (kind === 'backlog') return backlogs.map(({ id }) => id);
    return backlogs.flatMap(({ tasks }) => tasks.map(({ id }) => id));
  }
  if (kind === 'turn') return ['last'];
  if (kind === 'agent' || kind === 'reviewer' || kind === 'review') {
    // The adapters are slow to load, and no other command's start should pay for that.
    const { BUILT_IN_AGENTS } = await import('../../../agents/registry/registry.ts');
    const { agents, profiles } = loadConfig(resolvePaths());
    return [...new Set([...BUILT_IN_AGENTS, ...Object.keys(agents), ...Object.keys(profiles)])];
  }
  const listers: Record<string, (overview: Overview) => string[]> = {
    session: ({ records }) => records.map(({ session }) => session.name),
    request: (overview) => inboxOf(overview).map(({ id }) => id),
    grant: ({ grants = [] }) => grants.map(({ id }) => id),
  };
  const list = listers[kind];
  const overview = list && (await readOverview());
  return overview ? list(overview) : [];
}
