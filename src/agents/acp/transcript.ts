/** Turns the updates of one ACP session, the root or a sub-agent, into items. */

import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { ContentChunk, PlanEntry, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { elide, type ItemContent, type ItemStatus } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Clock } from '../../system/clock.ts';
import type { Emit } from '../contract.ts';
import { stepStatus } from '../items.ts';
import { pathOf, textOf } from './content.ts';
import type { AskedCall } from './protocol.ts';
import { ToolCall } from './tool-call.ts';

interface Passage {
  id: string;
  kind: 'text' | 'reasoning';
  messageId: string | null;
  text: string;
}

export class Transcript {
  /** The written plan of this turn, or else the last thing said in it. */
  conclusion = '';
  isInterrupted = false;
  private hasCallEndedSinceInterrupt = false;
  private hasWrittenPlan = false;
  private turn = randomUUID();
  private passage: Passage | null = null;
  private readonly calls = new Map<string, ToolCall>();

  constructor(
    private readonly subagent: string | null,
    readonly cwd: string,
    private readonly emit: Emit,
    private readonly clock: Clock,
  ) {}

  /** Whether the interrupt met a tool call, and not the model's answer. */
  get wasCutInCall(): boolean {
    return (
      this.hasCallEndedSinceInterrupt || [...this.calls.values()].some(({ status }) => status === 'running')
    );
  }

  beginTurn(): void {
    this.endPassage('done');
    this.turn = randomUUID();
    this.conclusion = '';
    this.hasWrittenPlan = false;
    this.isInterrupted = false;
    this.hasCallEndedSinceInterrupt = false;
    for (const [id, call] of this.calls) if (call.status !== 'running') this.calls.delete(id);
  }

  /** A command may go on after a turn that completed. */
  endTurn(status: 'done' | 'interrupted'): void {
    this.endPassage(status);
    for (const call of this.calls.values()) {
      if (call.status !== 'running' || (status === 'done' && call.kind === 'execute' && !call.isDenied))
        continue;
      call.finish(call.isDenied ? 'denied' : status, this.clock.now());
      this.show(call.toItem(this.subagent));
    }
  }

  apply(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        this.extend('text', update);
        break;
      case 'agent_thought_chunk':
        this.extend('reasoning', update);
        break;
      case 'tool_call':
        if (this.calls.get(update.toolCallId)?.status !== 'running') this.calls.delete(update.toolCallId);
        this.updateCall(this.callFor(update.toolCallId), update);
        break;
      case 'tool_call_update': {
        const call = this.calls.get(update.toolCallId);
        if (call) this.updateCall(call, update);
        break;
      }
      case 'plan':
        this.showPlan('', '', update.entries);
        break;
      case 'plan_update': {
        const { plan } = update;
        if (plan.type === 'items') this.showPlan(plan.planId, '', plan.entries);
        else this.showPlan(plan.planId, plan.content, []);
        break;
      }
    }
  }

  /** The call that a request is about. Some agents announce it by the request alone. */
  askedAbout(asked: AskedCall, tellsInput = false): ToolCall {
    const isNew = !this.calls.has(asked.toolCallId);
    const call = this.callFor(asked.toolCallId);
    if (isNew || tellsInput) call.update(asked);
    call.keepFiles(call.asAsked(asked).files);
    this.show(call.toItem(this.subagent));
    return call;
  }

  private callFor(id: string): ToolCall {
    const known = this.calls.get(id);
    if (known) return known;
    this.endPassage('done');
    const call = new ToolCall(this.cwd, this.clock.now());
    this.calls.set(id, call);
    return call;
  }

  private updateCall(call: ToolCall, update: ToolCallUpdate): void {
    const before = call.toItem(this.subagent);
    call.update(update);
    if (call.status === 'running' && (update.status === 'completed' || update.status === 'failed')) {
      // The protocol has no status for a call that was cut short, and a killed command may count as completed.
      const wasCut = this.isInterrupted && (update.status === 'failed' || call.kind === 'execute');
      const status = wasCut ? 'interrupted' : update.status === 'failed' ? 'failed' : 'done';
      call.finish(status, this.clock.now());
      this.hasCallEndedSinceInterrupt = this.isInterrupted;
    }
    const item = call.toItem(this.subagent);
    const added = addedOutput(before, item);
    if (added) this.emit({ type: 'delta', item: item.id, text: added });
    else if (!isDeepStrictEqual(before, item)) this.show(item);
  }

  private extend(kind: Passage['kind'], { content, messageId = null }: ContentChunk): void {
    const path = pathOf(content);
    if (path && content.type === 'image') {
      this.endPassage('done');
      const place = { id: randomUUID(), subagent: this.subagent, status: 'done' } as const;
      this.show({ ...place, kind: 'tool', text: 'image', input: '', output: '', paths: [path] });
      return;
    }
    const text = textOf(content);
    if (text === '') return;
    if (this.passage?.kind !== kind || this.passage.messageId !== messageId) {
      this.endPassage('done');
      this.passage = { id: randomUUID(), kind, messageId, text: '' };
      this.show({ id: this.passage.id, kind, subagent: this.subagent, status: 'running', text: '' });
    }
    this.passage.text = elide(this.passage.text + text, LIMITS.itemLength);
    this.emit({ type: 'delta', item: this.passage.id, text });
  }

  /** Nothing marks the end of a text but whatever comes next. */
  private endPassage(status: ItemStatus): void {
    if (!this.passage) return;
    const { id, kind, text } = this.passage;
    this.passage = null;
    if (kind === 'text' && !this.hasWrittenPlan) this.conclusion = text;
    this.show({ id, kind, subagent: this.subagent, status, text });
  }

  private showPlan(planId: string, text: string, entries: PlanEntry[]): void {
    this.endPassage('done');
    if (text) {
      this.conclusion = text;
      this.hasWrittenPlan = true;
    }
    const steps = entries.map(({ content, status }) => ({ text: content, status: stepStatus(status) }));
    const id = `plan:${this.turn}:${planId}`;
    this.show({ id, kind: 'plan', subagent: this.subagent, status: 'done', text, steps });
  }

  private show(item: ItemContent): void {
    this.emit({ type: 'item', item });
  }
}

/** Each update repeats the whole output. This is the new part, if nothing else has changed. */
function addedOutput(before: ItemContent, now: ItemContent): string {
  if (now.status !== 'running' || !('output' in before && 'output' in now)) return '';
  const onlyGrew =
    now.output.startsWith(before.output) && isDeepStrictEqual({ ...before, output: now.output }, now);
  return onlyGrew ? now.output.slice(before.output.length) : '';
}
