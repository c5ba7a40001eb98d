import type { BacklogStatus, TaskStatus } from '../../../src/model/backlog.ts';
import { NOTHING_SPENT } from '../../../src/model/spending.ts';

export function task(id: string, fields: Partial<TaskStatus> = {}): TaskStatus {
  return {
    backlog: 'night',
    id,
    title: `Add ${id}`,
    agent: 'codex',
    state: 'waiting',
    session: null,
    after: [],
    land: 'merge',
    reason: 'Waits for a free place.',
    commit: null,
    spent: NOTHING_SPENT,
    startedAt: null,
    endedAt: null,
    ...fields,
  };
}

export function backlog(tasks: TaskStatus[], fields: Partial<BacklogStatus> = {}): BacklogStatus {
  return { id: 'night', spent: NOTHING_SPENT, tasks, ...fields };
}
