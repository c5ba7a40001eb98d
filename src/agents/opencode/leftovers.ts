/**
 * What a session's commands have left running, as with `npm start &`. OpenCode keeps no record of that,
 * so it is told by the variables that each process has inherited.
 */
import { isDeepStrictEqual } from 'node:util';
import type { BackgroundTask } from '../../model/background.ts';
import type { Cancel, Clock } from '../../system/clock.ts';
import {
  havingVariables,
  isRunning,
  listProcesses,
  type ProcessEntry,
  type ProcessIdentity,
  variablesOf,
} from '../../system/process-table.ts';
import { endProcesses } from '../../system/processes.ts';
import type { Emit } from '../contract.ts';
import { CALL_VARIABLE } from './plugin.ts';
import type { Part } from './protocol.ts';
import { asWritten } from './shell-guard.ts';

const POLL_MS = 2000;

export class Leftovers {
  /** By tool call. A process's own arguments are not shown, as they may hold the values of variables. */
  private readonly commands = new Map<string, { text: string; isRunning: boolean }>();
  private processes = new Map<string, ProcessIdentity[]>();
  private tasks: BackgroundTask[] = [];
  private cancelPoll: Cancel = () => {};

  constructor(
    private readonly session: string,
    private readonly emit: Emit,
    private readonly clock: Clock,
    /** For a process that does not name its call. */
    private readonly callOf?: (entry: ProcessEntry, variables: NodeJS.ProcessEnv) => string | undefined,
  ) {}

  get isCommandRunning(): boolean {
    return [...this.commands.values()].some(({ isRunning }) => isRunning);
  }

  take(part: Part): void {
    if (part.type !== 'tool' || part.tool !== 'bash') return;
    const { input, status } = part.state;
    if (typeof input.command === 'string')
      this.commands.set(part.callID, { text: asWritten(input.command), isRunning: status === 'running' });
  }

  look(): void {
    this.cancelPoll();
    if (this.commands.size === 0) return;
    this.processes = this.find();
    const tasks = [...this.processes.keys()].map((id) => ({
      id,
      kind: 'command' as const,
      text: this.commands.get(id)?.text ?? 'a command of an earlier turn',
    }));
    if (!isDeepStrictEqual(tasks, this.tasks)) this.emit({ type: 'background', tasks });
    this.tasks = tasks;
    if (tasks.length > 0) this.poll();
  }

  /** Without an id, all of them. */
  async stop(id?: string): Promise<void> {
    if (this.commands.size === 0) return;
    const found = [...this.find()].filter(([call]) => id === undefined || call === id);
    await endProcesses(found.flatMap(([, processes]) => processes));
    this.look();
  }

  forget(): void {
    this.cancelPoll();
    this.commands.clear();
  }

  private poll(): void {
    this.cancelPoll = this.clock.after(POLL_MS, () =>
      [...this.processes.values()].flat().every(isRunning) ? this.poll() : this.look(),
    );
  }

  private find(): Map<string, ProcessIdentity[]> {
    const found = new Map<string, ProcessIdentity[]>();
    for (const entry of havingVariables(listProcesses(), `REEVE_SESSION=${this.session}`)) {
      const variables = variablesOf(entry.pid);
      const call = variables[CALL_VARIABLE] ?? this.callOf?.(entry, variables);
      if (!call || entry.pid === process.pid || this.commands.get(call)?.isRunning) continue;
      found.set(call, [...(found.get(call) ?? []), entry]);
    }
    return found;
  }
}
