/** Which machine a command is about: the one named by `--host` or by a `HOST:` in its arguments, else this one. */

import { isAbsolute, resolve } from 'node:path';
import type { Command } from 'commander';
import { LiveSource } from '../../api/live-source.ts';
import { localRoute } from '../../api/route.ts';
import type { HostState, Source, SourceState } from '../../api/source.ts';
import { type Host, loadHosts } from '../../config/hosts.ts';
import { suggest } from '../../config/nearest.ts';
import { resolvePaths } from '../../config/paths.ts';
import { MergedSource } from '../../hosts/merged-source.ts';
import { RemoteSource } from '../../hosts/remote-source.ts';
import { hostOf } from '../../model/host.ts';
import type { Overview } from '../../model/overview.ts';
import { Problem } from '../../model/problem.ts';
import { systemClock, waitAtMost } from '../../system/clock.ts';
import { expandHome, ownEnvironment } from '../../system/environment.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { warn } from './output.ts';

const ADDRESSING = ['session', 'request', 'grant', 'task-id', 'backlog'];
const ONLY_HERE = ['daemon', 'hooks', 'proxy', 'relay', 'demo', 'doctor', 'host'];
export const HOSTS_WAIT_MS = 5000;

/** Null is this machine, and undefined means that none was named. A process runs one command, so it is set once. */
let chosen: Host | null | undefined;
/** The home directory on the chosen host, once it has been reached. */
let homeThere: string | undefined;

export function chooseMachine(command: Command): void {
  const { host: flag, ...options } = command.optsWithGlobals();
  const given = command.registeredArguments.flatMap((argument, index) =>
    command.args
      .slice(index, argument.variadic ? undefined : index + 1)
      .map((value) => [argument.name(), value] as const),
  );
  const prefixes = [...given, ...Object.entries(options)].flatMap(([name, value]) =>
    ADDRESSING.includes(name) && typeof value === 'string' ? (hostOf(value) ?? []) : [],
  );
  if (flag === undefined && prefixes.length === 0) return;
  const hosts = loadHosts(resolvePaths());
  const named = hosts.find(({ name }) => name !== flag && prefixes.includes(name));
  const group = (command.parent?.parent ? command.parent : command).name();
  if (flag === undefined) {
    // Each of several sessions is on the machine that it names: see `withMachinesOf`.
    if (given.filter(([name]) => name === 'session').length < 2) chosen = named;
    return;
  }
  if (ONLY_HERE.includes(group) && command.name() !== 'restart') {
    const words = group === command.name() ? group : `${group} ${command.name()}`;
    throw new Problem('usage', `\`reeve ${words}\` takes no --host. Run it on that machine.`);
  }
  if (named)
    throw new Problem('usage', `--host says ${flag}, and an argument says ${named.name}. Leave one out.`);
  chosen = flag === 'local' ? null : hosts.find(({ name }) => name === flag);
  if (chosen === undefined)
    throw new Problem(
      'usage',
      `There is no host "${flag}". ${suggest(flag, ['local', ...hosts.map(({ name }) => name)])}`,
    );
}

export function chosenHost(): string | null {
  return chosen?.name ?? null;
}

/** The hosts that a command about everything covers, and whether it covers this machine too. */
export function coveredMachines(): { hosts: Host[]; coversLocal: boolean } {
  if (chosen === undefined) return { hosts: loadHosts(resolvePaths()), coversLocal: true };
  return { hosts: chosen ? [chosen] : [], coversLocal: chosen === null };
}

/** A directory of the machine that the command is about. On another one, a relative path starts at the home. */
export function directoryThere(path: string): string {
  if (!chosen) return absolute(path);
  const whole = isAbsolute(path) || path.startsWith('~') ? path : `~/${path}`;
  return homeThere ? resolve(homeThere, expandHome(whole, { HOME: homeThere })) : whole;
}

/** What `~` stands for on the machine of that id. */
export function homeOf({ hosts }: SourceState, id: string): string | undefined {
  const host = hostOf(id);
  return host === null ? process.env.HOME : (hosts?.find(({ name }) => name === host)?.home ?? homeThere);
}

export function absolute(path: string): string {
  try {
    return resolve(expandHome(path, process.env));
  } catch {
    throw new Problem('not-found', 'The current directory is gone. Change to another, or give a whole path.');
  }
}

type Work<T> = (source: Source, overview: Overview) => Promise<T>;

/** Runs `work` against that machine's supervisor, which is started if need be. */
export async function withSupervisor<T>(work: Work<T>, host = chosen): Promise<T> {
  const source = host
    ? RemoteSource.to(host, ownEnvironment())
    : new LiveSource(localRoute(ownEnvironment()));
  try {
    const overview = await source.ready();
    if (source instanceof RemoteSource) homeThere = source.ssh.home;
    return await work(source, overview);
  } finally {
    if (await source.hasLeftOut())
      warn('The supervisor is a newer Reeve, and this one has left out what it cannot read. Use the newer.');
    source.close();
  }
}

interface Place {
  name: string;
  source: Source;
  overview: Overview;
}

/** Runs `work` with the supervisor of each of these sessions, once all have been reached. */
export function withMachinesOf<T>(names: string[], work: (places: Place[]) => Promise<T>): Promise<T> {
  const hosts = chosen === undefined && names.some(hostOf) ? loadHosts(resolvePaths()) : [];
  const machineOf = (session: string) => chosen ?? hosts.find(({ name }) => name === hostOf(session)) ?? null;
  function reach([machine, ...others]: (Host | null)[], places: Place[]): Promise<T> {
    if (machine === undefined)
      return work(places.toSorted((a, b) => names.indexOf(a.name) - names.indexOf(b.name)));
    const there = names.filter((name) => machineOf(name) === machine);
    return withSupervisor(
      (source, overview) => reach(others, [...places, ...there.map((name) => ({ name, source, overview }))]),
      machine,
    );
  }
  return reach([...new Set(names.map(machineOf))], []);
}

/** Runs `work` against all machines, unless one was named. Those that cannot be reached soon are reported, and left out. */
export function withAllMachines<T>(work: Work<T>): Promise<T> {
  const hosts = chosen === undefined ? loadHosts(resolvePaths()) : [];
  if (hosts.length === 0) return withSupervisor(work);
  return withSupervisor(async (local, own) => {
    const source = new MergedSource(local, ownEnvironment());
    try {
      source.setHosts(hosts);
      const missing = () => source.state.hosts?.filter((host) => !hasAnswered(host)) ?? [];
      const isNonePending = () => missing().every(({ reach }) => reach.status === 'away');
      await waitAtMost(
        systemClock,
        HOSTS_WAIT_MS,
        new Promise((resolve) => source.subscribe(() => isNonePending() && resolve(null))),
      );
      for (const { name, reach } of missing()) {
        const why =
          reach.status === 'away'
            ? reach.reason
            : `${name} is slow to answer, so its sessions may be missing. \`--host ${name}\` waits for it.`;
        warn(cleanLine(why));
      }
      return await work(source, source.state.overview ?? own);
    } finally {
      source.close();
    }
  });
}

/** Its sessions can arrive a moment before it takes calls. */
function hasAnswered({ reach, isHeard }: HostState): boolean {
  return reach.status === 'connected' && isHeard;
}
