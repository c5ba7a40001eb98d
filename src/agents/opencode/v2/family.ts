import { z } from 'zod';
import type { AgentEvent, TurnOutcome } from '../../contract.ts';
import { Leftovers } from '../leftovers.ts';
import { type FamilyStart, HISTORY, Members } from '../members.ts';
import { OpenRequests } from '../open-requests.ts';
import type { StreamListener } from '../stream.ts';
import type { SessionContext, Thread } from '../thread.ts';
import { ContextGauge } from '../usage.ts';
import type { Verdict } from '../verdict.ts';
import type { Api } from './api.ts';
import { outcomeFor, retryOf } from './failures.ts';
import { Gauge } from './gauge.ts';
import { mcpFailures } from './mcp.ts';
import { Prompts } from './prompts.ts';
import { Active, type Event, Form, Message, Permission, Session, Shell } from './protocol.ts';
import { Requests } from './requests.ts';
import { Shells } from './shells.ts';
import { Steps } from './steps.ts';
import { askedOf, failureOf, NO_TOKENS, replyOf } from './translate.ts';
import { WakeUps } from './wake-ups.ts';

const TO_A_SUBAGENT = 'You are a subagent spawned by another session.\n';

interface Start extends Omit<FamilyStart, 'verdictOn'> {
  groupsFile: string;
  /** For when work is under way, and Reeve's plugin may have gone since it was last confirmed. */
  checkGuard(): void;
  verdictOn(permission: Permission, persona: string | undefined): Verdict;
}

/** Follows a session and the sub-agents below it, at any depth. The stream also carries other sessions. */
export class Family extends Members implements StreamListener<Event> {
  readonly requests: OpenRequests;
  readonly prompts: Prompts;
  readonly leftovers: Leftovers;
  readonly shells: Shells;
  readonly wakeUps: WakeUps;
  private readonly steps = new WeakMap<Thread, Steps>();
  private readonly permissions = new WeakMap<object, Permission>();
  private readonly gauge: Gauge;
  private compactions = 0;
  private isFirstLook = true;

  constructor(
    private readonly start: Start,
    private readonly context: SessionContext<Api>,
  ) {
    super(start.id, context);
    const { api, emit, clock } = context;
    this.shells = new Shells(api, clock, start.groupsFile);
    this.wakeUps = new WakeUps(api, clock);
    this.leftovers = new Leftovers(start.session, emit, clock, (...found) => this.shells.callOf(...found));
    this.prompts = new Prompts(start.id, start.unconfirmed, context);
    this.gauge = new Gauge(new ContextGauge(start.models, emit), clock);
    this.requests = new OpenRequests(context, new Requests(api, (...call) => this.findCall(...call)), {
      ...start,
      verdictOn: (asked, persona) => start.verdictOn(Permission.parse(this.permissions.get(asked)), persona),
    });
  }

  async take(event: Event): Promise<void> {
    const { type, data } = event;
    if (type === 'session.created') this.admit({ ...data, id: data.sessionID });
    if (type === 'mcp.status.changed') this.reportMcp();
    if (type === 'plugin.updated' && this.running.length > 0) this.start.checkGuard();
    const thread = this.members.get(data.sessionID);
    if (!thread) return;
    switch (type) {
      case 'session.execution.started':
        if (await this.wakeUps.isStopped(thread.id)) return;
        if (!this.isStarting) this.start.checkGuard();
        return this.begin(thread);
      case 'session.execution.succeeded':
      case 'session.execution.failed':
      case 'session.execution.interrupted':
        if (thread.isRunning) await this.endTurn(thread, outcomeFor(thread, type, data.error));
        return;
      case 'session.inbox.enqueued':
        if (data.item.type === 'user') this.showPrompt(thread, data.inboxID, data.item.payload.text);
        return;
      case 'session.inbox.delivered':
        this.stepsOf(thread).prompt = data.inboxID;
        return this.prompts.take(data.inboxID);
      case 'session.retry.scheduled':
        return this.context.emit(retryOf(data.assistantMessageID, data.error, data.at));
      case 'session.usage.updated':
        return this.reportSpending(thread, data);
      case 'session.compaction.started':
        if (thread === this.root) this.gauge.takeSummary(`summary-${++this.compactions}`, undefined, true);
        return;
      case 'session.compaction.ended':
        if (thread === this.root)
          this.gauge.takeSummary(`summary-${this.compactions}`, data.tokens ?? NO_TOKENS, true);
        return;
      case 'session.compaction.failed':
        // The turn that it had to itself is then said to have succeeded.
        if (data.reason === 'manual') thread.failure = failureOf(data.error);
        return;
      case 'permission.asked':
        return this.raise(data, thread);
      case 'form.created':
        return this.requests.raise({ channel: 'question', asked: data }, thread);
      case 'permission.replied':
        return this.requests.close(data.requestID);
      case 'form.replied':
      case 'form.cancelled':
        return this.requests.close(data.id);
      default:
        return this.takeStep(thread, event);
    }
  }

