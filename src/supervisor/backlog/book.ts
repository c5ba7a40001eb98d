/** The stored backlogs, kept in memory. A change is on disk before it shows here. */
import type { TaskKey } from '../../model/backlog.ts';
import { type BacklogRecord, keyOf, type TaskRecord } from '../../model/backlog-record.ts';
import { Problem } from '../../model/problem.ts';
import type { CallProof } from '../../store/calls.ts';
import type { GivenServices } from '../runtime/live-session.ts';

export interface Change {
  backlogs?: BacklogRecord[];
  tasks?: TaskRecord[];
  proof?: CallProof;
}

export class BacklogBook {
  /** Grows with every change. */
  revision = 0;
  private readonly backlogs = new Map<string, BacklogRecord>();
  private readonly tasks = new Map<string, Map<string, TaskRecord>>();
  private readonly ordered = new Map<string, TaskRecord[]>();

  constructor(private readonly services: Pick<GivenServices, 'store' | 'clock'>) {
    const rows = services.store.backlogs;
    for (const backlog of rows.all()) this.note({ backlogs: [backlog], tasks: rows.tasksOf(backlog.id) });
  }

  all(): BacklogRecord[] {
    return [...this.backlogs.values()];
  }

  find(id: string): BacklogRecord | undefined {
    return this.backlogs.get(id);
  }

  backlog(id: string): BacklogRecord {
    const backlog = this.find(id);
    if (backlog) return backlog;
    throw new Problem('not-found', `There is no backlog "${id}". \`reeve backlog ls\` lists them.`);
  }

  /** Each behind all that it comes after. */
  tasksOf(backlog: string): TaskRecord[] {
    const tasks =
      this.ordered.get(backlog) ??
      [...(this.tasks.get(backlog)?.values() ?? [])].sort((a, b) => a.position - b.position);
    this.ordered.set(backlog, tasks);
    return tasks;
  }

  findTask({ backlog, id }: TaskKey): TaskRecord | undefined {
    return this.tasks.get(backlog)?.get(id);
  }

  task(key: TaskKey): TaskRecord {
    const task = this.findTask(key);
    if (task) return task;
    throw new Problem('not-found', `There is no task ${keyOf(key)}. \`reeve backlog ls\` lists them.`);
  }

  /** All or nothing. */
  save({ backlogs = [], tasks: given = [], proof }: Change): void {
    const { store, clock } = this.services;
    const tasks = given.filter((task) => task !== this.findTask(task));
    if (backlogs.length + tasks.length === 0 && !proof) return;
    store.transaction('power-loss', () => {
      for (const backlog of backlogs) store.backlogs.save(backlog);
      for (const task of tasks) store.backlogs.saveTask(task);
      if (proof) store.calls.save(proof, clock.now());
    });
    this.note({ backlogs, tasks });
  }

  update(key: TaskKey, fields: Partial<TaskRecord>): void {
    this.save({ tasks: [{ ...this.task(key), ...fields }] });
  }

  remove(id: string): void {
    const { store } = this.services;
    store.transaction('crash', () => store.backlogs.remove(id));
    this.backlogs.delete(id);
    this.tasks.delete(id);
    this.ordered.delete(id);
    this.revision += 1;
  }

  private note({ backlogs = [], tasks = [] }: Change): void {
    for (const backlog of backlogs) {
      this.backlogs.set(backlog.id, backlog);
      if (!this.tasks.has(backlog.id)) this.tasks.set(backlog.id, new Map());
    }
    for (const task of tasks) {
      this.tasks.get(task.backlog)?.set(task.id, task);
      this.ordered.delete(task.backlog);
    }
    this.revision += 1;
  }
}
