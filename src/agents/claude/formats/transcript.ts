/** Turns what Claude Code says and does into items, for the session and for each sub-agent. */

import type { ItemContent, ItemStatus } from '../../../model/item.ts';
import type { Emit } from '../../contract.ts';
import { CHECKLIST_TOOLS, Checklist } from './checklist.ts';
import type { Assistant, StreamEvent, ToolResult, ToolUse } from './protocol.ts';
import { blocksOf, type Said } from './protocol.ts';
import { finishedItem, startedItem } from './tools.ts';

type Prose = 'text' | 'reasoning';

/** A reply's blocks have no ids, so they are numbered. That gives the same ids in the stream and in the history. */
interface Reply {
  id: string;
  finishedBlocks: Record<Prose, number>;
}

export class Transcript {
  /** The latest reply of each sub-agent, and under null the session's own. */
  private readonly replies = new Map<string | null, Reply>();
  private readonly calls = new Map<string, { use: ToolUse; item: ItemContent }>();
  /** Those of the calls whose command outlasts their result. */
  private readonly background = new Set<string>();
  private readonly checklist = new Checklist();
  /** Changes to a checklist that follow each other are shown as one item. */
  private lastItem: ItemContent | null = null;
  private streaming: ItemContent | null = null;

  constructor(
    private readonly cwd: string,
    private readonly emit: Emit,
  ) {}

  /** Only the session's own replies are streamed. */
  stream(event: StreamEvent, thinkingDisplay?: string | null): void {
    if (event.type === 'message_start') {
      this.cutStream();
      this.replyOf(null, event.message.id);
    }
    if (event.type !== 'content_block_delta') return;
    const reply = this.replies.get(null);
    const text = event.delta.text ?? event.delta.thinking;
    if (!reply || !text) return;
    const kind = event.delta.text ? 'text' : 'reasoning';
    const id = blockId(reply, kind);
    if (this.streaming?.id === id) {
      this.streaming = { ...this.streaming, text: this.streaming.text + text };
      this.emit({ type: 'delta', item: id, text });
    } else {
      const item = {
        kind,
        id,
        subagent: null,
        status: 'running',
        text,
        ...noteMark(kind, thinkingDisplay),
      } as const;
      this.streaming = item;
      this.show(item);
    }
  }

  add(said: Said): void {
    for (const block of blocksOf(said)) {
      if (said.type === 'user') {
        if (block?.type === 'tool_result') this.finishCall(block, said.tool_use_result);
      } else if (block?.type === 'tool_use') this.startCall(block, said.agent_id);
      else if (block?.type === 'thinking') this.finishProse(said, 'reasoning', block.thinking);
      // The turn's outcome reports a failure of the session's own, in the same words as on other agents.
      else if (block?.type === 'text' && (!said.error || said.agent_id))
        this.finishProse(said, 'text', block.text);
    }
  }

  commandOf(call: string): string | undefined {
    const item = this.calls.get(call)?.item;
    return item?.kind === 'command' ? item.text : undefined;
  }

  /** The output so far of a command that is still running. */
  showOutput(call: string, output: string): void {
    const known = this.calls.get(call);
    if (known?.item.kind !== 'command' || known.item.output === output) return;
    const before = known.item.output;
    known.item = { ...known.item, output };
    if (output.startsWith(before))
      this.emit({ type: 'delta', item: call, text: output.slice(before.length) });
    else this.emit({ type: 'item', item: known.item });
  }

  /** A command in the background has had its result already. One in the foreground gets it next. */
  endCommand(call: string, status: ItemStatus, durationMs: number | null): void {
    const known = this.calls.get(call);
    if (known?.item.kind !== 'command') return;
    known.item = { ...known.item, status, durationMs };
    this.emit({ type: 'item', item: known.item });
    if (this.background.delete(call)) this.calls.delete(call);
  }

  /** What a sub-agent was doing when it ended gets no result. */
  endSubagent(subagent: string): void {
    this.replies.delete(subagent);
    for (const [id, { item }] of this.calls) {
      if (item.subagent !== subagent || this.background.has(id)) continue;
      this.calls.delete(id);
      this.show({ ...item, status: 'interrupted' });
    }
  }

  /** A reply that broke off is asked for again, under a new id. */
  private cutStream(): void {
    if (this.streaming) this.emit({ type: 'item', item: { ...this.streaming, status: 'interrupted' } });
    this.streaming = null;
  }

  private finishProse(said: Assistant, kind: Prose, text: string): void {
    const { agent_id: subagent, message, aborted } = said;
    const mark = noteMark(kind, said.thinking_display ?? said.thinkingDisplay);
    const reply = this.replyOf(subagent, message.id);
    const id = blockId(reply, kind);
    reply.finishedBlocks[kind] += 1;
    if (this.streaming?.id === id) this.streaming = null;
    if (text) this.show({ kind, id, subagent, status: aborted ? 'interrupted' : 'done', text, ...mark });
  }

  private startCall(use: ToolUse, subagent: string | null): void {
    const item = startedItem(use, subagent, this.cwd);
    this.calls.set(use.id, { use, item });
    if (!isShownByItsEffect(use)) this.show(item);
  }

  private finishCall(result: ToolResult, details: unknown): void {
    const call = this.calls.get(result.tool_use_id);
    if (!call) return;
    const { use } = call;
    const item = finishedItem(call.item, result, details);
    if (item.status === 'running' && call.item.status === 'running') {
      this.background.add(use.id);
      return;
    }
    this.calls.delete(use.id);
    if (item.status === 'running') return;
    if (result.is_error || !isShownByItsEffect(use)) this.show(item);
    else if (CHECKLIST_TOOLS.has(use.name)) this.showChecklist(use, item.subagent, details);
  }

  private showChecklist(use: ToolUse, subagent: string | null, details: unknown): void {
    const { lastItem } = this;
    const continues =
      lastItem?.kind === 'plan' && lastItem.steps.length > 0 && lastItem.subagent === subagent;
    const steps = this.checklist.after(use, details);
    this.show({
      kind: 'plan',
      id: continues ? lastItem.id : use.id,
      subagent,
      status: 'done',
      text: '',
      steps,
    });
  }

  private replyOf(subagent: string | null, id: string): Reply {
    const latest = this.replies.get(subagent);
    const reply = latest?.id === id ? latest : { id, finishedBlocks: { text: 0, reasoning: 0 } };
    this.replies.set(subagent, reply);
    return reply;
  }

  private show(item: ItemContent): void {
    this.lastItem = item;
    this.emit({ type: 'item', item });
  }
}

function noteMark(kind: Prose, thinkingDisplay: string | null | undefined) {
  return kind === 'reasoning' && thinkingDisplay === 'updates' ? { isNote: true } : {};
}

function blockId({ id, finishedBlocks }: Reply, kind: Prose): string {
  return `${id}:${kind}:${finishedBlocks[kind]}`;
}

/** A sub-agent or a checklist stands in the place of the call, unless that fails. */
function isShownByItsEffect({ name }: ToolUse): boolean {
  return name === 'Agent' || CHECKLIST_TOOLS.has(name);
}
