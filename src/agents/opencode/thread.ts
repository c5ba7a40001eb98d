import type { ItemContent } from '../../model/item.ts';
import type { Clock } from '../../system/clock.ts';
import type { Emit, TurnOutcome } from '../contract.ts';
import type { Subagent } from '../items.ts';
import { proposedPlan } from '../requests.ts';
import type { Api } from './api.ts';
import { failureOf, outcomeOf } from './failures.ts';
import { pathOf } from './generated.ts';
import { type Directories, outputAddedSince, type RequestNotes, toItem } from './items.ts';
import type { Failure, Part, Reply, ToolPart } from './protocol.ts';
import type { CallRef } from './requests.ts';

/** What all parts of one session's adapter work with. */
export interface SessionContext<Client = Api> extends Directories {
  api: Client;
  emit: Emit;
  clock: Clock;
}

/** One of OpenCode's sessions, which is Reeve's session or a sub-agent of it, and its present turn. */
export class Thread {
  isRunning = false;
  /** An error that no reply carries, such as an unknown model. */
  failure: Failure | undefined;
  latest: Reply | undefined;
  /** The words of the latest reply, by part. */
  private readonly said = new Map<string, string>();
  private readonly replies = new Map<string, Reply>();
  private readonly runningCalls = new Map<string, ToolPart>();
  private readonly notes = new Map<string, RequestNotes>();

  constructor(
    readonly id: string,
    readonly subagent: Subagent | null,
    private readonly context: Directories & Pick<SessionContext, 'emit'>,
  ) {}

  /** After an error or an interrupt OpenCode reports `idle` twice, the first time while the reply is still open. */
  get hasOpenReply(): boolean {
    return this.latest !== undefined && this.latest.time.completed === undefined;
  }

  get outcome(): TurnOutcome {
    const failure = this.latest?.error ?? this.failure ?? (this.latest && failureOf(this.latest));
    if (failure) return outcomeOf(failure);
    // An interrupt between two calls of the model leaves no error behind.
    const isWhole = this.latest?.finish && this.latest.finish !== 'tool-calls' && !this.hasOpenReply;
    return { status: isWhole ? 'completed' : 'interrupted' };
  }

  /** OpenCode's plan mode only forbids edits. The plan is whatever the model said last. */
  proposePlan(): void {
    const plan = [...this.said.values()].join('\n\n').trim();
    if (this.latest?.agent !== 'plan' || !plan) return;
    this.context.emit({ type: 'request', request: proposedPlan(`plan:${this.latest.id}`, plan) });
  }

  forgetTurn(): void {
    this.failure = undefined;
    this.latest = undefined;
    for (const table of [this.said, this.replies, this.runningCalls, this.notes]) table.clear();
  }

  takeReply(reply: Reply): void {
    this.replies.set(reply.id, reply);
    if (this.latest && reply.time.created < this.latest.time.created) return;
    if (reply.id !== this.latest?.id) {
      this.said.clear();
      // OpenCode has got over it, as when it compacts a context that was full.
      this.failure = undefined;
    }
    this.latest = reply;
  }

  takeDelta(message: string, part: string, text: string): void {
    if (this.replies.get(message)?.summary === false) this.context.emit({ type: 'delta', item: part, text });
  }

  takePart(part: Part): void {
    const reply = this.replies.get(part.messageID);
    const place = { id: part.id, subagent: this.subagent ? this.id : null, status: 'done' as const };
    if (!reply) {
      if (this.subagent && part.type === 'text' && !part.synthetic)
        this.show({ ...place, kind: 'message', mode: 'follow-up', text: part.text });
    } else if (part.type === 'tool') {
      this.takeCall(part);
    } else if (part.type === 'file') {
      const paths = [pathOf(part, this.context.generated)];
      this.show({ ...place, kind: 'tool', text: part.mime, input: '', output: '', paths });
    } else if ((part.type === 'text' || part.type === 'reasoning') && !reply.summary) {
      if (part.type === 'text' && reply.id === this.latest?.id) this.said.set(part.id, part.text);
      const ended = reply.error || this.failure ? 'interrupted' : 'done';
      this.show({ ...place, kind: part.type, text: part.text, status: part.time?.end ? ended : 'running' });
    }
  }

  /** Passes over what would replace an item with less than was shown when it happened. */
  takeStoredPart(part: Part, isAtWork: boolean): void {
    // A text is stored only when it is whole, and a `write` without its diff.
    if ((part.type === 'text' || part.type === 'reasoning') && part.time && !part.time.end) return;
    if (part.type === 'tool' && part.tool === 'write' && part.state.status !== 'running') return;
    // A call that a crash of OpenCode cut off stays `running` for good.
    if (part.type === 'tool' && part.state.status === 'running' && !isAtWork) return;
    this.takePart(part);
  }

  findCall({ messageID, callID }: CallRef): ToolPart | undefined {
    return [...this.runningCalls.values()].find(
      (call) => call.messageID === messageID && call.callID === callID,
    );
  }

  note(call: ToolPart, notes: RequestNotes): void {
    this.notes.set(call.id, { ...this.notes.get(call.id), ...notes });
    const running = this.runningCalls.get(call.id);
    if (running && notes.files) this.showCall(running);
  }

  private takeCall(call: ToolPart): void {
    const before = this.runningCalls.get(call.id);
    const isRunning = call.state.status === 'running';
    if (isRunning) this.runningCalls.set(call.id, call);
    else this.runningCalls.delete(call.id);
    if (before && isRunning) {
      const text = call.tool === 'bash' ? outputAddedSince(before, call) : '';
      if (text) this.context.emit({ type: 'delta', item: call.id, text });
    } else {
      this.showCall(call);
    }
  }

  private showCall(call: ToolPart): void {
    const subagent = this.subagent ? this.id : null;
    const prompt = this.replies.get(call.messageID)?.parentID ?? this.id;
    const item = toItem(call, { ...this.context, ...this.notes.get(call.id), subagent, prompt });
    if (item) this.show(item);
  }

  private show(item: ItemContent): void {
    this.context.emit({ type: 'item', item });
  }
}
