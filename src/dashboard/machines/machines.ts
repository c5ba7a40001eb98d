/** All that the dashboard knows of hosts. Calls find their machine by their ids, so actions need none of this. */

import type { HostState, Reach } from '../../api/source.ts';
import { formatAge, shortPath } from '../../model/format.ts';
import { hostOf } from '../../model/host.ts';
import { isWhole, type SessionRecord } from '../../model/overview.ts';
import type { Handler } from '../core/action.ts';
import { keepLast } from '../core/memo.ts';
import { focusedPage } from '../core/page.ts';
import { type Machine, perScene, recordsOf, type Scene } from '../core/scene.ts';
import { nextAround } from '../core/steps.ts';
import { sessionOf } from '../core/view.ts';

interface MachineState extends Omit<HostState, 'name'> {
  name: Machine;
}

/** This one first. */
export const machinesOf = perScene(({ source, home }): MachineState[] => {
  const { reach, overview, here, hosts = [] } = source;
  const own = here ?? { isHeard: isWhole(overview), paused: overview?.paused ?? false };
  return [{ name: null, reach, home, ...own }, ...hosts];
});

export function hasHosts(scene: Scene): boolean {
  return machinesOf(scene).length > 1;
}

export function stateOf(scene: Scene, machine: Machine): MachineState {
  const known = machinesOf(scene).find(({ name }) => name === machine);
  if (known) return known;
  const reach: Reach = {
    status: 'away',
    reason: `There is no host "${machine}". \`reeve host ls\` lists them.`,
  };
  return { name: machine, reach, home: undefined, isHeard: false, paused: false };
}

export function nextMachine(scene: Scene, machine: Machine, step: -1 | 1): Machine {
  return nextAround(
    machinesOf(scene).map(({ name }) => name),
    machine,
    step,
  );
}

export function selectedMachine({ view }: Scene): Machine {
  return hostOf(view.selected ?? '');
}

/** Where a key would act. */
export function machineInFocus(scene: Scene): Machine {
  const { focus, selected } = scene.view;
  const { machine } = focusedPage(scene);
  return machine ? machine(scene, focus) : hostOf(sessionOf(focus) ?? selected ?? '');
}

export function isConnected(scene: Scene, machine = machineInFocus(scene)): boolean {
  return stateOf(scene, machine).reach.status === 'connected';
}

/** For what is about all machines at once. */
export function isAnyConnected(scene: Scene): boolean {
  return machinesIn(scene, 'connected').length > 0;
}

export function machinesIn(scene: Scene, status: Reach['status']): Machine[] {
  return machinesOf(scene).flatMap(({ name, reach }) => (reach.status === status ? [name] : []));
}

/** Whether what is known of a session, a request or a grant is only the last that was heard. */
export function isStale(scene: Scene, id: string): boolean {
  return stateOf(scene, hostOf(id)).reach.status === 'away';
}

/** Until its machine has been heard, a session or a request that is not listed may still exist. */
export function isHeardOf(scene: Scene, id: string): boolean {
  return stateOf(scene, hostOf(id)).isHeard;
}

const withoutArchived = keepLast((records: readonly SessionRecord[]) =>
  records.filter(({ session }) => !session.archived),
);

export function unarchivedRecords(scene: Scene): SessionRecord[] {
  return withoutArchived(recordsOf(scene));
}

/** Those that count: neither archived nor on a machine that is away. */
export const liveRecords = perScene((scene): SessionRecord[] => {
  const records = unarchivedRecords(scene);
  const isAnyAway = machinesOf(scene).some(({ reach }) => reach.status === 'away');
  // The same array keeps what has been worked out from it.
  return isAnyAway ? records.filter(({ session }) => !isStale(scene, session.id)) : records;
});

/** A path on the machine of that id, with `~` for the home there. */
export function pathThere(scene: Scene, id: string, path: string): string {
  return shortPath(path, { home: stateOf(scene, hostOf(id)).home });
}

export function machineName(machine: Machine): string {
  return machine ?? 'this machine';
}

/** ` on box` for the machine of that id, and nothing where there is only one machine. */
export function onMachine(scene: Scene, id: string): string {
  return hasHosts(scene) ? ` on ${machineName(hostOf(id))}` : '';
}

/** Completes "… is away" and "once … is back". */
export function whoIsAway(machine: Machine): string {
  return machine ?? 'the supervisor';
}

/** Null while it is connected. */
export function whyAway(scene: Scene, machine = machineInFocus(scene)): string | null {
  const { status } = stateOf(scene, machine).reach;
  if (status === 'connected') return null;
  if (machine === null) return 'The supervisor is away.';
  return status === 'away' ? `${machine} is away.` : `${machine} is not reached yet.`;
}

export function reasonOf({ reach }: MachineState): string {
  return reach.status === 'away' ? reach.reason : '';
}

/** `stale 3m`, or null while the machine of that id is there. */
export function staleness(scene: Scene, id: string): string | null {
  const { reach } = stateOf(scene, hostOf(id));
  if (reach.status !== 'away') return null;
  if (reach.since === undefined) return 'stale';
  return `stale ${formatAge(scene.now - reach.since).replace('now', '<1m')}`;
}

export function tryLater(why: string): string {
  return `${why} Try again soon.`;
}

/** Unless the machine where it would act is away. Nothing waits for one. */
export function whenConnected(run: Handler): Handler {
  return (scene, key) => {
    const why = whyAway(scene);
    return why ? tryLater(why) : run(scene, key);
  };
}

/** For what is about all machines at once. */
export function whenAnyConnected(run: Handler): Handler {
  return (scene, key) => (isAnyConnected(scene) ? run : whenConnected(run))(scene, key);
}

export function mayChange(scene: Scene, machine: Machine): boolean {
  return isConnected(scene, machine) && scene.purpose.type !== 'watch';
}
