import type { Decision } from '../../model/decision.ts';
import { describeError } from '../../model/problem.ts';
import type { RequestContent } from '../../model/request.ts';
import type { AgentEvent } from '../contract.ts';
import type { Family } from './family.ts';
import { Notification, READ_NOTIFICATIONS } from './protocol.ts';
import { type Translated, translateRequest } from './requests.ts';
import type { Incoming, RequestId } from './rpc.ts';
import type { Lease } from './servers.ts';
import type { Thread } from './thread.ts';

/** Hands what Codex sends to the thread that it is about, in order, and keeps the open requests. */
export class Router {
  private readonly backlog: Incoming[] = [];
  private readonly requests = new Map<string, Translated & { id: RequestId }>();
  /** It hears of each notification before its thread does, and so before the end of a turn is reported. */
  observer: (thread: Thread, notification: Notification) => void = () => {};
  /** Adds to a request what only the session's settings tell. */
  mark: (content: RequestContent) => RequestContent = (content) => content;
  private family: Family | null = null;
  private draining: Promise<void> | null = null;

  constructor(
    private readonly lease: Lease,
    private readonly emit: (event: AgentEvent) => void,
    private readonly isWatched: boolean,
  ) {}

  get openRequests(): string[] {
    return [...this.requests.keys()];
  }

  /** Until this is called, everything waits. */
  async start(family: Family): Promise<void> {
    this.family = family;
    this.drain();
    await this.draining;
  }

  receive(incoming: Incoming): void {
    if (incoming.id === undefined && !READ_NOTIFICATIONS.has(incoming.method)) return;
    this.backlog.push(incoming);
    this.drain();
  }

  contentOf(key: string): RequestContent | undefined {
    return this.requests.get(key)?.content;
  }

  answer(key: string, decision: Decision): void {
    const request = this.requests.get(key);
    this.requests.delete(key);
    if (request) this.lease.rpc.reply(request.id, request.respond(decision));
  }

  skip(why: string): void {
    const text = `Codex sent a message that was ${why}, so it was skipped. If the session seems stuck, interrupt it.`;
    this.emit({ type: 'warning', text });
  }

  private drain(): void {
    const { family, backlog } = this;
    if (!family || this.draining) return;
    for (let next = backlog.shift(); next; next = backlog.shift()) {
      const { threadId } = next.params;
      const thread = threadId ? family.find(threadId) : family.root;
      if (thread === undefined && threadId) {
        this.draining = this.identifyFirst(family, threadId, next);
        return;
      }
      if (thread) this.deliver(thread, next);
    }
  }

  private async identifyFirst(family: Family, threadId: string, incoming: Incoming): Promise<void> {
    try {
      const thread = await family.identify(threadId);
      if (thread) this.deliver(thread, incoming);
    } catch (error) {
      // It may be another session's, so it is not answered; it may be ours, so it is not passed over in silence.
      if (incoming.id !== undefined) this.skip(`a request from an unknown thread (${describeError(error)})`);
    }
    this.draining = null;
    this.drain();
    await this.draining;
  }

  private deliver(thread: Thread, incoming: Incoming): void {
    if (incoming.id !== undefined) {
      this.raise(thread, incoming.id, incoming);
      return;
    }
    const { data: notification } = Notification.safeParse(incoming);
    if (!notification) {
      this.skip(`a ${incoming.method} of an unknown shape`);
    } else if (notification.method === 'serverRequest/resolved') {
      const key = this.keyOf(notification.params.requestId);
      this.requests.delete(key);
      this.emit({ type: 'request-closed', key });
    } else {
      this.observer(thread, notification);
      thread.take(notification);
    }
  }

  private raise(thread: Thread, id: RequestId, incoming: Incoming): void {
    const key = this.keyOf(id);
    if (this.requests.has(key)) return;
    const { content, respond } = translateRequest(incoming, (itemId) => thread.edits.get(itemId));
    // The first reply wins, even an error, and another client may well know what this is.
    if (this.isWatched && content.kind === 'unknown') {
      const text = `Codex asked something that is left for its other client (${incoming.method}).`;
      if (incoming.params.threadId) this.emit({ type: 'warning', text });
      return;
    }
    this.requests.set(key, { id, content, respond });
    const { itemId } = incoming.params;
    const item = typeof itemId === 'string' ? thread.itemId(itemId) : undefined;
    this.emit({
      type: 'request',
      request: {
        key,
        item,
        content: this.mark(content),
        subagent: thread.subagent?.name ?? null,
        blocking: true,
        // Codex asks about a host only where the person's config lists hosts, which `--network` must not undo.
        ...(content.kind === 'domain' && { askedByRule: true }),
      },
    });
  }

  private keyOf(id: RequestId): string {
    return `${this.lease.run}:${id}`;
  }
}
