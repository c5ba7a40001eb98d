/** Sees that each of Codex's requests is answered once, by a grant or by the client, and is on record. */

import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Decision } from '../../../model/decision.ts';
import type { Clock } from '../../../system/clock.ts';
import type { Environment } from '../../../system/environment.ts';
import { toItem } from '../items.ts';
import { Greeting, Notification, ThreadItem } from '../protocol.ts';
import { type Translated, translateRequest } from '../requests.ts';
import type { RequestId } from '../rpc.ts';
import type { Authority, PassingRequest } from './authority.ts';
import type { Call, Envelope, Reply } from './envelope.ts';
import { RecentMap } from './recent-map.ts';
import { decisionIn } from './replies.ts';
import { Threads } from './threads.ts';

/** Codex's other requests are for the client's program, and some of their replies hold tokens. */
const FOR_A_PERSON = new Set([
  'item/commandExecution/requestApproval',
  'item/fileChange/requestApproval',
  'item/permissions/requestApproval',
  'item/tool/requestUserInput',
  'mcpServer/elicitation/request',
]);

const Place = z.object({
  turnId: z.string().optional().catch(undefined),
  itemId: z.string().optional().catch(undefined),
});

interface Dependencies {
  /** One that neither rejects nor stalls. */
  authority: Authority;
  clock: Clock;
  environment: Environment;
  answer(reply: Reply): void;
}

interface OpenRequest {
  asked: PassingRequest;
  /** Settles once the grants have had their say. */
  isForClient: Promise<boolean>;
}

export class OpenRequests {
  private readonly threads = new Threads();
  private readonly open = new Map<RequestId, OpenRequest>();
  private readonly closed = new RecentMap<RequestId, true>();
  /** Approved items that have yet to end, each as its thread and id. */
  private readonly approved = new RecentMap<string, true>();
  private readonly unfinished = new Set<Promise<unknown>>();
  private readonly run = randomUUID();
  private environment: Environment;
  private isClientGone = false;

  constructor(private readonly deps: Dependencies) {
    this.environment = deps.environment;
  }

  /** Takes note at once, and tells whether the line goes on to the client now. `passOn` sends it there later. */
  fromServer(envelope: Envelope | undefined, passOn: () => void): boolean | Promise<boolean> {
    if (!envelope) {
      this.threads.forgetEdits();
      return true;
    }
    this.threads.fromServer(envelope);
    if (!('method' in envelope)) {
      // A shared server may have another home than our environment names.
      const { data: greeting } = Greeting.safeParse(envelope.result);
      if (greeting) this.environment = { CODEX_HOME: greeting.codexHome };
    } else if (envelope.id === undefined) {
      this.takeNotification(envelope);
    } else if (FOR_A_PERSON.has(envelope.method)) {
      // Each resume repeats the requests that Codex has no answer to yet.
      if (this.closed.has(envelope.id)) return false;
      return (this.open.get(envelope.id) ?? this.raise(envelope.id, envelope, passOn)).isForClient;
    }
    return true;
  }

  /** Tells whether the line goes on to Codex. A decision is on record by then. */
  async fromClient(envelope: Envelope): Promise<boolean> {
    if ('method' in envelope) {
      this.threads.fromClient(envelope);
      return true;
    }
    const request = this.open.get(envelope.id);
    if (!request) return !this.closed.has(envelope.id);
    await this.record(envelope.id, request, decisionIn(envelope, request.asked.content));
    return true;
  }

  /** From here on, no grant answers. */
  clientLeft(): void {
    this.isClientGone = true;
  }

  withdrawAll(): void {
    for (const [id, request] of this.open) void this.record(id, request, null);
  }

  /** Resolves once all that is on its way to the ledger has got there, or failed to. */
  async settled(): Promise<void> {
    await Promise.all(this.unfinished);
  }

  private raise(id: RequestId, { method, params }: Call, passOn: () => void): OpenRequest {
    const thread = params.threadId ?? this.run;
    const { turnId, itemId } = Place.parse(params);
    const { cwd, isPlanning } = this.threads.circumstancesOf(thread);
    const { content, respond } = translateRequest({ id, method, params }, (item) =>
      this.threads.filesOf(thread, item),
    );
    const asked = {
      agent: 'codex',
      conversation: thread,
      cwd,
      environment: this.environment,
      // Ids start over with each run of a server, and no turn outlives one. So a proxy that takes another's
      // place names the request alike, and it costs no second use.
      key: `${turnId ?? this.run}:${id}`,
      item: itemId,
      content,
      openedAt: this.deps.clock.now(),
    };
    // As in Reeve's own sessions, no grant approves anything in plan mode.
    const mayOffer = !this.isClientGone && (!isPlanning || content.kind === 'question');
    const isForClient = mayOffer ? this.track(this.offer(id, asked, respond, passOn)) : Promise.resolve(true);
    const request = { asked, isForClient };
    this.open.set(id, request);
    return request;
  }

  private async offer(
    id: RequestId,
    asked: PassingRequest,
    respond: Translated['respond'],
    passOn: () => void,
  ): Promise<boolean> {
    const decision = await this.deps.authority.offer(asked);
    if (!this.open.has(id)) return false;
    if (!decision || this.isClientGone) return true;
    if (decision === 'pick') void this.pick(id, asked, respond, passOn);
    else this.answer(id, asked, decision, respond);
    return false;
  }

  /** It takes a while, so the request steps out of line, and the other lines go on meanwhile. */
  private async pick(
    id: RequestId,
    asked: PassingRequest,
    respond: Translated['respond'],
    passOn: () => void,
  ): Promise<void> {
    const decision = await this.deps.authority.pick(asked, this.threads.objectiveOf(asked.conversation));
    const request = this.open.get(id);
    if (!request || this.isClientGone) return;
    if (decision) return this.answer(id, asked, decision, respond);
    request.isForClient = Promise.resolve(true);
    passOn();
  }

  private answer(
    id: RequestId,
    asked: PassingRequest,
    decision: Decision,
    respond: Translated['respond'],
  ): void {
    this.close(id, asked, decision);
    this.deps.answer({ id, ...respond(decision) });
  }

  private takeNotification(call: Call): void {
    if (call.method !== 'serverRequest/resolved' && call.method !== 'item/completed') return;
    const { data: notification } = Notification.safeParse(call);
    const thread = call.params.threadId;
    if (notification?.method === 'serverRequest/resolved') {
      const { requestId } = notification.params;
      const request = this.open.get(requestId);
      if (request) void this.record(requestId, request, null);
    } else if (notification?.method === 'item/completed' && thread) {
      if (!this.approved.delete(`${thread}:${notification.params.item.id}`)) return;
      const { data: known } = ThreadItem.safeParse(notification.params.item);
      const item = known && toItem(known, { subagent: null, status: 'done' });
      if (item) void this.track(this.deps.authority.noteOutcome(thread, item.id, item.status));
    }
  }

  /** It waits for an offer under way, so that the ledger has what really happened last. */
  private record(id: RequestId, request: OpenRequest, decision: Decision | null): Promise<unknown> {
    const { asked, isForClient } = request;
    this.close(id, asked, decision);
    return this.track(isForClient.then(() => this.deps.authority.record(asked, decision)));
  }

  private close(id: RequestId, { conversation, item }: PassingRequest, decision: Decision | null): void {
    this.open.delete(id);
    this.closed.set(id, true);
    if (item && decision?.type === 'approve') this.approved.set(`${conversation}:${item}`, true);
  }

  private track<T>(work: Promise<T>): Promise<T> {
    this.unfinished.add(work);
    return work.finally(() => this.unfinished.delete(work));
  }
}
