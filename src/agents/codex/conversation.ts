import { z } from 'zod';
import type { AgentCommand } from '../../model/agent.ts';
import type { Decision } from '../../model/decision.ts';
import type { ItemStatus } from '../../model/item.ts';
import type { ReviewTarget } from '../../model/review.ts';
import type { Settings } from '../../model/session.ts';
import { NOTHING_SPENT, type Tokens } from '../../model/spending.ts';
import { type Clock, waitAtMost } from '../../system/clock.ts';
import {
  type AgentHost,
  type Connection,
  type Emit,
  type OpenOptions,
  type OutgoingMessage,
  Refusal,
  type TurnOutcome,
} from '../contract.ts';
import { subagentItem } from '../items.ts';
import { Echoes } from './echoes.ts';
import { isTierRefusal, outcomeOf } from './failures.ts';
import { Family } from './family.ts';
import { listSkills, toInput, toReviewTarget } from './input.ts';
import { loadThread } from './load.ts';
import { Meter } from './meter.ts';
import { repeatMissed } from './missed.ts';
import { LoadedThread } from './protocol.ts';
import { Router } from './router.ts';
import { LOST } from './rpc.ts';
import type { Lease } from './servers.ts';
import { modeOf, settingsUpdate } from './settings.ts';
import type { Thread, ThreadListener } from './thread.ts';
import { TURN_WAIT_MS, Turns } from './turns.ts';

const Commands = z.object({ data: z.array(z.unknown()) });

/** One session's connection to Codex. */
export class Conversation implements Connection, ThreadListener {
  private readonly family: Family;
  private readonly echoes: Echoes;
  private tier: string | undefined;
  /** Of the latest message. Codex keeps it for one turn only. */
  private outputSchema: OutgoingMessage['schema'];
  private readonly turns: Turns;
  readonly isWatched: boolean;
  private isOpen = false;
  private lastOutcome: TurnOutcome | null = null;

  static async open(lease: Lease, options: OpenOptions, emit: Emit, host: AgentHost): Promise<Conversation> {
    const { rpc } = lease;
    const { elsewhere } = options;
    const router = new Router(lease, emit, elsewhere !== undefined);
    const reason = elsewhere ? `Reeve lost ${elsewhere.where}. Start it again to go on.` : LOST;
    let conversation: Conversation | undefined;
    rpc.listener = {
      onIncoming: (incoming) => router.receive(incoming),
      onUnreadable: (why) => router.skip(why),
      onLost() {
        void lease.release();
        if (!conversation?.isOpen) return;
        conversation.meter.stop();
        emit({ type: 'lost', reason });
      },
    };

    const { thread, settings } = await loadThread(rpc, options);
    emit({ type: 'identified', agentSessionId: thread.id });
    emit({ type: 'mode', mode: modeOf(settings) });
    const meter = new Meter(host.files, thread.id);
    if (!options.agentSessionId) meter.startAt(NOTHING_SPENT.tokens);
    conversation = new Conversation(
      thread.id,
      settings.model,
      options,
      lease,
      router,
      meter,
      emit,
      host.clock,
    );
    const { family } = conversation;
    if (options.agentSessionId) {
      const turn = await family.latestTurn(thread);
      if (turn && elsewhere) await repeatMissed(rpc, thread.id, turn, options, conversation);
      if (turn) family.root.catchUp(turn);
      if (turn && turn.status !== 'inProgress') conversation.lastOutcome = outcomeOf(turn);
      await family.rejoinSubagents();
    }
    if (!family.root.activeTurn && !elsewhere) await conversation.configure(options.settings);
    // Open requests are repeated right after a resume, so one more round trip has them all in.
    const commands = await rpc.read(Commands, 'thread/backgroundTerminals/list', { threadId: thread.id });
    await router.start(family);

    const isRunning = family.root.activeTurn !== null;
    if (!isRunning) conversation.echoes.giveUp('unknown');
    conversation.countSubagents();
    emit({
      type: 'opened',
      turn: isRunning ? 'running' : conversation.lastOutcome,
      openRequests: router.openRequests,
      hasBackgroundWork: commands.data.length > 0 || conversation.isAtWork,
    });
    conversation.isOpen = true;
    return conversation;
  }

  private constructor(
    threadId: string,
    private model: string,
    private readonly options: OpenOptions,
    private readonly lease: Lease,
    private readonly router: Router,
    private readonly meter: Meter,
    readonly emit: Emit,
    private readonly clock: Clock,
  ) {
    this.family = new Family(threadId, lease.rpc, this);
    this.turns = new Turns(this.family, lease.rpc, clock);
    this.echoes = new Echoes(options.unconfirmed, emit);
    this.isWatched = options.elsewhere !== undefined;
    this.tier = this.isWatched ? undefined : options.profile.tier;
  }

  async send(message: OutgoingMessage): Promise<void> {
    // The model takes no schema but that of an object.
    const outputSchema = message.schema?.type === 'object' ? message.schema : undefined;
    this.outputSchema = outputSchema;
    await this.turns.start(() => this.deliver('turn/start', message, { outputSchema }));
  }

