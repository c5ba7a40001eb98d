/** The backlogs of all machines, as they were last read, and the cursor among their tasks. */

import { type BacklogStatus, hasEnded, type TaskStatus } from '../../model/backlog.ts';
import { qualified } from '../../model/host.ts';
import { type Change, call } from '../core/change.ts';
import type { Errand } from '../core/errand.ts';
import { keepLast } from '../core/memo.ts';
import { focusInSight } from '../core/page.ts';
import type { Machine, Scene } from '../core/scene.ts';
import type { View } from '../core/view.ts';
import { machinesIn, machinesOf } from '../machines/machines.ts';

declare module '../core/view.ts' {
  interface PageStates {
    backlog: unknown;
  }
  interface View {
    backlogs: ReadonlyMap<Machine, Reading>;
    /** The key of the task under the cursor. It outlasts a visit to that task's session. */
    task: string | null;
  }
}

interface Reading {
  /** In their place, why they are not known. */
  answer: BacklogStatus[] | string;
  /** Of the news when they were asked for. */
  version: string;
  at: number;
}

export interface PlacedBacklog {
  machine: Machine;
  backlog: BacklogStatus;
}

export interface TaskRow extends PlacedBacklog {
  type: 'task';
  key: string;
  task: TaskStatus;
}

/** Each is one line. */
export type BacklogRow = TaskRow | ({ type: 'name' | 'spending' } & PlacedBacklog);

/** The spending changes with every answer of a model, and a thousand tasks are a long message. */
const REREAD_MS = 300;

/** Each machine is asked by itself, so that none waits for another, and never twice at once. */
export function backlogReads(scene: Scene): [name: string, Errand][] {
  if (focusInSight(scene).type !== 'backlog') return [];
  return machinesIn(scene, 'connected').flatMap((machine): [string, Errand][] => {
    const known = scene.view.backlogs.get(machine);
    if (known?.version === versionOf(scene)) return [];
    const afterMs = known ? Math.max(0, known.at + REREAD_MS - scene.now) : 0;
    const errand = { subject: known, afterMs, update: (later: Scene) => read(later, machine) };
    return [[`backlogs ${machine ?? ''}`, errand]];
  });
}

function versionOf(scene: Scene): string {
  return JSON.stringify([scene.source.overview?.backlog?.revision, machinesIn(scene, 'connected')]);
}

function read(scene: Scene, machine: Machine): Change {
  const version = versionOf(scene);
  const know = ({ view, now }: Scene, answer: Reading['answer']): Change => ({
    backlogs: new Map(view.backlogs).set(machine, { answer, version, at: now }),
    notice: view.notice,
  });
  return { effect: call('backlog/list', {}, { on: machine, done: know, failed: know }) };
}

export function openBacklog({ view }: Scene): Change {
  const readWell = [...view.backlogs].filter(([, { answer }]) => typeof answer !== 'string');
  return { focus: { type: 'backlog' }, backlogs: new Map(readWell) };
}

/** The answer to a change may overtake the news of it. */
export function toBeReadAgain({ backlogs }: View, machine: Machine): View['backlogs'] {
  const known = backlogs.get(machine);
  return known ? new Map(backlogs).set(machine, { ...known, version: '', at: 0 }) : backlogs;
}

export function taskKey(machine: Machine, { backlog, id }: Pick<TaskStatus, 'backlog' | 'id'>): string {
  return qualified(machine, `${backlog}/${id}`);
}

export function isOpen({ tasks }: BacklogStatus): boolean {
  return !tasks.every(hasEnded);
}

/** Those under way first, and then the latest. Children that have all ended are their parent's business. */
const listing = keepLast((readings: ReadonlyMap<Machine, Reading>, machines: string) => {
  const rank = (backlog: BacklogStatus) =>
    isOpen(backlog)
      ? Number.MAX_SAFE_INTEGER - (backlog.parent ? 1 : 0)
      : backlog.tasks.reduce((latest, { endedAt }) => Math.max(latest, endedAt ?? 0), 0);
  const rows = machines
    .split(' ')
    .map((name) => name || null)
    .flatMap((machine) => {
      const answer = readings.get(machine)?.answer;
      return Array.isArray(answer) ? answer.map((backlog) => ({ machine, backlog })) : [];
    })
    .filter(({ backlog }) => !backlog.parent || isOpen(backlog))
    .sort((a, b) => rank(b.backlog) - rank(a.backlog))
    .flatMap((placed): BacklogRow[] => [
      { type: 'name', ...placed },
      { type: 'spending', ...placed },
      ...placed.backlog.tasks.map(
        (task): TaskRow => ({ type: 'task', ...placed, task, key: taskKey(placed.machine, task) }),
      ),
    ]);
  return { rows, tasks: rows.filter((row) => row.type === 'task') };
});

export function backlogListing(scene: Scene): { rows: BacklogRow[]; tasks: TaskRow[] } {
  const machines = machinesOf(scene).map(({ name }) => name ?? '');
  return listing(scene.view.backlogs, machines.join(' '));
}

export function taskAtCursor(scene: Scene): TaskRow | undefined {
  return backlogListing(scene).tasks.find(({ key }) => key === scene.view.task);
}

/** It starts on the first task that wants a look. */
export function syncTaskCursor(scene: Scene): Change {
  // A task that was just added is not yet among those that were read.
  if (taskAtCursor(scene) || (scene.view.task !== null && backlogReads(scene).length > 0)) return {};
  const { tasks } = backlogListing(scene);
  const own = tasks.filter(({ backlog }) => backlog === tasks[0]?.backlog);
  const first =
    own.find(({ task }) => task.state === 'needs-you' || task.state === 'failed') ??
    own.find(({ task }) => !hasEnded(task)) ??
    own[0];
  return first ? { task: first.key } : {};
}
