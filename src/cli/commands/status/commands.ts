import type { Command } from 'commander';
import { fetchCounts } from '../../../api/counts.ts';
import { resolvePaths } from '../../../config/paths.ts';
import { probe } from '../../../hosts/probe.ts';
import { countsOf } from '../../../model/counts.ts';
import { ownEnvironment } from '../../../system/environment.ts';
import { define, printing } from '../../core/command.ts';
import { coveredMachines, HOSTS_WAIT_MS } from '../../core/machine.ts';
import type { Printout } from '../../core/output.ts';
import { statusOf } from './status-text.ts';

export function addStatus(program: Command): void {
  define(program, {
    usage: 'status',
    summary: 'count the sessions by state; never starts the supervisor',
    example: 'reeve status --tmux',
  })
    .option('--tmux', "print a segment for tmux's status line")
    .action(printing(status));
}

async function status({ tmux }: { tmux?: boolean }): Promise<Printout> {
  const { hosts, coversLocal } = coveredMachines();
  const [own, ...found] = await Promise.all([
    coversLocal ? fetchCounts(resolvePaths()) : null,
    ...hosts.map((host) => probe(host, ownEnvironment(), { mayStart: false, limitMs: HOSTS_WAIT_MS })),
  ]);
  const running = [own, ...found.map(({ overview }) => overview && countsOf(overview))].filter(
    (counts) => counts !== null,
  );
  return statusOf(
    running,
    hosts.filter((_, index) => found[index]?.trouble).map(({ name }) => name),
    tmux,
  );
}
