/** Claude Code keeps a checklist either with one tool that takes it whole, or with two that change a task each. */

import { z } from 'zod';
import type { PlanStep } from '../../../model/item.ts';
import { stepStatus } from '../../items.ts';
import type { ToolUse } from './protocol.ts';

export const CHECKLIST_TOOLS = new Set(['TodoWrite', 'TaskCreate', 'TaskUpdate']);

const Todos = z.object({ todos: z.array(z.object({ content: z.string(), status: z.string() })) });
const Created = z.object({ task: z.object({ id: z.string(), subject: z.string() }) });
const Update = z.object({
  taskId: z.string(),
  subject: z.string().optional(),
  status: z.string().optional(),
});

export class Checklist {
  private readonly tasks = new Map<string, PlanStep>();

  /** The whole list after a call that succeeded. */
  after({ input }: ToolUse, details: unknown): PlanStep[] {
    const todos = Todos.safeParse(input).data?.todos;
    if (todos) return todos.map(({ content, status }) => ({ text: content, status: stepStatus(status) }));
    const created = Created.safeParse(details).data?.task;
    if (created) this.tasks.set(created.id, { text: created.subject, status: 'pending' });
    const update = Update.safeParse(input).data;
    if (update) this.update(update);
    return [...this.tasks.values()];
  }

  private update({ taskId, subject, status }: z.infer<typeof Update>): void {
    const task = this.tasks.get(taskId) ?? { text: `Task ${taskId}`, status: 'pending' };
    if (status === 'deleted') this.tasks.delete(taskId);
    else
      this.tasks.set(taskId, {
        text: subject ?? task.text,
        status: status ? stepStatus(status) : task.status,
      });
  }
}
