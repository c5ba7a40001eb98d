/** `reeve backlog ls`, `wait`, `retry` and `cancel`. */
import type { Source } from '../../../api/source.ts';
import { chooseBacklogs, findTask, latestWork, untilBacklogRests } from '../../../client/backlog.ts';
import { eventsOf } from '../../../client/events.ts';
import { taskJson } from '../../../client/json.ts';
import { type BacklogStatus, hasEnded, type TaskKey, type TaskStatus } from '../../../model/backlog.ts';
import { keyOf } from '../../../model/backlog-record.ts';
import { plural } from '../../../model/format.ts';
import { hostOf, unqualified } from '../../../model/host.ts';
import { Problem } from '../../../model/problem.ts';
import { Alarm } from '../../../system/alarm.ts';
import { systemClock } from '../../../system/clock.ts';
import { chosenHost, withSupervisor } from '../../core/machine.ts';
import { EXIT, type Printout, warn } from '../../core/output.ts';
import { backlogsText, taskLine } from './backlog-text.ts';

export function list(typed: string | undefined): Promise<Printout> {
  return withSupervisor(async (source) => printoutOf(await read(source, typed)));
}

export function wait(typed: string | undefined, { timeout }: { timeout?: number }): Promise<Printout> {
  return withSupervisor(async (source) => {
    const began = Date.now();
    const stopTelling = tellProgress(source, await read(source, typed));
    let alarm: Alarm | undefined;
    const late = new Promise<null>((resolve) => {
      alarm = new Alarm(systemClock, () => resolve(null));
      if (timeout !== undefined) alarm.set(systemClock.now() + timeout);
    });
    const resting = untilBacklogRests(source, typed && withoutHost(typed));
    const rested = await Promise.race([resting, late]).finally(() => {
      alarm?.set(undefined);
      stopTelling();
    });
    const all = await read(source, typed);
    const backlogs = rested ?? (typed ? all : latestWork(all, began));
    const tasks = backlogs.flatMap((backlog) => backlog.tasks);
    const older = all.flatMap((backlog) => backlog.tasks).length - tasks.length;
    if (!typed && older > 0)
      warn(`This leaves out ${plural(older, 'task')} of earlier days, which \`reeve backlog ls\` lists.`);
    // What has not ended by now waits for the person, as while all is paused.
    const undone = !rested ? EXIT.timedOut : tasks.every(hasEnded) ? EXIT.failed : EXIT.needsPerson;
    return {
      ...printoutOf(backlogs),
      exitCode: tasks.every(({ state }) => state === 'done') ? EXIT.done : undone,
    };
  });
}

/** Each change of a task's state, on standard error. Returns what ends that. */
function tellProgress(source: Source, backlogs: BacklogStatus[]): () => void {
  const tasks = backlogs.flatMap((backlog) => backlog.tasks);
  const told = new Map(tasks.map((task) => [keyOf(task), task.state]));
  const open = tasks.filter((task) => !hasEnded(task) && task.state !== 'needs-you');
  if (open.length > 0) warn(`Waiting for ${plural(open.length, 'task')}. Ctrl+C ends only the waiting.`);
  const ended = new AbortController();
  async function tell(): Promise<void> {
    for await (const event of eventsOf(source, { transcripts: [], signal: ended.signal })) {
      if (event.type !== 'task' || ended.signal.aborted) continue;
      const { task } = event;
      const isNews = backlogs.some(({ id }) => id === task.backlog) && told.get(keyOf(task)) !== task.state;
      if (isNews) warn(taskLine(task));
      told.set(keyOf(task), task.state);
    }
  }
  // The wait itself reports a supervisor that cannot be reached.
  tell().catch(() => {});
  return () => ended.abort();
}

export async function retry(typed: string): Promise<Printout> {
  const tasks = await change([typed], (source, keys) =>
    Promise.all(keys.map((key) => source.call('backlog/retry', key))),
  );
  return { json: tasks.map(taskJson)[0], text: tasks.map(taskLine).join('\n') };
}

export async function cancel(typed: string[]): Promise<Printout> {
  const tasks = await change(typed, (source, tasks) => source.call('backlog/cancel', { tasks }));
  const lines = tasks.map((task) =>
    task.state === 'cancelled' ? taskLine(task) : `${task.id} has ended already, and stays ${task.state}.`,
  );
  return { json: tasks.map(taskJson), text: lines.join('\n') };
}

/** All are looked up first, so that a misspelled one leaves every task as it is. */
function change(
  typed: string[],
  act: (source: Source, keys: TaskKey[]) => Promise<unknown>,
): Promise<TaskStatus[]> {
  if (new Set(typed.map(hostOf)).size > 1)
    throw new Problem('usage', 'These tasks are on several machines. Give one command for each.');
  return withSupervisor(async (source) => {
    const before = await source.call('backlog/list', {});
    const keys = typed
      .map((name) => findTask(before, withoutHost(name)))
      .map(({ backlog, id }) => ({ backlog, id }));
    await act(source, keys);
    const after = await source.call('backlog/list', {});
    return keys.map(({ backlog, id }) => findTask(after, `${backlog}/${id}`));
  });
}

async function read(source: Source, typed: string | undefined): Promise<BacklogStatus[]> {
  return chooseBacklogs(await source.call('backlog/list', {}), typed && withoutHost(typed));
}

function withoutHost(typed: string): string {
  return hostOf(typed) === chosenHost() ? unqualified(chosenHost(), typed) : typed;
}

function printoutOf(backlogs: BacklogStatus[]): Printout {
  return { json: backlogs.flatMap(({ tasks }) => tasks.map(taskJson)), text: backlogsText(backlogs) };
}
