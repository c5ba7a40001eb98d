import { randomUUID } from 'node:crypto';
import type { ContentBlock, SessionNotification, SessionUpdate } from '@agentclientprotocol/sdk';
import type { AgentCommand, McpStatus } from '../../model/agent.ts';
import type { Decision } from '../../model/decision.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { AgentSettings } from '../../model/session.ts';
import { type Clock, sleep, waitAtMost } from '../../system/clock.ts';
import {
  type AgentEvent,
  type Connection,
  type Emit,
  type OpenOptions,
  type OutgoingMessage,
  Refusal,
  type TurnOutcome,
} from '../contract.ts';
import { proposedPlan } from '../requests.ts';
import { Choices } from './choices.ts';
import { translateCall, translateUpdate } from './dialect.ts';
import { isModelsFailure, outcomeOfError, outcomeOfStop, outcomeOfWords, wasTurnedAway } from './failures.ts';
import { Family } from './family.ts';
import { ForgottenPrompts } from './forgotten.ts';
import type { Manner } from './manner.ts';
import { OpenRequests, untilInputKnown } from './open-requests.ts';
import type { Incoming, Peer, PeerListener } from './peer.ts';
import { instructionsBlock, promptFor } from './prompt.ts';
import { type Greeting, OwnTurnEnd, PermissionRequest, Selects, TurnEnd } from './protocol.ts';
import { Reports } from './reports.ts';
import { ASKS_PERMISSION, isKnownMethod, translateOther, translatePermission } from './requests.ts';
import { givenMcpServers, type OpenedSession } from './session.ts';
import { UnaskedWork, unaskedWarning } from './unasked.ts';

const CANCEL_WAIT_MS = 10_000;
const CANCEL_AGAIN_MS = 500;
const COMMANDS_WAIT_MS = 2000;

/** The protocol has no echo. That the model has begun to answer is what proves delivery. */
const ANSWERS = new Set<SessionUpdate['sessionUpdate']>([
  'agent_message_chunk',
  'agent_thought_chunk',
  'tool_call',
  'plan',
  'plan_update',
]);

/** One session's connection to its agent's process. */
export class Conversation implements Connection, PeerListener {
  readonly choices: Choices;
  private readonly family: Family;
  private readonly requests: OpenRequests;
  private readonly reports: Reports;
  private readonly unasked = new UnaskedWork();
  private readonly forgotten = new ForgottenPrompts();
  private readonly greeting: Greeting;
  private readonly manner: Manner;
  private readonly sessionId: string;
  private readonly refusedMethods = new Set<string>();
  /** Settles when the running turn has ended. */
  private turn: Promise<void> | null = null;
  /** Set while the running turn is one that the agent began by itself. */
  private settleOwnTurn: (() => void) | null = null;
  private unproven: { message: string; hasInstructions: boolean } | null = null;
  /** The profile's, until an agent that takes no system prompt has had them in a message. */
  private instructions: string | undefined;
  /** What the agent said of a failure in this turn, unless the model has answered since. */
  private failure: string | undefined;
  private commandList: AgentCommand[] | null = null;
  private isInterrupting = false;
  private isOver = false;

  constructor(
    private readonly peer: Peer,
    { greeting, manner, sessionId, offer }: OpenedSession,
    private readonly options: OpenOptions,
    private readonly onEvent: Emit,
    private readonly clock: Clock,
  ) {
    const { cwd, profile } = options;
    const emit: Emit = (event) => this.emit(event);
    this.greeting = greeting;
    this.manner = manner;
    this.sessionId = sessionId;
    const unlistedModel = options.environment[manner.dialect.modelVariable ?? ''];
    this.choices = new Choices(peer, sessionId, offer, manner.askingMode, unlistedModel);
    this.family = new Family(cwd, emit, clock);
    this.requests = new OpenRequests(emit, clock, options.profile);
    this.reports = new Reports(emit, manner.dialect);
    if (!greeting.agentCapabilities.sessionCapabilities?.systemPrompt)
      this.instructions = profile.instructions;
  }

