/** Loading a backlog file, for the command line and the typed client. */
import { describeIssue } from '../api/methods.ts';
import type { Source } from '../api/source.ts';
import { type BacklogWishes, readBacklogFile } from '../config/backlog/file.ts';
import { longForm } from '../config/backlog/keys.ts';
import { TaskDraft } from '../model/backlog.ts';
import { plural } from '../model/format.ts';
import { Problem } from '../model/problem.ts';
import { taskFaultIn } from './backlog.ts';
import { asUsage, type FileReader, runReader } from './run-from-file.ts';
import type { LoadedTask } from './types.ts';

/** What a file can allow beyond the defaults. */
const WIDENINGS: Record<string, (run: TaskDraft['run']) => unknown> = {
  'full access': ({ settings }) => settings.access === 'full',
  'no sandbox': ({ settings, goal }) => settings.sandbox === false || goal?.unsandboxed,
  'the network': ({ settings }) => settings.network,
  grants: ({ grants, goal }) => grants.length > 0 || goal?.grants?.length,
};

function describeWidenings(tasks: TaskDraft[]): string | null {
  const parts = Object.entries(WIDENINGS).flatMap(([words, isIn]) => {
    const { length } = tasks.filter(({ run }) => isIn(run));
    return length > 0 ? `${words} to ${plural(length, 'task')}` : [];
  });
  return parts.length > 0 ? `The file gives ${parts.join(', ')}.` : null;
}

export async function loadBacklog(
  source: Pick<Source, 'call'>,
  path: string,
  { dryRun, ...wishes }: BacklogWishes & { dryRun?: boolean },
  reader: FileReader,
): Promise<LoadedTask[]> {
  const backlogs = await source.call('backlog/list', {});
  const tasksOf = (id: string) => backlogs.find((backlog) => backlog.id === id)?.tasks ?? [];
  const { terms, tasks: written, ticked, fault } = asUsage(() => readBacklogFile(path, wishes, tasksOf));
  const refusal = (...place: Parameters<typeof fault>) => new Problem('usage', fault(...place).message);

  const runFrom = runReader(reader, path);
  const tasks: TaskDraft[] = [];
  for (const keys of written) {
    const { file, draft } = longForm(keys);
    const { data, error } = TaskDraft.safeParse({ ...draft, run: await runFrom(file) });
    if (error) throw refusal(tasks.length, [], describeIssue('backlog/load', error.issues[0]));
    tasks.push(data);
  }
  const widenings = dryRun && describeWidenings(tasks);
  if (widenings) reader.warn(widenings);
  const order = await source
    .call('backlog/load', { backlog: terms, tasks, ticked, dryRun })
    .catch((error) => {
      const place = taskFaultIn(error);
      throw place ? refusal(place.index, place.keys, place.cause) : error;
    });

  for (const warning of new Set(order.flatMap((task) => task.warning ?? []))) reader.warn(warning);

  const drafts = new Map(tasks.map((task) => [task.id, task]));
  const known = new Map(tasksOf(terms.id).map((task) => [task.id, task]));
  const loaded = order.map(({ id, after, change }): LoadedTask => {
    const draft = change === 'started' ? undefined : drafts.get(id);
    const { agent = null, land = 'none' } = (draft ? { ...draft, ...draft.run } : known.get(id)) ?? {};
    return { backlog: terms.id, id, after, change, agent, land };
  });
  const others = [...known.values()].flatMap(({ backlog, id, after, agent, land, state }): LoadedTask[] => {
    const isTicked = ticked.includes(id) && ['waiting', 'skipped', 'failed', 'cancelled'].includes(state);
    if (drafts.has(id) || (!isTicked && state !== 'waiting')) return [];
    return [{ backlog, id, after, change: isTicked ? 'ticked' : 'not-in-file', agent, land }];
  });
  return [...loaded, ...others];
}
