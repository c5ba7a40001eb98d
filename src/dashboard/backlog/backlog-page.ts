/** The tasks of all backlogs, and what can be done to one. */

import { hasEnded, type TaskKey } from '../../model/backlog.ts';
import { describeFew, plural } from '../../model/format.ts';
import { qualified } from '../../model/host.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { confirm } from '../confirm/confirm-page.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  backKey,
  type Handler,
  WATCHING_ALL,
} from '../core/action.ts';
import { type Change, call, notify } from '../core/change.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { PANE } from '../core/view.ts';
import { askToExtend } from '../goals/extend.ts';
import { select } from '../list/rows.ts';
import { whenConnected } from '../machines/machines.ts';
import { openReport } from '../report/report-page.ts';
import { type MotionVerb, motions } from '../widgets/motions.ts';
import { backlogBody } from './backlog-body.ts';
import { openLoading } from './load-page.ts';
import { openTaskForm } from './task-form.ts';
import { backlogListing, openBacklog, syncTaskCursor, type TaskRow, taskAtCursor } from './tasks.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    backlog:
      | MotionVerb
      | 'open'
      | 'session'
      | 'add'
      | 'load'
      | 'earlier'
      | 'later'
      | 'retry'
      | 'extend'
      | 'cancel'
      | 'cancel-all'
      | 'next'
      | 'report'
      | 'close';
  }
}

function withTask(run: (scene: Scene, row: TaskRow) => ActionResult): Handler {
  return (scene) => {
    const row = taskAtCursor(scene);
    return row ? run(scene, row) : 'There is no task here.';
  };
}

function keyOfTask({ backlog, id }: TaskKey): TaskKey {
  return { backlog, id };
}

function openSession(scene: Scene, { task }: TaskRow): ActionResult {
  if (task.session === null) return `${task.id} has not started, so it has no session.`;
  if (!recordOf(scene, task.session)) return `The session of ${task.id} was removed.`;
  return { ...select(scene, task.session), focus: PANE, pane: 'transcript' };
}

function retry(scene: Scene, { task, machine }: TaskRow): ActionResult {
  const session = recordOf(scene, task.session)?.session;
  if (task.state === 'skipped') return `${task.id} has not run. ${task.reason} See to that first.`;
  const isLost = task.state === 'done' && !task.commit && !session;
  if (!['failed', 'cancelled', 'needs-you'].includes(task.state) && !isLost)
    return `${task.id} is ${task.state}, so there is nothing to retry.`;
  const done = () => notify('done', `${task.id} is tried again.`);
  return { effect: call('backlog/retry', keyOfTask(task), { on: machine, done }) };
}

function askToCancel({ view }: Scene, { machine }: TaskRow, tasks: TaskRow['task'][]): Change {
  const names = describeFew(tasks.map(({ id }) => id));
  const consequence =
    tasks.length > 1
      ? `${names}. Those at work are stopped, and keep their work.`
      : 'If it is at work, it is stopped and keeps its work. What comes after it is skipped.';
  const done = () => notify('done', `Cancelled ${names}.`);
  return confirm({
    answer: 'cancel-tasks',
    subject: qualified(machine, ''),
    from: view.focus,
    question: () => cleanLine(`Cancel ${tasks.length > 1 ? plural(tasks.length, 'task') : names}?`),
    lines: (_, width) => wrap([span(cleanLine(consequence))], width),
    act: () => ({ effect: call('backlog/cancel', { tasks: tasks.map(keyOfTask) }, { on: machine, done }) }),
  });
}

function reorder(verb: 'earlier' | 'later', key: string, direction: 'up' | 'down'): Action {
  return {
    id: `backlog.${verb}`,
    keys: [key],
    title: `Let a waiting task start ${verb}`,
    hint: verb,
    run: whenConnected(
      withTask((_, { task, machine }) =>
        task.state === 'waiting'
          ? { effect: call('backlog/move', { ...keyOfTask(task), direction }, { on: machine }) }
          : `${task.id} does not wait, so it has no turn to move.`,
      ),
    ),
  };
}