  async catchUp(): Promise<void> {
    const { root, requests } = this;
    const { api } = this.context;
    // Read in this order, a request whose thread is at rest can only be a stale one.
    const permissions = await api.read(z.array(Permission), '/permission/request');
    const forms = await api.read(z.array(Form), '/form');
    const active = await api.read(Active, '/session/active');
    const { began, outcome } = await this.replay(root, root.id in active);
    for (const { thread, updatedAt } of await this.findSubagents(root)) {
      const isAtWork = thread.id in active;
      if (!isAtWork && !thread.isRunning && updatedAt < began) continue;
      const turn = await this.replay(thread, isAtWork);
      if (!isAtWork) await this.endTurn(thread, turn.outcome);
    }
    const waiting = new Set([...permissions, ...forms].map(({ id }) => id));
    for (const key of requests.keys) if (!waiting.has(key)) requests.close(key);
    if (!(root.id in active)) {
      // A whole turn may have passed while the stream was broken.
      if (this.isStarting) this.announce(root);
      if (root.isRunning || this.isFirstLook) await this.endTurn(root, outcome);
    }
    for (const { id, command, metadata } of await api.read(z.array(Shell), '/shell')) {
      const thread = this.members.get(metadata.sessionID ?? '');
      if (thread) this.stepsOf(thread).rejoin(id, command);
    }
    for (const thread of this.members.values()) {
      const isOwn = ({ sessionID }: { sessionID: string }) => sessionID === thread.id;
      for (const permission of permissions.filter(isOwn)) await this.raise(permission, thread);
      for (const asked of forms.filter(isOwn)) await requests.raise({ channel: 'question', asked }, thread);
    }
    this.gauge.report();
    this.countSubagents();
    this.leftovers.look();
    this.reportMcp();
    this.isFirstLook = false;
  }

  /** Commands and sub-agents that OpenCode itself keeps in the background, and whose end it would report. */
  async hasBackgroundWork(): Promise<boolean> {
    if (this.running.length > 0 && !this.root.isRunning) return true;
    const shells = await this.context.api.read(z.array(Shell), '/shell');
    return shells.some(
      ({ id, metadata }) => this.members.has(metadata.sessionID ?? '') && !this.shells.isFollowed(id),
    );
  }

  /** For a command that OpenCode has carried out without the model. */
  async passTurn(): Promise<void> {
    this.begin(this.root);
    await this.endTurn(this.root, { status: 'completed' });
  }

  /** The latest messages, oldest first. */
  async historyOf({ id }: Thread, most = HISTORY): Promise<Message[]> {
    return (await this.context.api.read(z.array(Message), `/session/${id}/message?limit=${most}`)).reverse();
  }

  protected mcpFailures(): Promise<AgentEvent[]> {
    return mcpFailures(this.context.api);
  }

