/** Codex makes no item of a command that its sandbox stops at once, or that it refuses to run. Only hooks tell of them. */

import { describeFiles } from '../../model/file-change.ts';
import type { ItemStatus } from '../../model/item.ts';
import type { RequestContent } from '../../model/request.ts';
import type { Emit } from '../contract.ts';
import { delegationWords } from '../delegation-calls.ts';
import { shellRetrievals } from '../shell-retrievals.ts';
import type { ConfinedCommands } from './confined-commands.ts';
import { commandOf, type GateCall } from './gate-calls.ts';
import type { Notification } from './protocol.ts';
import type { Thread } from './thread.ts';

const NOT_RUN =
  'Codex did not run this: one of its rules or the mode forbids it, or it could not be started.';

interface Pending {
  call: GateCall;
  /** Codex has said that its hook is through. Files can be ahead of notifications, which come in order. */
  hasPassed: boolean;
}

export class UnreportedCommands {
  private readonly pending = new Map<string, Pending>();
  private readonly outputs = new Map<string, string>();
  private readonly known = new Set<string>();

  constructor(
    private readonly threadOf: (call: GateCall) => Thread,
    private readonly confined: ConfinedCommands,
    private readonly emit: Emit,
  ) {}

  reported(id: string): void {
    this.known.add(id);
    this.pending.delete(id);
  }

  note(call: GateCall): void {
    const { tool_use_id: id, tool_name, tool_response, stage, agent_id } = call;
    // A sub-agent that ran while the supervisor was down may be gone, with the items that Codex did make.
    if (tool_name !== 'Bash' || this.known.has(id) || (stage === 'passed' && agent_id)) return;
    if (stage === 'ended') this.outputs.set(id, typeof tool_response === 'string' ? tool_response : '');
    else this.pending.set(id, { call, hasPassed: false });
  }

  observe(thread: Thread, { method, params }: Notification): void {
    if (method === 'item/started' || method === 'item/completed') this.reported(params.item.id);
    if (method === 'turn/completed') this.turnEnded(thread, params.turn.status === 'interrupted');
    for (const [id, entry] of this.pending) {
      if (method === 'hook/completed' && params.run.id.endsWith(`:${id}`)) {
        entry.hasPassed = true;
        if (params.run.eventName === 'postToolUse' && this.outputs.has(id)) this.finish(entry.call, 'denied');
      }
      // It comes once the tools that the model has called have all returned.
      const isOver = method === 'thread/tokenUsage/updated' && this.threadOf(entry.call) === thread;
      if (isOver && entry.hasPassed) this.finish(entry.call, 'denied');
    }
  }

  turnEnded(thread: Thread, wasInterrupted = false): void {
    for (const { call } of this.pending.values()) {
      if (this.threadOf(call) === thread) this.finish(call, wasInterrupted ? 'interrupted' : 'denied');
    }
    if (thread.subagent || this.pending.size > 0) return;
    this.known.clear();
    this.outputs.clear();
  }

  showRefused(call: GateCall, content: RequestContent, reason: string): void {
    const common = { ...this.placeOf(call), status: 'denied' } as const;
    if (content.kind === 'edit') {
      const { files } = content;
      this.emit({ type: 'item', item: { ...common, kind: 'edit', text: describeFiles(files), files } });
    } else if (content.kind === 'tool') {
      const { tool, input } = content;
      const words = delegationWords(tool, call.tool_input);
      this.emit({
        type: 'item',
        item: { ...common, ...words, kind: 'tool', text: tool, input, output: reason },
      });
    } else {
      this.showCommand(call, 'denied', reason);
    }
  }

  private finish(call: GateCall, unlessRun: ItemStatus): void {
    const output = this.outputs.get(call.tool_use_id);
    this.pending.delete(call.tool_use_id);
    this.outputs.delete(call.tool_use_id);
    if (output === undefined) {
      this.showCommand(call, unlessRun, unlessRun === 'denied' ? NOT_RUN : '');
      return;
    }
    this.confined.ran(this.threadOf(call), call.tool_use_id, commandOf(call), call.cwd);
    this.showCommand(call, 'failed', output);
  }

  private showCommand(call: GateCall, status: ItemStatus, output: string): void {
    const command = {
      kind: 'command',
      text: commandOf(call),
      ...shellRetrievals(commandOf(call), call.cwd),
      output,
      exitCode: null,
      durationMs: null,
    } as const;
    this.emit({ type: 'item', item: { ...this.placeOf(call), ...command, status } });
  }

  private placeOf(call: GateCall) {
    const thread = this.threadOf(call);
    return { id: thread.itemId(call.tool_use_id), subagent: thread.subagent ? thread.id : null };
  }
}