  async steer(message: OutgoingMessage): Promise<void> {
    const expectedTurnId = this.family.root.activeTurn;
    try {
      if (!expectedTurnId) throw new Refusal('no active turn');
      await this.deliver('turn/steer', message, { expectedTurnId });
    } catch (error) {
      // Errors differ only in their text.
      const missedItsTurn = error instanceof Refusal && /active turn|cannot steer/i.test(error.message);
      if (!missedItsTurn) throw error;
      this.emit({ type: 'undelivered', message: message.id, cause: 'missed' });
    }
  }

  async compact(): Promise<void> {
    await this.turns.start(() =>
      this.lease.rpc.call('thread/compact/start', { threadId: this.family.root.id }),
    );
  }

  async review({ id }: OutgoingMessage, target: ReviewTarget): Promise<void> {
    const { root } = this.family;
    root.reviewMessage = id;
    await this.turns.start(() =>
      this.untilEchoed(
        id,
        this.lease.rpc.call('review/start', { threadId: root.id, target: toReviewTarget(target) }),
      ),
    );
  }

  async configure(wanted: Settings): Promise<void> {
    const { rpc } = this.lease;
    const threadId = this.family.root.id;
    await rpc.call('thread/settings/update', {
      threadId,
      ...(await settingsUpdate(rpc, this.options.cwd, wanted, this.model)),
    });
    // Resuming a loaded thread changes nothing, and tells what is in force.
    const { settings } = await rpc.read(LoadedThread, 'thread/resume', { threadId, excludeTurns: true });
    this.model = settings.model;
    this.emit({ type: 'mode', mode: modeOf(settings) });
  }

  async commands(): Promise<AgentCommand[]> {
    return (await listSkills(this.lease.rpc, this.options.cwd)).map(({ name, description }) => ({
      name,
      description,
    }));
  }

  async answer(key: string, decision: Decision): Promise<void> {
    this.router.answer(key, decision);
  }

  interrupt(): Promise<void> {
    return this.turns.interrupt();
  }

  get isInterrupted(): boolean {
    return this.turns.isInterrupted;
  }

  async close(): Promise<void> {
    if (!this.isWatched) await waitAtMost(this.clock, TURN_WAIT_MS, this.interrupt());
    const hasEnded = await this.lease.release();
    this.meter.stop();
    if (!this.isAtWork || hasEnded || this.isWatched) return;
    throw new Error(
      'Codex did not confirm the stop, so its work may go on. `reeve daemon stop` ends it for certain.',
    );
  }

  private get isAtWork(): boolean {
    return this.family.all.some(({ activeTurn }) => activeTurn !== null);
  }

  turnStarted(thread: Thread): void {
    if (thread.subagent) this.showSubagent(thread, 'running');
    else this.emit({ type: 'turn-started' });
    this.turns.started(thread);
  }

  turnEnded(thread: Thread, outcome: TurnOutcome): void {
    if (thread.subagent) {
      this.showSubagent(thread, outcome.status === 'completed' ? 'done' : outcome.status);
    } else {
      this.lastOutcome = outcome;
      this.echoes.turnEnded(outcome.status !== 'completed');
      const mayRetry = this.tier !== undefined && !thread.hasWorked && !this.isInterrupted;
      if (mayRetry && isTierRefusal(outcome)) void this.retryOnDefaultTier(outcome);
      else this.emit({ type: 'turn-ended', outcome });
    }
    this.turns.ended(thread);
  }

  spent(total: Tokens, last: Tokens): void {
    // A report that comes while it opens repeats an earlier one.
    this.emit(this.meter.read(total, this.isOpen ? last : NOTHING_SPENT.tokens));
  }

  echoed(message: string): void {
    this.echoes.heard(message);
  }

  private async deliver(method: string, message: OutgoingMessage, params: object): Promise<void> {
    const { rpc } = this.lease;
    const input = await toInput(rpc, this.options.cwd, message);
    const threadId = this.family.root.id;
    await this.untilEchoed(
      message.id,
      rpc.call(method, { ...params, threadId, input, clientUserMessageId: message.id }),
    );
  }

  private untilEchoed(message: string, accepted: Promise<unknown>): Promise<void> {
    return this.echoes.expect(message, accepted, () => this.family.root.activeTurn !== null);
  }

  /** The message is in the history already, so a turn without input takes it up again. */
  private async retryOnDefaultTier(failure: TurnOutcome): Promise<void> {
    const text = `The ${this.tier} tier was refused, so this session goes on with the default tier.`;
    this.tier = undefined;
    this.emit({ type: 'warning', text });
    const params = {
      threadId: this.family.root.id,
      input: [],
      serviceTier: null,
      outputSchema: this.outputSchema,
    };
    await this.turns
      .start(() => this.lease.rpc.call('turn/start', params))
      .catch(() => this.emit({ type: 'turn-ended', outcome: failure }));
  }

  private showSubagent({ id, subagent }: Thread, status: ItemStatus): void {
    if (!subagent) return;
    this.emit({ type: 'item', item: subagentItem(id, subagent, status) });
    this.countSubagents();
  }

  private countSubagents(): void {
    const working = this.family.all.filter(({ subagent, activeTurn }) => subagent && activeTurn).length;
    this.emit({ type: 'subagents', working });
  }
}
