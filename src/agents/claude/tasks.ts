/** Claude Code's tasks: its sub-agents, and the commands that run for long or in the background. */
import { z } from 'zod';
import type { BackgroundTask } from '../../model/background.ts';
import type { ItemStatus } from '../../model/item.ts';
import { type Clock, sleep } from '../../system/clock.ts';
import type { Emit } from '../contract.ts';
import type { TaskEnded, TaskStarted, TasksChanged } from './formats/protocol.ts';
import type { Transcript } from './formats/transcript.ts';
import type { ClaudeProcess } from './process.ts';

const OUTPUT_POLL_MS = 1000;
const SUBAGENT = /agent|teammate|workflow/;

const TaskOutput = z.object({ output: z.string() });

export class Tasks {
  private readonly running = new Map<string, TaskStarted>();
  private backgrounded: TasksChanged['tasks'] = [];

  constructor(
    private readonly transcript: Transcript,
    private readonly clock: Clock,
    private readonly emit: Emit,
  ) {}

  get workingSubagents(): number {
    return [...this.running.values()].filter(isSubagent).length;
  }

  get isIdle(): boolean {
    return this.running.size === 0;
  }

  callOf(task: string): string | undefined {
    return this.running.get(task)?.tool_use_id ?? undefined;
  }

  /** Its commands and monitors that no turn waits for. */
  get background(): BackgroundTask[] {
    return this.backgrounded.map(({ task_id: id, description }) => {
      const call = this.running.get(id)?.tool_use_id;
      return { id, kind: 'command', text: (call && this.transcript.commandOf(call)) || description };
    });
  }

  noteBackground({ tasks }: TasksChanged): void {
    this.backgrounded = tasks.filter((task) => !task.ambient && !isSubagent(task));
  }

  async stop(claude: ClaudeProcess, id: string): Promise<void> {
    const isListed = () => this.backgrounded.some((task) => task.task_id === id);
    await claude
      .call((query) => query.stopTask(id))
      .catch((error) => {
        if (isListed()) throw error;
      });
    this.backgrounded = this.backgrounded.filter((task) => task.task_id !== id);
  }

  nameOf(subagent: string): string {
    return this.running.get(subagent)?.description ?? 'sub-agent';
  }

  start(claude: ClaudeProcess, task: TaskStarted): void {
    if (task.ambient) return;
    const { task_id: id, prompt } = task;
    this.running.set(id, task);
    if (!isSubagent(task)) {
      void this.followOutput(claude, task);
      return;
    }
    this.showSubagent(task, 'running');
    if (!prompt) return;
    const place = { id: `prompt:${task.tool_use_id ?? id}`, subagent: id };
    this.emit({
      type: 'item',
      item: { ...place, kind: 'message', mode: 'follow-up', status: 'done', text: prompt },
    });
  }

  async end(claude: ClaudeProcess, ended: TaskEnded): Promise<void> {
    const task = this.running.get(ended.task_id);
    if (!task) return;
    this.running.delete(task.task_id);
    const status =
      ended.status === 'completed' ? 'done' : ended.status === 'stopped' ? 'interrupted' : 'failed';
    if (isSubagent(task)) {
      this.transcript.endSubagent(task.task_id);
      this.showSubagent(task, status);
    } else if (task.tool_use_id) {
      await this.readOutput(claude, task);
      this.transcript.endCommand(task.tool_use_id, status, ended.duration_ms);
    }
  }

  /** An interrupt leaves background commands running. A task that has just ended cannot be stopped. */
  async stopAll(claude: ClaudeProcess): Promise<void> {
    await Promise.allSettled(
      [...this.running.keys()].map((id) => claude.call((query) => query.stopTask(id))),
    );
  }

  /** For when the process has ended. */
  forget(): void {
    this.running.clear();
    this.backgrounded = [];
  }

  /** Claude Code streams no output. */
  private async followOutput(claude: ClaudeProcess, task: TaskStarted): Promise<void> {
    while (this.running.has(task.task_id)) {
      await this.readOutput(claude, task);
      await sleep(this.clock, OUTPUT_POLL_MS);
    }
  }

  private async readOutput(
    claude: ClaudeProcess,
    { task_id: id, tool_use_id: call }: TaskStarted,
  ): Promise<void> {
    const reply = await claude.call((query) => query.getTaskOutput(id)).catch(() => null);
    const output = TaskOutput.safeParse(reply).data?.output;
    if (call && output) this.transcript.showOutput(call, output);
  }

  private showSubagent(
    { task_id: id, parent_task_id: subagent, description: text }: TaskStarted,
    status: ItemStatus,
  ): void {
    this.emit({ type: 'item', item: { kind: 'subagent', id, subagent, status, text } });
  }
}

function isSubagent({ task_type: type = '' }: Pick<TaskStarted, 'task_type'>): boolean {
  return SUBAGENT.test(type);
}
