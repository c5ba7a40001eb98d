import { z } from 'zod';
import type { AgentEvent } from '../contract.ts';
import { limitResetOf, loadErrorOf, refusalFor, retryReason } from './failures.ts';
import { Leftovers } from './leftovers.ts';
import { mcpFailures } from './mcp.ts';
import { type FamilyStart, HISTORY, Members } from './members.ts';
import { OpenRequests } from './open-requests.ts';
import { Prompts, startsTurn } from './prompts.ts';
import { type Event, Message, type MessageInfo, type Part, Session, Status } from './protocol.ts';
import { RequestList } from './request-list.ts';
import type { StreamListener } from './stream.ts';
import type { SessionContext, Thread } from './thread.ts';
import { ContextGauge } from './usage.ts';

const UNLISTED =
  'OpenCode cannot list its requests while one for the web is open, so any that it raised while Reeve was away is not shown yet. If the session seems stuck, interrupt it.';

const Statuses = z.record(z.string(), Status);

interface Start extends FamilyStart {
  requestsFile: string;
}

/** Follows a session and the sub-agents below it, at any depth. The stream also carries other sessions. */
export class Family extends Members implements StreamListener {
  readonly requests: OpenRequests;
  readonly prompts: Prompts;
  readonly leftovers: Leftovers;
  private readonly list: RequestList;
  private readonly gauge: ContextGauge;
  private isFirstLook = true;

  constructor(
    private readonly start: Start,
    private readonly context: SessionContext,
  ) {
    super(start.id, context);
    this.list = new RequestList(context.api, start.requestsFile, context.clock);
    this.requests = new OpenRequests(context, this.list, start);
    this.leftovers = new Leftovers(start.session, context.emit, context.clock);
    this.prompts = new Prompts(start.id, start.unconfirmed, context);
    this.gauge = new ContextGauge(start.models, context.emit);
  }

  async take({ type, properties }: Event): Promise<void> {
    if (type === 'session.created') this.admit(properties.info);
    if (type === 'permission.replied' && this.list.isPartial) await this.listAgain();
    if (type === 'mcp.tools.changed') this.reportMcp();
    if (type === 'session.error' && !properties.sessionID && properties.error)
      this.context.emit({ type: 'warning', text: loadErrorOf(properties.error) });
    const thread = this.members.get(properties.sessionID ?? '');
    if (!thread) return;
    switch (type) {
      case 'session.status':
        return this.takeStatus(thread, properties.status);
      case 'session.error':
        if (thread.isRunning) thread.failure = properties.error;
        else if (thread === this.root && properties.error)
          this.news.emit('failed', refusalFor(properties.error));
        return;
      case 'message.updated':
        return this.takeMessage(thread, properties.info);
      case 'message.part.updated':
        return this.takePart(thread, properties.part);
      case 'message.part.delta':
        return thread.takeDelta(properties.messageID, properties.partID, properties.delta);
      case 'permission.asked':
        return this.requests.raise({ channel: 'permission', asked: properties }, thread);
      case 'question.asked':
        return this.requests.raise({ channel: 'question', asked: properties }, thread);
      case 'permission.replied':
      case 'question.replied':
      case 'question.rejected':
        return this.requests.close(properties.requestID);
    }
  }

  async catchUp(): Promise<void> {
    const { root, requests } = this;
    // Read in this order, a request whose thread is at rest can only be a stale one.
    const pending = await this.list.read();
    const statuses = await this.context.api.read(Statuses, (client) => client.session.status());
    const lastSeen = root.latest?.id;
    const turnBegan = await this.replay(root, statuses[root.id]);
    for (const { thread, updatedAt } of await this.findSubagents(root)) {
      const status = statuses[thread.id];
      if (!status && !thread.isRunning && updatedAt < turnBegan) continue;
      await this.replay(thread, status);
      if (!status) await this.endTurn(thread);
    }
    for (const key of requests.keys.filter((key) => !pending.some(({ asked }) => asked.id === key)))
      requests.close(key);

    if (!statuses[root.id]) {
      if (this.isStarting && root.latest?.id !== lastSeen) this.announce(root);
      if (root.isRunning || this.isFirstLook) await this.endTurn(root);
    }
    for (const request of pending) {
      const thread = this.members.get(request.asked.sessionID);
      if (thread) await requests.raise(request, thread);
    }
    if (this.list.isPartial && this.running.length > 0)
      this.context.emit({ type: 'warning', text: UNLISTED });
    this.gauge.report();
    this.countSubagents();
    this.leftovers.look();
    this.reportMcp();
    this.isFirstLook = false;
  }

