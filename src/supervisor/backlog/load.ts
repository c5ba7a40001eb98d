/** What loading tasks makes of a backlog. It throws at the first fault, so that all are taken or none. */
import { suggest } from '../../config/nearest.ts';
import { type TaskDraft, TOO_MANY_TASKS } from '../../model/backlog.ts';
import { promptOf, type TaskRecord } from '../../model/backlog-record.ts';
import { LIMITS } from '../../model/limits.ts';
import { refuse } from '../../model/problem.ts';
import { NOTHING_SPENT } from '../../model/spending.ts';
import { deriveTaskId, freeName } from '../runtime/names.ts';
import { inOrder, numbered } from './policy/order.ts';

export interface Loaded {
  id: string;
  after: string[];
  change: 'added' | 'updated' | 'unchanged' | 'started';
}

export const UNSTARTED = {
  phase: 'waiting',
  startedAt: null,
  setback: null,
  ending: null,
  isTold: false,
} as const;

/** `tasks` are all that the backlog then has. */
export function load(
  backlog: string,
  present: TaskRecord[],
  given: TaskDraft[],
  loader: string,
): { tasks: TaskRecord[]; loaded: Loaded[] } {
  const drafts = withIds(present, given);
  const byId = new Map(present.map((task) => [task.id, task]));
  const changes = new Map<string, Loaded['change']>();
  for (const [index, draft] of drafts.entries()) {
    const { id } = draft;
    if (changes.has(id)) refuse(`tasks.${index}.id`, `another task has the id "${id}". Give each its own.`);
    const known = byId.get(id);
    const change = changeTo(known, draft);
    changes.set(id, change);
    const fresh = { backlog, id, position: byId.size, restarts: 0, session: null, ...UNSTARTED };
    const unspent = { spent: NOTHING_SPENT, spentEarlier: NOTHING_SPENT };
    if (!known) byId.set(id, { ...fresh, ...unspent, draft, loader });
    else if (change === 'updated') byId.set(id, { ...known, ...UNSTARTED, draft, loader });
    else if (change === 'unchanged' && known.loader !== loader) byId.set(id, { ...known, loader });
  }
  if (byId.size > LIMITS.backlogTasks) refuse('tasks', TOO_MANY_TASKS);

  for (const [index, { after }] of drafts.entries()) {
    const unknown = after.find((id) => !byId.has(id));
    if (unknown !== undefined)
      refuse(
        `tasks.${index}.after`,
        `there is no task "${unknown}". ${suggest(unknown, [...byId.keys()].slice(0, 50))}`,
      );
  }
  const { ordered, circle } = inOrder([...byId.values()]);
  if (circle) {
    const index = drafts.findIndex(({ id }) => circle.includes(id));
    refuse(
      `tasks.${index}.after`,
      `these wait for each other in a circle: ${circle.join(' → ')}. Take one out.`,
    );
  }
  const loaded = ordered.flatMap(({ id, draft }) => {
    const change = changes.get(id);
    return change ? { id, after: draft.after, change } : [];
  });
  return { tasks: numbered(ordered), loaded };
}

/** What the person has done counts as done, unless an agent is at it. */
export function withTicked(tasks: TaskRecord[], ticked: string[] | undefined, at: number): TaskRecord[] {
  const ids = new Set(ticked);
  return tasks.map((task) => {
    const { id, phase, ending } = task;
    const isIdle = phase === 'waiting' || (phase === 'started' && ending);
    if (!ids.has(id) || !isIdle || ending?.state === 'done') return task;
    return { ...task, ending: { state: 'done', reason: 'You ticked it.', commit: null, at } };
  });
}

function changeTo(known: TaskRecord | undefined, draft: TaskDraft): Loaded['change'] {
  if (!known) return 'added';
  if (known.session || known.phase === 'starting' || known.phase === 'stopping') return 'started';
  return digestOf(known.draft) === digestOf(draft) ? 'unchanged' : 'updated';
}

/** The same whatever the order of the keys. */
function digestOf(draft: TaskDraft): string {
  return JSON.stringify(draft, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

/** One without an id is the present task that asks the same, so that loading it again repeats nothing. */
function withIds(present: TaskRecord[], drafts: TaskDraft[]): (TaskDraft & { id: string })[] {
  const stated = new Set(drafts.flatMap(({ id }) => id ?? []));
  const taken = new Map([...stated, ...present.map(({ id }) => id)].map((id) => [id, {}]));
  const askOf = (draft: TaskDraft) => `${draft.run.cwd}\0${promptOf(draft)}`;
  const unclaimed = new Map<string, string[]>();
  for (const { id, draft } of present.filter(({ id }) => !stated.has(id)))
    unclaimed.set(askOf(draft), [...(unclaimed.get(askOf(draft)) ?? []), id]);

  return drafts.map((draft) => {
    const id =
      draft.id ??
      unclaimed.get(askOf(draft))?.shift() ??
      freeName(deriveTaskId(promptOf(draft), 'task'), taken);
    taken.set(id, {});
    return { ...draft, id, after: [...new Set(draft.after)] };
  });
}
