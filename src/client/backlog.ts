/** The backlog as the command line and the typed client use it. */
import type { Source } from '../api/source.ts';
import { nearest } from '../config/nearest.ts';
import {
  type BacklogStatus,
  DEFAULT_BACKLOG,
  hasEnded,
  type TaskDraft,
  type TaskStatus,
} from '../model/backlog.ts';
import { Problem } from '../model/problem.ts';
import { DAY } from '../model/time-units.ts';
import { acrossCrashes } from './until.ts';

/** The one that is named, or else all of the person's own. Those of children are their parents' business. */
export function chooseBacklogs(all: BacklogStatus[], id?: string): BacklogStatus[] {
  if (id === undefined) return all.filter(({ parent }) => !parent);
  const named = all.filter((backlog) => backlog.id === id);
  if (named.length > 0) return named;
  throw missing('backlog', id, chooseBacklogs(all));
}

export async function readTasks(source: Source, backlog?: string): Promise<TaskStatus[]> {
  return chooseBacklogs(await source.call('backlog/list', {}), backlog).flatMap(({ tasks }) => tasks);
}

/** By its id, or as `night/cart`. */
export function findTask(backlogs: BacklogStatus[], typed: string): TaskStatus {
  const tasks = backlogs.flatMap((backlog) => backlog.tasks);
  const [found, other] = tasks.filter(({ backlog, id }) => typed === id || typed === `${backlog}/${id}`);
  if (!found) throw missing('task', typed, tasks);
  if (!other) return found;
  const names = `${found.backlog}/${found.id} and ${other.backlog}/${other.id}`;
  throw new Problem('failed', `"${typed}" is ambiguous: there are ${names}. Name the backlog too.`);
}

function missing(noun: string, typed: string, known: { id: string }[]): Problem {
  const meant = nearest(
    typed,
    known.map(({ id }) => id),
  );
  const step = meant ? `Did you mean "${meant}"?` : '`reeve backlog ls` lists them.';
  return new Problem('not-found', `There is no ${noun} "${typed}". ${step}`);
}

/** Unless a backlog is named, it joins that of the tasks which it comes after. */
export async function addTask(source: Pick<Source, 'call'>, draft: TaskDraft, named?: string) {
  const all = await source.call('backlog/list', {});
  const among = named === undefined ? chooseBacklogs(all) : all.filter(({ id }) => id === named);
  const before = draft.after.map((id) => findTask(among, id));
  const backlog = named ?? before[0]?.backlog ?? DEFAULT_BACKLOG;
  const stranger = before.find((task) => task.backlog !== backlog);
  if (stranger) {
    const cause = `${stranger.id} is in the backlog ${stranger.backlog}, and ${before[0]?.id} in ${backlog}.`;
    throw new Problem('usage', `${cause} A task comes only after others of its own backlog.`);
  }
  const tasks = [{ ...draft, after: before.map(({ id }) => id) }];
  const [loaded] = await source.call('backlog/load', { backlog: { id: backlog }, tasks }).catch((error) => {
    const fault = taskFaultIn(error);
    throw fault ? new Problem('usage', fault.cause) : error;
  });
  const task = findTask(await source.call('backlog/list', {}), `${backlog}/${loaded?.id}`);
  return { task, change: loaded?.change ?? 'added', warning: loaded?.warning };
}

/** The place with which the supervisor begins a refusal of one task, as the keys of a file name it. */
export function taskFaultIn(error: unknown): { index: number; keys: string[]; cause: string } | undefined {
  const found = error instanceof Problem ? /^tasks\.(\d+)((?:\.\w+)*): (.*)/s.exec(error.message) : null;
  const [, index, path = '', cause = ''] = found ?? [];
  const keys = path.split('.').filter((key) => !['', 'run', 'settings'].includes(key));
  const names: Record<string, string> = { addDirs: 'add_dir', limitMs: 'timeout', checks: 'check' };
  return found ? { index: Number(index), keys: keys.map((key) => names[key] ?? key), cause } : undefined;
}

/** Resolves once no task can go on without the person. */
export async function untilBacklogRests(source: Source, backlog?: string): Promise<BacklogStatus[]> {
  const began = Date.now();
  const rested = chooseBacklogs(await acrossCrashes(() => source.call('backlog/wait', { backlog })), backlog);
  return backlog === undefined ? latestWork(rested, began) : rested;
}

/**
 * What a wait that names no backlog is about: all but what was over a day before the latest work. A backlog stays
 * whole, however long it took. Only `default` goes task by task, as it gathers strangers for ever.
 */
export function latestWork(backlogs: BacklogStatus[], began: number): BacklogStatus[] {
  const endOf = (tasks: TaskStatus[]) =>
    tasks.reduce((last, task) => Math.max(last, hasEnded(task) ? (task.endedAt ?? began) : began), 0);
  const cutoff = Math.min(began, endOf(backlogs.flatMap(({ tasks }) => tasks))) - DAY;
  return backlogs.flatMap((backlog) => {
    const groups = backlog.id === DEFAULT_BACKLOG ? backlog.tasks.map((task) => [task]) : [backlog.tasks];
    const tasks = groups.filter((group) => endOf(group) >= cutoff).flat();
    return tasks.length > 0 ? { ...backlog, tasks } : [];
  });
}