  protected childrenOf(id: string): Promise<Session[]> {
    return this.context.api.read(z.array(Session), `/session?parentID=${id}`);
  }

  private stepsOf(thread: Thread): Steps {
    const steps = this.steps.get(thread) ?? new Steps(thread, this.context, this.shells, this.leftovers);
    this.steps.set(thread, steps);
    return steps;
  }

  private findCall(sessionID: string, callID: string) {
    const thread = this.members.get(sessionID);
    return thread && this.stepsOf(thread).find(callID);
  }

  private begin(thread: Thread): void {
    if (thread.isRunning) return;
    thread.forgetTurn();
    this.announce(thread);
  }

  private takeStep(thread: Thread, event: Event): void {
    const wasRunning = this.leftovers.isCommandRunning;
    const reply = this.stepsOf(thread).take(event);
    if (wasRunning && !this.leftovers.isCommandRunning) this.news.emit('commands-over');
    if (reply && thread === this.root) this.gauge.takeReply(reply, true);
  }

  private raise(permission: Permission, thread: Thread): Promise<void> {
    const call = permission.source && this.findCall(thread.id, permission.source.id);
    const asked = askedOf(permission, call, this.context.cwd);
    this.permissions.set(asked, permission);
    return this.requests.raise({ channel: 'permission', asked }, thread);
  }

  /** The supervisor shows the session's own. */
  private showPrompt(thread: Thread, id: string, said = ''): void {
    const text = said.startsWith(TO_A_SUBAGENT) ? said.slice(TO_A_SUBAGENT.length) : said;
    thread.takePart({ type: 'text', id, messageID: id, sessionID: thread.id, text, synthetic: false });
  }

  /** Takes in a thread's latest turn as OpenCode has stored it. */
  private async replay(thread: Thread, isAtWork: boolean): Promise<{ began: number; outcome: TurnOutcome }> {
    if (isAtWork) this.begin(thread);
    const history = await this.historyOf(thread);
    const steps = this.stepsOf(thread);
    const lastWork = history.findLastIndex(({ type }) => type !== 'idle' && type !== 'other');
    const first = history.slice(0, Math.max(0, lastWork)).findLastIndex(({ type }) => type === 'idle') + 1;
    // In a copy, the transcript has the parts under other ids.
    const known = history.findIndex(({ id }) => id === this.start.knownUpTo());
    for (const [index, message] of history.entries()) {
      if (message.type === 'user') {
        this.prompts.take(message.id);
        steps.prompt = message.id;
        if (index >= first) this.showPrompt(thread, message.id, message.text);
      }
      if (message.type === 'compaction' && message.status === 'completed' && thread === this.root)
        this.gauge.takeSummary(message.id, message.tokens ?? NO_TOKENS, false);
      if (message.type !== 'assistant') continue;
      steps.replay(message, index >= first, index > known, isAtWork);
      if (thread === this.root) this.gauge.takeReply(replyOf(message, thread.id, steps.prompt), false);
    }
    this.reportSpending(thread, await this.context.api.read(Session, `/session/${thread.id}`));
    const end = history.slice(lastWork + 1).findLast((message) => message.type === 'idle');
    // A turn that a crash of OpenCode cut off has no end, and neither has one from version 1.
    const outcome = end ? outcomeFor(thread, end.outcome, end.error) : thread.outcome;
    return { began: history[first]?.time.created ?? 0, outcome };
  }

  private async endTurn(thread: Thread, outcome: TurnOutcome): Promise<void> {
    await this.requests.dropAll(thread);
    this.stepsOf(thread).cutOff();
    if (thread === this.root) {
      const isClean = outcome.status === 'completed';
      await this.prompts.takeBack(isClean ? 'missed' : 'dropped', () => this.historyOf(thread));
      const [last] = await this.historyOf(thread, 1);
      this.context.emit({ type: 'point', mark: last?.id ?? null });
    }
    this.leftovers.look();
    this.conclude(thread, outcome, this.start.settings().plan);
  }
}