  async send(message: OutgoingMessage): Promise<void> {
    const prompt = promptFor(this.peer.name, this.greeting, message);
    if (this.isOver) throw new Refusal(`${this.peer.name} has gone away. Resume the session.`);
    // A command is one only at the very start of a prompt.
    const isCommand = message.text.startsWith('/');
    if (message.terms?.areNew && !isCommand) prompt.unshift(instructionsBlock(message.terms.text));
    const instructions = isCommand ? undefined : this.instructions;
    if (instructions) prompt.unshift(instructionsBlock(instructions));
    this.unproven = { message: message.id, hasInstructions: Boolean(instructions) };
    this.beginTurn(() => this.runTurn(isCommand ? prompt : this.forgotten.aheadOf(prompt)));
  }

  async steer(): Promise<void> {
    throw new Refusal('An ACP agent cannot be steered. Send the message as a follow-up.');
  }

  async compact(): Promise<void> {
    const text = this.manner.dialect.compactCommand;
    if (!text)
      throw new Refusal(
        "This agent cannot be asked to compact. Send the agent's own command, if it has one.",
      );
    this.beginTurn(() => this.runTurn([{ type: 'text', text }]));
    this.emit({ type: 'compacting' });
  }

  async configure(settings: AgentSettings): Promise<void> {
    this.unasked.matters = settings.access !== 'full' || Boolean(settings.screened);
    const why = this.unasked.matters && this.manner.whyUnasked?.();
    if (why) throw new Problem('failed', why);
    for (const text of this.manner.warnings(settings)) this.emit({ type: 'warning', text });
    await this.choices.apply(settings).finally(() => this.reportMode());
  }

  /** The list comes unasked, a moment after the session has opened. */
  async commands(): Promise<AgentCommand[]> {
    const deadline = this.clock.now() + COMMANDS_WAIT_MS;
    while (!this.commandList && this.clock.now() < deadline) await sleep(this.clock, 50);
    this.commandList ??= [];
    return this.commandList;
  }

  async mcpStatus(): Promise<McpStatus[]> {
    return givenMcpServers(this.options);
  }

  async answer(key: string, decision: Decision): Promise<void> {
    this.requests.answer(key, decision);
  }

  async interrupt(): Promise<void> {
    if (await this.cancel(CANCEL_WAIT_MS)) return;
    await this.end(`${this.peer.name} did not stop when asked, so Reeve ended it. Send a message to go on.`);
  }

  async close(): Promise<void> {
    if (this.forgotten.areOwed) {
      const title = `${this.peer.name} has forgotten the turn that was interrupted. Repeat its message if that still matters.`;
      this.reports.notice({ severity: 'warning', title });
    }
    // The agent gets a moment to save the turn as far as it came, unless that would have it drop the turn.
    if (!this.forgetsIfCancelled) await this.cancel(4 * CANCEL_AGAIN_MS);
    this.isOver = true;
    await this.peer.close();
  }

  onUpdate({ sessionId, update: sent }: SessionNotification): void {
    this.reports.tokensIn(sent);
    if (ANSWERS.has(sent.sessionUpdate)) this.failure = this.manner.dialect.failureIn?.(sent);
    const update = translateUpdate(this.manner.dialect, sent);
    if (!update) return;
    if (this.unasked.isShownBy({ sessionId, update })) this.emit(unaskedWarning(this.peer.name));
    if (update.sessionUpdate === 'subagent_update') this.family.announce(sessionId, update);
    else if (sessionId === this.sessionId) this.applyOwn(update);
    else this.family.subagent(sessionId)?.transcript.apply(update);
    if (update.sessionUpdate === 'tool_call_update') this.requests.followCalls();
  }

  onNotification(method: string, params: unknown): void {
    const { events, ownTurns } = this.manner.dialect;
    if (method === ownTurns?.end && this.settleOwnTurn)
      this.endTurn(outcomeOfStop(OwnTurnEnd.parse(params).reason), 'unknown');
    const update = method === events?.method && events.update(params);
    if (update) this.applyOwn(update);
  }

