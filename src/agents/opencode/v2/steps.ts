import type { Leftovers } from '../leftovers.ts';
import type { Reply, ToolPart } from '../protocol.ts';
import type { SessionContext, Thread } from '../thread.ts';
import type { Event, Step, ToolCall } from './protocol.ts';
import type { Shells } from './shells.ts';
import { partOf, partsOf, replyOf, wordsId } from './translate.ts';

/** Puts one thread's steps together from their events, each of which tells only what has changed. */
export class Steps {
  /** What the present steps answer. Each prompt has one checklist. */
  prompt = '';
  private step: Omit<Step, 'type' | 'content'> | undefined;
  private readonly calls = new Map<string, { call: ToolCall; messageID: string }>();

  constructor(
    private readonly thread: Thread,
    private readonly context: SessionContext<unknown>,
    private readonly shells: Shells,
    private readonly leftovers: Leftovers,
  ) {}

  /** Returns the reply, if the event has changed that. */
  take(event: Event): Reply | undefined {
    const { type, data } = event;
    const now = this.context.clock.now();
    switch (type) {
      case 'session.step.started':
        return this.setStep({ ...data, id: data.assistantMessageID, time: { created: now } });
      case 'session.step.ended':
      case 'session.step.failed':
        if (this.step?.id !== data.assistantMessageID) return undefined;
        return this.setStep({ ...this.step, ...data, time: { ...this.step.time, completed: now } });
      default:
        this.takePart(event, now);
        return undefined;
    }
  }

  private takePart({ type, data }: Event, now: number): void {
    switch (type) {
      case 'session.text.started':
      case 'session.reasoning.started':
        this.showWords(type, data, '', undefined);
        return;
      case 'session.text.ended':
      case 'session.reasoning.ended':
        this.showWords(type, data, data.text, now);
        return;
      case 'session.text.delta':
      case 'session.reasoning.delta': {
        const id = wordsId(data.assistantMessageID, kindOf(type), data.ordinal);
        this.thread.takeDelta(data.assistantMessageID, id, data.delta);
        return;
      }
      case 'session.tool.input.started': {
        const state = { status: 'streaming' as const, input: {}, metadata: {} };
        const call = { type: 'tool' as const, id: data.id, name: data.name, state, time: { created: now } };
        this.calls.set(data.id, { call, messageID: data.assistantMessageID });
        return;
      }
      case 'session.tool.called':
        this.change(data.id, { status: 'running', input: data.input });
        return;
      case 'session.tool.progress':
        if (typeof data.metadata.shellID === 'string') this.follow(data.id, data.metadata.shellID);
        this.change(data.id, { metadata: data.metadata });
        return;
      case 'session.tool.success':
      case 'session.tool.failed': {
        const { id, content, metadata, error } = data;
        this.change(id, { status: error ? 'error' : 'completed', content, metadata, error }, now);
        this.calls.delete(id);
        return;
      }
    }
  }

  /** Takes in a stored step. Of an earlier turn, only its commands matter: they may have left something running. */
  replay(step: Step, isOfLatestTurn: boolean, isNews: boolean, isAtWork: boolean): void {
    const isLive = isOfLatestTurn && isAtWork;
    if (isOfLatestTurn) this.setStep(step);
    for (const call of step.content) {
      const isOpen = call.type === 'tool' && ['streaming', 'running'].includes(call.state.status);
      if (isOpen && isLive) this.calls.set(call.id, { call, messageID: step.id });
    }
    for (const part of partsOf(step, this.thread.id, this.context.cwd)) {
      if (isLive || (part.type === 'tool' && part.state.status !== 'running')) this.leftovers.take(part);
      if (isOfLatestTurn && isNews) this.thread.takeStoredPart(part, isAtWork);
    }
  }

  /** For a command that began while nobody listened. */
  rejoin(shellID: string, command: string): void {
    const found = [...this.calls.values()].find(({ call }) => call.state.input.command === command);
    if (found) this.follow(found.call.id, shellID);
  }

  find(callID: string): ToolPart | undefined {
    const { call, messageID = '' } = this.calls.get(callID) ?? {};
    return call && partOf(call, { sessionID: this.thread.id, messageID, cwd: this.context.cwd });
  }

  /** For when the turn is over. */
  cutOff(): void {
    const error = { type: 'aborted', message: '' };
    for (const [id, { call }] of this.calls)
      if (call.state.status === 'running') this.change(id, { status: 'error', error });
    this.calls.clear();
  }

  private follow(callID: string, shellID: string): void {
    this.shells.follow(shellID, callID, {
      isRunning: () => this.calls.has(callID),
      show: (output) => this.change(callID, { metadata: { output } }),
    });
  }

  private setStep(step: Omit<Step, 'type' | 'content'>): Reply {
    this.step = step;
    const reply = replyOf(step, this.thread.id, this.prompt);
    this.thread.takeReply(reply);
    return reply;
  }

  private showWords(
    event: string,
    { assistantMessageID: messageID, ordinal }: { assistantMessageID: string; ordinal: number },
    text: string,
    end: number | undefined,
  ): void {
    const type = kindOf(event);
    const place = { id: wordsId(messageID, type, ordinal), sessionID: this.thread.id, messageID };
    this.thread.takePart({ ...place, type, text, synthetic: false, time: { end } });
  }

  private change(id: string, changes: Partial<ToolCall['state']>, completed?: number): void {
    const call = this.calls.get(id)?.call;
    if (!call) return;
    call.state = { ...call.state, ...changes, metadata: { ...call.state.metadata, ...changes.metadata } };
    call.time.completed = completed;
    const part = this.find(id);
    if (!part) return;
    this.leftovers.take(part);
    this.thread.takePart(part);
  }
}

function kindOf(event: string): 'text' | 'reasoning' {
  return event.startsWith('session.text.') ? 'text' : 'reasoning';
}
