import type { LoadedTask } from '../../../client/types.ts';
import { type BacklogStatus, TaskState, type TaskStatus } from '../../../model/backlog.ts';
import {
  describeFew,
  formatCost,
  formatCostOf,
  formatTokens,
  formatTotal,
  plural,
  shortCommit,
} from '../../../model/format.ts';
import { cleanLine } from '../../../terminal/clean.ts';
import { chosenHost } from '../../core/machine.ts';
import { table } from '../../core/table.ts';

export function backlogsText(backlogs: BacklogStatus[]): string {
  if (backlogs.length === 0) return 'No tasks yet. `reeve backlog add TEXT` adds one.';
  const has = (wanted: TaskState) =>
    backlogs.some(({ tasks }) => tasks.some(({ state }) => state === wanted));
  const steps = [
    has('needs-you') && '`reeve inbox` has the requests, and `reeve show SESSION` what a task has done.',
    has('failed') && '`reeve backlog retry TASK` tries one that failed again.',
  ];
  return [...backlogs.map(backlogText), steps.filter(Boolean).join('\n')].filter(Boolean).join('\n\n');
}

function backlogText({ id, tasks, spent, budget }: BacklogStatus): string {
  const counts = TaskState.options.flatMap((state) => {
    const { length } = tasks.filter((task) => task.state === state);
    return length > 0 ? `${length} ${state}` : [];
  });
  const tokens = `${formatTotal(spent.tokens)}${budget?.tokens ? ` of ${formatTokens(budget.tokens)}` : ''} tokens`;
  const most = budget?.usd ? ` of ${formatCost(budget.usd)}` : '';
  const cost = spent.costUsd !== null && `${formatCostOf(spent)}${most}`;
  const rows = tasks.map((task) => [task.id, task.state, task.agent ?? '', task.session ?? '', noteOn(task)]);
  const heading = [id, counts.join(', '), tokens, cost].filter(Boolean).join(' · ');
  return `${heading}\n${table([['TASK', 'STATE', 'AGENT', 'SESSION', ''], ...rows])}`;
}

function noteOn({ reason, commit, title }: TaskStatus): string {
  return reason ?? (commit ? `Landed as ${shortCommit(commit)}.` : title);
}

export function taskLine({ id, state, reason }: Pick<TaskStatus, 'id' | 'state' | 'reason'>): string {
  return cleanLine(`${id}: ${state}.${reason ? ` ${reason}` : ''}`);
}

export function loadedText(loaded: LoadedTask[], dryRun: boolean): string {
  const backlog = loaded[0]?.backlog;
  if (!backlog) return 'Every item is ticked, so there is nothing to do.';
  const idsOf = (wanted: LoadedTask['change']) =>
    loaded.filter(({ change }) => change === wanted).map(({ id }) => id);
  const rows = loaded.map(({ id, change, agent, land, after }) => [
    id,
    change,
    agent ?? '',
    land,
    after.join(', '),
  ]);
  const [added, updated, left] = [idsOf('added'), idsOf('updated'), idsOf('not-in-file')];
  const there = chosenHost() ? `${chosenHost()}:` : '';
  const counts = `${plural(added.length, 'task')} added to the backlog ${backlog}, ${updated.length} updated`;
  return [
    table([['TASK', 'CHANGE', 'AGENT', 'LAND', 'AFTER'], ...rows]),
    '',
    left.length > 0 &&
      `Still waiting, though not in the file: ${describeFew(left)}. \`reeve backlog cancel\` takes them out.`,
    added.length > 0 &&
      loaded.every(({ land }) => land === 'none') &&
      "Each task's work stays on its branch. With --land merge, it lands.",
    dryRun
      ? `Nothing was changed. Without --dry-run: ${counts}.`
      : `${counts}. \`reeve backlog wait ${there}${backlog}\` waits for all of it.`,
  ]
    .filter((line) => line !== false)
    .join('\n');
}