  async onRequest(incoming: Incoming): Promise<object | null> {
    const { method, params, signal } = incoming;
    if (method === this.manner.dialect.ownTurns?.request) return { accepted: this.admitOwnTurn() };
    if (!isKnownMethod(method)) return this.refuse(method);
    const sent = method === ASKS_PERMISSION ? PermissionRequest.safeParse(params).data : undefined;
    const request = sent && { ...sent, toolCall: translateCall(this.manner.dialect, sent.toolCall) };
    if (this.isInterrupting) return translateOther(incoming).respond(null);
    if (!request) {
      const translate = () => translateOther(incoming);
      return this.requests.raise({ translate, call: null, subagent: null, signal });
    }
    this.unasked.noteRequest(request.sessionId, request.toolCall.toolCallId);
    const isOwn = request.sessionId === this.sessionId;
    if (isOwn) this.markDelivered();
    const asker = this.family.subagent(request.sessionId);
    const { tellsInputByRequest, questions } = this.manner.dialect;
    const call = (asker?.transcript ?? this.family.root).askedAbout(request.toolCall, tellsInputByRequest);
    const translate = () => translatePermission(request, call, isOwn && this.choices.isPlanning, questions);
    const subagent = isOwn ? null : (asker?.name ?? 'sub-agent');
    if (translate().content.kind === 'command') await untilInputKnown(call, this.clock);
    if (this.isInterrupting || signal.aborted) return translate().respond(null);
    return this.requests.raise({ translate, call, subagent, signal });
  }

  onUnreadable(why: string): void {
    const text = `Skipped a record from ${this.peer.name} that was ${why}. If the turn seems stuck, interrupt it.`;
    this.emit({ type: 'warning', text });
  }

  onLost(): void {
    this.lose(`${this.peer.name} ended unexpectedly. Resume the session or send a message to go on.`);
  }

  private get forgetsIfCancelled(): boolean {
    return Boolean(this.manner.dialect.forgetsCancelledTurn) && !this.family.root.wasCutInCall;
  }

