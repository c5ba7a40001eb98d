import type { Command } from 'commander';
import { checkMayAct } from '../../api/connection.ts';
import { Host, loadHosts, saveHosts } from '../../config/hosts.ts';
import { resolvePaths } from '../../config/paths.ts';
import { probe } from '../../hosts/probe.ts';
import { relay } from '../../hosts/relay.ts';
import { plural } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import { ownEnvironment } from '../../system/environment.ts';
import { define, defineGroup, parseFlags, printing } from '../core/command.ts';
import type { Printout } from '../core/output.ts';
import { table } from '../core/table.ts';

const EXAMPLE = 'add box me@box.example --command "~/.local/bin/node ~/reeve/bin/reeve.js"';

export function addHost(program: Command): void {
  const subcommand = defineGroup(
    program,
    'host',
    'list and drive the sessions of other machines, through ssh',
    EXAMPLE,
  );
  subcommand('add <name> <ssh-target>', 'add a machine, or change its command', EXAMPLE)
    .option('--command <command>', 'what runs reeve there, for a shell whose PATH lacks it (default: reeve)')
    .option('--no-check', 'add it although it cannot be reached now')
    .action(printing(add));
  subcommand('ls', 'list the machines, and try each').action(printing(list));
  subcommand('rm <name>', 'forget a machine; its sessions go on', 'rm box').action(printing(remove));

  define(program, {
    usage: 'relay',
    summary: "carry the API over standard input and output; another machine's Reeve runs it",
    example: 'reeve relay --no-start',
  })
    .option('--no-start', 'start no supervisor')
    .action(({ start }: { start: boolean }) =>
      relay({ environment: ownEnvironment(), mayStart: start, input: process.stdin, output: process.stdout }),
    );
}

async function add(
  name: string,
  target: string,
  { command, check }: { command?: string; check: boolean },
): Promise<Printout> {
  const host = parseFlags(Host, { name, target, command });
  checkMayAct(ownEnvironment());
  const paths = resolvePaths();
  const others = () => loadHosts(paths).filter((known) => known.name !== name);
  const known = loadHosts(paths).find((candidate) => candidate.name === name);
  if (known && known.target !== target)
    throw new Problem(
      'conflict',
      `There is a host ${name} already, at ${known.target}. Choose another name, or run \`reeve host rm ${name}\`.`,
    );
  if (others().length >= LIMITS.hosts)
    throw new Problem('failed', `There can be at most ${LIMITS.hosts} hosts. Remove one.`);
  const found = check ? await probe(host, ownEnvironment(), { mayStart: true }) : null;
  if (found?.trouble) throw new Problem('unreachable', found.trouble);
  saveHosts(paths, [...others(), host]);
  const sessions = found?.overview ? `, which has ${plural(found.overview.records.length, 'session')}` : '';
  return { json: host, text: `Added ${name}${sessions}.` };
}

async function list(): Promise<Printout> {
  const hosts = await Promise.all(
    loadHosts(resolvePaths()).map(async (host) => {
      const { overview, trouble } = await probe(host, ownEnvironment(), { mayStart: false });
      return {
        ...host,
        reachable: trouble === null,
        running: overview !== null,
        sessions: overview?.records.length ?? null,
        trouble,
      };
    }),
  );
  const rows = hosts.map(({ name, target, sessions, trouble }) => [
    name,
    target,
    trouble ?? (sessions === null ? 'no supervisor runs' : plural(sessions, 'session')),
  ]);
  const text =
    rows.length > 0
      ? table([['NAME', 'TARGET', 'STATE'], ...rows])
      : 'No other machine yet. `reeve host add NAME SSH-TARGET` adds one.';
  return { json: hosts, text };
}

async function remove(name: string): Promise<Printout> {
  checkMayAct(ownEnvironment());
  const paths = resolvePaths();
  const hosts = loadHosts(paths);
  const host = hosts.find((known) => known.name === name);
  if (!host) throw new Problem('not-found', `There is no host "${name}". \`reeve host ls\` lists them.`);
  saveHosts(
    paths,
    hosts.filter((known) => known !== host),
  );
  return { json: host, text: `Removed ${name}. Its sessions go on there.` };
}