  protected mcpFailures(): Promise<AgentEvent[]> {
    return mcpFailures(this.context.api);
  }

  protected childrenOf(sessionID: string): Promise<Session[]> {
    return this.context.api.read(z.array(Session), (client) => client.session.children({ sessionID }));
  }

  /** The request that kept OpenCode from listing the others may be gone now. */
  private async listAgain(): Promise<void> {
    for (const request of await this.list.read()) {
      const thread = this.members.get(request.asked.sessionID);
      if (thread?.isRunning) await this.requests.raise(request, thread);
    }
  }

  /** Takes in a thread's latest turn as OpenCode has stored it, and returns when that began. */
  private async replay(thread: Thread, status: Status | undefined): Promise<number> {
    if (status) await this.takeStatus(thread, status);
    const history = await this.historyOf(thread);
    const first = Math.max(0, history.map(({ info }) => startsTurn(info)).lastIndexOf(true));
    // In a copy no id tells where a turn starts, and the transcript has its parts under other ids.
    const known = history.findIndex(({ info }) => info.id === this.start.knownUpTo());
    for (const [index, { info, parts }] of history.entries()) {
      if (thread === this.root) this.prompts.take(info);
      if (info.role === 'assistant') {
        if (thread === this.root && (status || info.time.completed)) this.gauge.take(info, false);
        if (index >= first) thread.takeReply(info);
      }
      for (const part of parts) this.leftovers.take(part);
      if (index >= first && index > known)
        for (const part of parts) thread.takeStoredPart(part, status !== undefined);
    }
    await this.readSpending(thread);
    return history[first]?.info.time.created ?? 0;
  }

  private async takeStatus(thread: Thread, status: Status): Promise<void> {
    if (status.type === 'idle') {
      if (thread.isRunning && !thread.hasOpenReply) await this.endTurn(thread);
      return;
    }
    if (!thread.isRunning) {
      thread.forgetTurn();
      this.announce(thread);
    }
    if (status.type === 'retry')
      this.context.emit({
        type: 'retrying',
        id: thread.latest?.id ?? thread.id,
        reason: retryReason(status),
        resetsAt: limitResetOf(status),
      });
  }

  private async takeMessage(thread: Thread, info: MessageInfo): Promise<void> {
    if (thread === this.root) this.prompts.take(info);
    if (info.role !== 'assistant') return;
    thread.takeReply(info);
    if (thread === this.root) this.gauge.take(info, true);
    if (info.time.completed) await this.readSpending(thread);
  }

  private takePart(thread: Thread, part: Part): void {
    const wasRunning = this.leftovers.isCommandRunning;
    this.leftovers.take(part);
    if (wasRunning && !this.leftovers.isCommandRunning) this.news.emit('commands-over');
    thread.takePart(part);
  }

  private async endTurn(thread: Thread): Promise<void> {
    const { outcome } = thread;
    await this.requests.dropAll(thread);
    const isClean = outcome.status === 'completed' && !this.prompts.hasUnconfirmed && !this.isFirstLook;
    if (thread === this.root) {
      const cause = outcome.status === 'completed' ? 'missed' : 'dropped';
      const last = isClean
        ? thread.latest
        : (await this.prompts.takeBack(await this.historyOf(thread), cause)).at(-1)?.info;
      this.context.emit({ type: 'point', mark: last?.id ?? null });
    }
    this.leftovers.look();
    this.conclude(thread, outcome, this.start.settings().plan);
  }

  private historyOf({ id: sessionID }: Thread): Promise<Message[]> {
    return this.context.api.read(z.array(Message), (client) =>
      client.session.messages({ sessionID, limit: HISTORY }),
    );
  }

  private async readSpending(thread: Thread): Promise<void> {
    const sessionID = thread.id;
    this.reportSpending(
      thread,
      await this.context.api.read(Session, (client) => client.session.get({ sessionID })),
    );
  }
}
