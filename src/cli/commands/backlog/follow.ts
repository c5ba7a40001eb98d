/** `reeve backlog ls`, `wait`, `retry` and `cancel`. */
import type { Source } from '../../../api/source.ts';
import { chooseBacklogs, findTask, untilBacklogRests } from '../../../client/backlog.ts';
import { taskJson } from '../../../client/json.ts';
import { type BacklogStatus, hasEnded, type TaskKey, type TaskStatus } from '../../../model/backlog.ts';
import { hostOf, unqualified } from '../../../model/host.ts';
import { Problem } from '../../../model/problem.ts';
import { Alarm } from '../../../system/alarm.ts';
import { systemClock } from '../../../system/clock.ts';
import { chosenHost, withSupervisor } from '../../core/machine.ts';
import { EXIT, type Printout } from '../../core/output.ts';
import { backlogsText, taskLine } from './backlog-text.ts';

export function list(typed: string | undefined): Promise<Printout> {
  return withSupervisor(async (source) => printoutOf(await read(source, typed)));
}

export function wait(typed: string | undefined, { timeout }: { timeout?: number }): Promise<Printout> {
  return withSupervisor(async (source) => {
    await read(source, typed);
    let alarm: Alarm | undefined;
    const late = new Promise<null>((resolve) => {
      alarm = new Alarm(systemClock, () => resolve(null));
      if (timeout !== undefined) alarm.set(systemClock.now() + timeout);
    });
    const resting = untilBacklogRests(source, typed && withoutHost(typed));
    const rested = await Promise.race([resting, late]).finally(() => alarm?.set(undefined));
    const backlogs = rested ?? (await read(source, typed));
    const tasks = backlogs.flatMap((backlog) => backlog.tasks);
    // What has not ended by now waits for the person, as while all is paused.
    const undone = !rested ? EXIT.timedOut : tasks.every(hasEnded) ? EXIT.failed : EXIT.needsPerson;
    return {
      ...printoutOf(backlogs),
      exitCode: tasks.every(({ state }) => state === 'done') ? EXIT.done : undone,
    };
  });
}

export async function retry(typed: string): Promise<Printout> {
  const tasks = await change([typed], (source, keys) =>
    Promise.all(keys.map((key) => source.call('backlog/retry', key))),
  );
  return { json: tasks.map(taskJson)[0], text: tasks.map(taskLine).join('\n') };
}

export async function cancel(typed: string[]): Promise<Printout> {
  const tasks = await change(typed, (source, tasks) => source.call('backlog/cancel', { tasks }));
  return { json: tasks.map(taskJson), text: tasks.map(taskLine).join('\n') };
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
