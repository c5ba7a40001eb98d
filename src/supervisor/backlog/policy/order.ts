/** Tasks are kept in an order in which each comes behind all that it waits for. */
import type { TaskRecord } from '../../../model/backlog-record.ts';
import { Problem } from '../../../model/problem.ts';

interface Node {
  id: string;
  draft: { after: string[] };
}

/** As near to the given order as can be. `circle` names tasks that wait for each other, and ends where it began. */
export function inOrder<T extends Node>(tasks: T[]): { ordered: T[]; circle?: string[] } {
  const open = new Map(tasks.map((task) => [task.id, task]));
  const blockerOf = (task: T | undefined) => task?.draft.after.find((id) => open.has(id));
  const deferred = new Map<string, T[]>();
  const ordered: T[] = [];
  const queue = tasks.toReversed();
  for (let task = queue.pop(); task; task = queue.pop()) {
    const blocker = blockerOf(task);
    if (blocker === undefined) {
      ordered.push(task);
      open.delete(task.id);
      queue.push(...(deferred.get(task.id) ?? []).toReversed());
    } else {
      deferred.set(blocker, [...(deferred.get(blocker) ?? []), task]);
    }
  }

  const path: string[] = [];
  for (let [id] = open.keys(); id !== undefined; id = blockerOf(open.get(id))) {
    if (path.includes(id)) return { ordered, circle: [...path.slice(path.indexOf(id)), id] };
    path.push(id);
  }
  return { ordered };
}

/** A task whose position is right stays the same object. */
export function numbered<T extends { position: number }>(tasks: T[]): T[] {
  return tasks.map((task, position) => (task.position === position ? task : { ...task, position }));
}

/** Swaps a waiting task with the next that waits. */
export function moved(tasks: TaskRecord[], task: TaskRecord, direction: 'up' | 'down'): TaskRecord[] {
  const waiting = tasks.filter(({ phase, ending }) => phase === 'waiting' && !ending);
  if (!waiting.includes(task))
    throw new Problem('conflict', `${task.id} does not wait, so it has no turn to move.`);
  const other = waiting[waiting.indexOf(task) + (direction === 'up' ? -1 : 1)];
  if (!other) return tasks;
  const [first, second] = direction === 'up' ? [other, task] : [task, other];
  if (second.draft.after.includes(first.id))
    throw new Problem('conflict', `${second.id} comes after ${first.id}, so it cannot go before it.`);
  const rearranged = tasks.flatMap((each) =>
    each === first ? [] : each === second ? [second, first] : each,
  );
  return numbered(inOrder(rearranged).ordered);
}