const CONTROLS: ActionGroup = {
  title: 'Tasks of a backlog',
  actions: [
    {
      id: 'backlog.session',
      keys: ['enter'],
      title: "Open the task's session",
      serves: WATCHING_ALL,
      hint: 'open',
      run: withTask(openSession),
    },
    { id: 'backlog.add', keys: ['a'], title: 'Add a task', hint: 'add', caution: 'last', run: openTaskForm },
    {
      id: 'backlog.load',
      keys: ['l'],
      title: 'Load a backlog file or a checklist',
      hint: 'load',
      caution: 'last',
      run: openLoading,
    },
    {
      id: 'backlog.retry',
      keys: ['t'],
      title: 'Retry it; what was skipped for it waits again',
      hint: 'retry',
      caution: 'alone',
      run: whenConnected(withTask(retry)),
    },
    {
      id: 'backlog.extend',
      keys: ['+'],
      title: 'Extend its exhausted goal',
      hint: 'extend',
      run: withTask((scene, { task }) => askToExtend(scene, recordOf(scene, task.session)?.session)),
    },
    {
      id: 'backlog.cancel',
      keys: ['x'],
      title: 'Cancel it',
      hint: 'cancel',
      run: withTask((scene, row) =>
        hasEnded(row.task) && row.task.state !== 'skipped'
          ? `${row.task.id} has ended already.`
          : askToCancel(scene, row, [row.task]),
      ),
    },
    {
      id: 'backlog.cancel-all',
      keys: ['X'],
      title: 'Cancel all that is left of its backlog',
      run: withTask((scene, row) => {
        const left = row.backlog.tasks.filter((task) => !hasEnded(task));
        return left.length > 0 ? askToCancel(scene, row, left) : 'All of its tasks have ended.';
      }),
    },
    reorder('earlier', 'K', 'up'),
    reorder('later', 'J', 'down'),
  ],
};

function nextSetback(scene: Scene, row: TaskRow): ActionResult {
  const { tasks } = backlogListing(scene);
  const after = tasks.indexOf(row) + 1;
  const next = [...tasks.slice(after), ...tasks.slice(0, after)].find(
    ({ task }) => task.state === 'needs-you' || task.state === 'failed',
  );
  return next ? { task: next.key } : 'No task needs you or has failed.';
}

const BACKLOG: ActionGroup = {
  title: 'Backlog',
  serves: WATCHING_ALL,
  actions: [
    {
      id: 'backlog.next',
      keys: ['tab'],
      title: 'Go to the next task that needs you or has failed',
      run: withTask(nextSetback),
    },
    { id: 'backlog.report', keys: ['B'], title: 'Read the report', run: openReport },
    ...motions('backlog', {
      unit: 'task',
      move(scene, distance) {
        const { tasks } = backlogListing(scene);
        const index = tasks.findIndex(({ key }) => key === scene.view.task);
        return { task: tasks[clamp(index + distance, 0, tasks.length - 1)]?.key ?? null };
      },
    }),
    backKey('backlog.close', 'Go back'),
  ],
};

export const backlogPage: Page<'backlog'> = {
  keymaps: [{ groups: [CONTROLS, BACKLOG] }],
  openers: [
    {
      id: 'backlog.open',
      keys: ['b'],
      spareKeys: [],
      title: 'Backlog: tasks that wait for their turn',
      serves: WATCHING_ALL,
      caution: 'last',
      palette: true,
      run: openBacklog,
    },
  ],
  sync: syncTaskCursor,
  machine: (scene) => taskAtCursor(scene)?.machine ?? null,
  aim: ({ view }) => view.task ?? '',
  body: backlogBody,
  wheel: { moves: 'backlog', byEntry: true },
  keepsLastHint: true,
};