  private applyOwn(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'available_commands_update':
        this.commandList = update.availableCommands.map(({ name, description }) => ({ name, description }));
        break;
      case 'config_option_update':
        this.choices.selectsChanged(Selects.parse(update.configOptions));
        this.followMode();
        break;
      case 'current_mode_update':
        this.choices.modeChanged(update.currentModeId);
        this.followMode();
        break;
      case 'usage_update':
        this.reports.usage(this.sessionId, update);
        break;
      case 'compaction_update':
        this.reports.compaction(update);
        break;
      case 'notice':
        this.reports.notice(update);
        break;
      default:
        if (ANSWERS.has(update.sessionUpdate)) this.markDelivered();
        this.family.root.apply(update);
    }
  }

  /** A prompt cuts short a turn of the agent's own, and takes its place. */
  private beginTurn(run: () => Promise<void>): void {
    this.forgetOwnTurn();
    this.failure = undefined;
    this.family.root.beginTurn();
    this.emit({ type: 'turn-started' });
    this.turn = run();
  }

  /** An agent that is refused asks again later. */
  private admitOwnTurn(): boolean {
    if (this.turn || this.isInterrupting) return false;
    this.beginTurn(
      () =>
        new Promise((settle) => {
          this.settleOwnTurn = settle;
        }),
    );
    return true;
  }

  private forgetOwnTurn(): void {
    this.settleOwnTurn?.();
    this.settleOwnTurn = null;
  }

  private async runTurn(prompt: ContentBlock[]): Promise<void> {
    try {
      const end = await this.peer.call(TurnEnd, 'session/prompt', { sessionId: this.sessionId, prompt });
      if (end.stopReason !== 'cancelled') this.markDelivered();
      this.reports.tokens(end);
      const { howToLogIn } = this.manner;
      const failure = end.stopReason === 'end_turn' && this.failure;
      this.endTurn(failure ? outcomeOfWords(failure, howToLogIn) : outcomeOfStop(end.stopReason), 'unknown');
    } catch (error) {
      // Some agents answer a cancelled prompt with an error.
      const outcome: TurnOutcome = this.isInterrupting
        ? { status: 'interrupted' }
        : outcomeOfError(error, this.manner.howToLogIn);
      const isKept = this.manner.dialect.keepsUnansweredMessage && !wasTurnedAway(error);
      if (isKept && isModelsFailure(outcome)) this.markDelivered();
      this.endTurn(outcome, wasTurnedAway(error) ? 'dropped' : 'unknown');
    }
  }

  private endTurn(outcome: TurnOutcome, ifUnproven: 'dropped' | 'unknown'): void {
    const { root } = this.family;
    const isComplete = outcome.status === 'completed';
    if (this.unproven) this.emit({ type: 'undelivered', message: this.unproven.message, cause: ifUnproven });
    const isForgotten = outcome.status === 'interrupted' && this.forgetsIfCancelled;
    this.forgotten.endTurn({ wasDelivered: !this.unproven, isForgotten });
    this.unproven = null;
    this.turn = null;
    this.forgetOwnTurn();
    root.endTurn(isComplete ? 'done' : 'interrupted');
    this.requests.followCalls();
    if (isComplete && this.choices.isPlanning && root.conclusion.trim())
      this.emit({ type: 'request', request: proposedPlan(randomUUID(), root.conclusion) });
    this.emit({ type: 'turn-ended', outcome });
  }

  /** False if work still runs after the wait. A cancel that overtakes its prompt is lost, so it is repeated. */
  private async cancel(waitMs: number): Promise<boolean> {
    const deadline = this.clock.now() + waitMs;
    const isAtWork = () => !this.isOver && (this.turn !== null || this.family.working.length > 0);
    this.isInterrupting = true;
    this.family.root.isInterrupted = true;
    do {
      for (const sessionId of [this.sessionId, ...this.family.working]) this.peer.cancel(sessionId);
      this.requests.withdrawAll();
      if (this.turn) await waitAtMost(this.clock, CANCEL_AGAIN_MS, this.turn);
      else if (isAtWork()) await sleep(this.clock, CANCEL_AGAIN_MS);
    } while (isAtWork() && this.clock.now() < deadline);
    this.isInterrupting = false;
    return !isAtWork();
  }

  private markDelivered(): void {
    if (!this.unproven) return;
    const { message, hasInstructions } = this.unproven;
    this.unproven = null;
    if (hasInstructions) this.instructions = undefined;
    this.emit({ type: 'delivered', message });
  }

  /** Nobody could answer it, and the agent may wait for that. */
  private refuse(method: string): null {
    if (!this.refusedMethods.has(method) && !this.manner.dialect.optionalMethods?.test(method))
      this.reports.notice({
        severity: 'info',
        title: `Refused a request of ${this.peer.name} that Reeve does not know: ${method}`,
      });
    this.refusedMethods.add(method);
    return null;
  }

  /** An agent may change its own mode, as after a plan or by one of its commands. */
  private followMode(): void {
    const stray = this.choices.strayMode;
    this.reportMode();
    if (!stray) return;
    const text = `${this.peer.name} went into its mode "${stray}", in which it may not ask, so Reeve put it back.`;
    this.choices.keepAsking().then(
      () => this.emit({ type: 'warning', text }),
      (error: unknown) => this.end(describeError(error)),
    );
  }

  private async end(reason: string): Promise<void> {
    const closing = this.peer.close();
    this.lose(reason);
    await closing;
  }

  private reportMode(): void {
    this.emit({ type: 'mode', mode: this.choices.mode });
  }

  private lose(reason: string): void {
    this.emit({ type: 'lost', reason });
    this.isOver = true;
  }

  private emit(event: AgentEvent): void {
    if (!this.isOver) this.onEvent(event);
  }
}
