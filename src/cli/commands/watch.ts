import type { Command } from 'commander';
import type { Source, SourceState } from '../../api/source.ts';
import { requestJson, sessionJson } from '../../client/json.ts';
import { findSession } from '../../client/lookup.ts';
import { hostOf } from '../../model/host.ts';
import type { Overview } from '../../model/overview.ts';
import { Problem } from '../../model/problem.ts';
import { define, type OpenDashboard, wantsJson } from '../core/command.ts';
import { withAllMachines, withMachinesOf } from '../core/machine.ts';
import { printJson } from '../core/output.ts';
import { requireTerminal } from '../core/require-terminal.ts';

export function addWatch(program: Command, openDashboard: OpenDashboard): void {
  define(program, {
    usage: 'watch [session...]',
    summary:
      'watch all sessions, one, or a wall of them, in a pane where no key changes anything; with --json, a line for each change',
    example: 'reeve watch fix-login',
  })
    .option('--wall', 'show live tiles of these sessions, or else of those that work or need you')
    .action((names: string[], { wall = false }: { wall?: boolean }, command: Command) => {
      if (names.length > 1 && !wall)
        throw new Problem('usage', 'A pane shows one session. Add --wall to watch several side by side.');
      return wantsJson(command) ? watchAsJson(names) : openPane(names, wall, openDashboard);
    });
}

async function openPane(names: string[], isWall: boolean, openDashboard: OpenDashboard): Promise<void> {
  requireTerminal();
  const ids = await withMachinesOf(names, async (places) => [
    ...new Set(places.map(({ overview, name }) => findSession(overview, name).session.id)),
  ]);
  await openDashboard(
    isWall ? { type: 'watch', session: null, wall: ids } : { type: 'watch', session: ids[0] ?? null },
  );
}

function watchAsJson(names: string[]): Promise<void> {
  return withAllMachines((source, overview) =>
    printChanges(
      source,
      names.length === 0 ? null : names.map((name) => findSession(overview, name).session.id),
    ),
  );
}

/** Starts with each session as it is. Ends when the named sessions are removed, and fails when the supervisor is stopped. */
function printChanges(source: Source, only: string[] | null): Promise<void> {
  const printed = new Map<string, string>();

  function printDifferences({ records }: Overview): void {
    const watched = records.filter(({ session }) => only === null || only.includes(session.id));
    for (const { session, requests } of watched) {
      const json = {
        ...sessionJson(session),
        requests: requests.map(requestJson),
        stale: isStale(source.state, session.id),
      };
      const state = JSON.stringify(json);
      if (printed.get(session.id) !== state) printJson(json);
      printed.set(session.id, state);
    }
    for (const id of printed.keys()) {
      if (watched.some(({ session }) => session.id === id)) continue;
      printed.delete(id);
      printJson({ id, removed: true });
    }
  }

  return new Promise((resolve, reject) => {
    function check(): void {
      const { reach, overview } = source.state;
      if (overview) printDifferences(overview);
      if (reach.status === 'away' && reach.needsPerson) reject(new Problem('unreachable', reach.reason));
      else if (only !== null && printed.size === 0) resolve();
    }
    source.subscribe(check);
    check();
  });
}

/** A source of one machine lists no hosts, and its own reach is that machine's. */
function isStale(state: SourceState, id: string): boolean {
  const { reach } = state.hosts?.find(({ name }) => name === hostOf(id)) ?? state;
  return reach.status === 'away';
}
