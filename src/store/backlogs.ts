import { BacklogRecord, TaskRecord } from '../model/backlog-record.ts';
import type { Database } from './database.ts';

/** A task that cannot be read is left out. Loading it again repeats nothing, as it finds its run. */
export class BacklogRows {
  constructor(private readonly db: Database) {}

  all(): BacklogRecord[] {
    return this.db.readableDocuments(BacklogRecord, 'SELECT data FROM backlogs ORDER BY rowid');
  }

  tasksOf(backlog: string): TaskRecord[] {
    return this.db.readableDocuments(
      TaskRecord,
      'SELECT data FROM tasks WHERE backlog = ? ORDER BY id',
      backlog,
    );
  }

  save(backlog: BacklogRecord): void {
    this.db.run(
      'INSERT INTO backlogs (id, data) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data',
      ...[backlog.id, JSON.stringify(backlog)],
    );
  }

  saveTask(task: TaskRecord): void {
    const sql = 'REPLACE INTO tasks (backlog, id, data) VALUES (?, ?, ?)';
    this.db.run(sql, task.backlog, task.id, JSON.stringify(task));
  }

  remove(backlog: string): void {
    this.db.run('DELETE FROM backlogs WHERE id = ?', backlog);
  }
}
