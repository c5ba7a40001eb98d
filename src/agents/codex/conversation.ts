import type { AgentCommand, McpStatus } from '../../model/agent.ts';
import type { Decision } from '../../model/decision.ts';
import { pathsOf } from '../../model/file-change.ts';
import type { ItemStatus } from '../../model/item.ts';
import type { ReviewTarget } from '../../model/review.ts';
import type { AgentSettings } from '../../model/session.ts';
import { NOTHING_SPENT, type Tokens } from '../../model/spending.ts';
import { PlaceholderRecord } from '../../sandbox/left-placeholders.ts';
import type { Clock } from '../../system/clock.ts';
import { endLeftBy } from '../../system/processes.ts';
import type { AgentHost, Connection, Emit, OpenOptions, OutgoingMessage, TurnOutcome } from '../contract.ts';
import { subagentItem } from '../items.ts';
import { waitForServer } from '../shared-server.ts';
import { verdictOf } from './auto-review.ts';
import { Background } from './background.ts';
import { lacksBounds } from './config/confinement.ts';
import { ConfinedCommands } from './confined-commands.ts';
import { Echoes } from './echoes.ts';
import { outcomeOf } from './failures.ts';
import { Family } from './family.ts';
import { Gate } from './gate.ts';
import type { GateCalls } from './gate-calls.ts';
import { HeldPlaceholders } from './held-placeholders.ts';
import { skillsFor } from './input.ts';
import { loadAnew, reloadThread, unloadThreads, updateThread } from './load.ts';
import { McpReports } from './mcp.ts';
import { Meter } from './meter.ts';
import { repeatMissed } from './missed.ts';
import { modeWarnings } from './mode-warnings.ts';
import { noticesOf } from './notices.ts';
import type { LoadedThread, ThreadSettings } from './protocol.ts';
import { RateLimits } from './rate-limits.ts';
import type { Router } from './router.ts';
import { Sender } from './sender.ts';
import type { Lease } from './servers.ts';
import { modeOf, settingsUpdate } from './settings.ts';
import type { Thread, ThreadListener } from './thread.ts';
import { ownConfig, type ThreadConfig } from './thread-config.ts';
import { TierFallback } from './tier.ts';
import { TURN_WAIT_MS, Turns } from './turns.ts';

/** One session's connection to Codex. */
export class Conversation implements Connection, ThreadListener {
  private readonly family: Family;
  private readonly echoes: Echoes;
  private readonly meter: Meter;
  private readonly mcp = new McpReports();
  private readonly background: Background;
  private readonly gate: Gate | null;
  private readonly clock: Clock;
  private readonly confined: ConfinedCommands;
  private readonly placeholders: HeldPlaceholders;
  private asked: AgentSettings;
  private model: string;
  private readonly tier: TierFallback;
  private readonly turns: Turns;
  private readonly sender: Sender;
  readonly isWatched: boolean;
  private isOpen = false;
  private lastOutcome: TurnOutcome | null = null;

  constructor(
    { thread, settings }: LoadedThread,
    private readonly options: OpenOptions,
    private readonly lease: Lease,
    private readonly router: Router,
    /** Null for a watched thread. */
    private config: ThreadConfig | null,
    private readonly calls: GateCalls,
    readonly emit: Emit,
    { files, clock }: AgentHost,
  ) {
    const { rpc } = lease;
    this.clock = clock;
    this.model = settings.model;
    this.asked = options.settings;
    this.confined = new ConfinedCommands(options, emit);
    this.placeholders = new HeldPlaceholders(
      new PlaceholderRecord(files, options.session),
      () => this.family.isAtWork || this.background.items.length > 0,
    );
    this.family = new Family(thread.id, rpc, this);
    this.turns = new Turns(this.family, rpc, clock);
    this.echoes = new Echoes(options.unconfirmed, emit);
    this.meter = new Meter(files, thread.id);
    if (!options.agentSessionId) this.meter.startAt(NOTHING_SPENT.tokens);
    this.background = new Background(this.family, rpc, emit, () => this.placeholders.update());
    this.gate =
      config && new Gate(calls, config, options, this.family, this.confined, emit, lease.isOutdated);
    this.isWatched = options.elsewhere !== undefined;
    this.tier = new TierFallback(this.isWatched ? undefined : options.profile.tier, rpc, this.turns, emit);
    this.sender = new Sender(
      rpc,
      options,
      this.family,
      this.turns,
      this.echoes,
      this.tier,
      this.placeholders,
      emit,
    );

    const limits = new RateLimits(rpc, clock, () => this.model, emit);
    router.mark = (content) => this.confined.marked(content);
    router.observer = (from, notification) => {
      this.gate?.observe(from, notification);
      this.confined.observe(from, notification);
      this.background.observe(from, notification);
      if (from === this.family.root) this.mcp.observe(notification);
      const verdict =
        notification.method === 'item/autoApprovalReview/completed' && verdictOf(from, notification.params);
      if (verdict) emit(verdict);
      if (notification.method === 'account/rateLimits/updated') limits.take(notification.params.rateLimits);
      for (const notice of noticesOf(notification, { isWatched: this.isWatched, isOpening: !this.isOpen }))
        emit(notice);
    };
  }

  /** Emits all from `mode` to `opened`. */
  async catchUp({ thread, settings }: LoadedThread): Promise<void> {
    const { family, options, router, background, gate, emit } = this;
    const turn = options.agentSessionId ? await family.latestTurn(thread) : undefined;
    if (turn?.status === 'inProgress' || this.isWatched) this.settingsChanged(settings);
    else await this.configure(options.settings);
    for (const text of this.config?.warnings ?? []) emit({ type: 'warning', text });
    if (turn && this.isWatched) await repeatMissed(this.lease.rpc, thread.id, turn, options, this);
    if (turn) family.root.catchUp(turn);
    if (turn && turn.status !== 'inProgress') this.lastOutcome = outcomeOf(turn);
    if (options.agentSessionId)
      await family.rejoinSubagents(this.meter.wasLeftRunning ? turn?.startedAt : null);
    // Open requests are repeated right after a resume, so one more round trip has them all in.
    await background.catchUp();
    await router.start(family);
    await gate?.open([...background.items, ...(turn?.items.map(({ id }) => id) ?? [])]);

    const isRunning = family.root.activeTurn !== null;
    if (!isRunning) this.echoes.giveUp('unknown');
    if (!isRunning) emit({ type: 'point', mark: family.root.lastTurn });
    this.countSubagents();
    // What a crash has left is taken up, and swept unless it is still needed.
    this.placeholders.update(true);
    this.placeholders.update();
    emit({
      type: 'opened',
      turn: isRunning ? 'running' : this.lastOutcome,
      openRequests: [...router.openRequests, ...(gate?.openRequests ?? [])],
      hasBackgroundWork: background.items.length > 0 || this.family.isAtWork,
      isOutdated: this.lease.isOutdated,
    });
    this.isOpen = true;
  }

  send(message: OutgoingMessage): Promise<void> {
    return this.sender.send(message);
  }

  steer(message: OutgoingMessage): Promise<void> {
    return this.sender.steer(message);
  }

  compact(): Promise<void> {
    return this.sender.compact();
  }

  review(message: OutgoingMessage, target: ReviewTarget): Promise<void> {
    return this.sender.review(message, target);
  }

  async configure(wanted: AgentSettings): Promise<void> {
    const { options, lease, family, calls, clock } = this;
    if (!this.config) return;
    if (lacksBounds(this.config.confinement, wanted)) {
      const threads = family.all.map(({ id }) => id);
      this.config = await loadAnew(
        lease.rpc,
        threads,
        this.config,
        { ...options, settings: wanted },
        calls.hooks,
        clock,
      );
    }
    const update = settingsUpdate(this.config, options, wanted, this.model);
    this.asked = wanted;
    const settings = await updateThread(lease.rpc, family.root.id, update);
    this.gate?.screen(wanted.screened);
    this.model = settings.model;
    this.settingsChanged(settings);
    for (const text of modeWarnings(this.config, wanted, modeOf(settings, wanted)))
      this.emit({ type: 'warning', text });
  }

  settingsChanged(settings: ThreadSettings): void {
    const mode = modeOf(settings, this.asked);
    this.confined.isOn = Boolean(this.asked.sandbox && mode.sandboxed) && !this.isWatched;
    const isGuarded = this.confined.isOn && mode.access === 'workspace';
    this.placeholders.bounds = isGuarded ? this.config?.confinement.bounds : undefined;
    this.emit({ type: 'mode', mode });
  }

  async commands(): Promise<AgentCommand[]> {
    return (await skillsFor(this.lease.rpc, this.options)).map(({ name, description }) => ({
      name,
      description,
    }));
  }

  async mcpStatus(): Promise<McpStatus[]> {
    return this.mcp.status(this.config?.effective ?? (await ownConfig(this.lease.rpc)));
  }

  async answer(key: string, decision: Decision): Promise<void> {
    const content = this.router.contentOf(key);
    if (decision.type === 'approve' && content?.kind === 'edit')
      this.placeholders.vacate(pathsOf(content.files));
    this.gate?.answer(key, decision);
    this.router.answer(key, decision);
  }

  async interrupt(): Promise<void> {
    await this.turns.interrupt();
    for (const thread of this.family.all) await this.background.confirm(thread);
  }

  stopBackground(id: string): Promise<void> {
    return this.background.stop(id);
  }

  get isInterrupted(): boolean {
    return this.turns.isInterrupted;
  }

  async close(): Promise<void> {
    if (!this.isWatched)
      await waitForServer(
        this.clock,
        TURN_WAIT_MS,
        this.lease.process,
        this.interrupt().then(() => this.unload()),
      );
    this.letGo();
    const hasEnded = await this.lease.release();
    if (!hasEnded && !this.isWatched) await endLeftBy(this.options.session, this.lease.run);
    if (!this.family.isAtWork || hasEnded || this.isWatched) return;
    throw new Error(
      'Codex did not confirm the stop, so its work may go on. `reeve daemon stop` ends it for certain.',
    );
  }

  lost(reason: string): void {
    if (!this.isOpen) return;
    this.letGo();
    this.emit({ type: 'lost', reason });
  }

  private async unload(): Promise<void> {
    const { config, family, lease, options, clock } = this;
    if (!config || this.family.isAtWork) return;
    const threads = family.all.map(({ id }) => id);
    if (lease.isOutdated) {
      lease.retire();
      await reloadThread(lease.rpc, family.root.id, options, clock);
    }
    await unloadThreads(lease.rpc, threads, config, clock);
  }

  private letGo(): void {
    this.meter.stop();
    this.gate?.close();
    this.placeholders.close();
  }

  turnStarted(thread: Thread): void {
    this.placeholders.update();
    if (thread.subagent) this.showSubagent(thread, 'running');
    else this.emit({ type: 'turn-started' });
    this.turns.started(thread);
  }

  turnEnded(thread: Thread, outcome: TurnOutcome): void {
    this.placeholders.update();
    if (thread.subagent) {
      this.showSubagent(thread, outcome.status === 'completed' ? 'done' : outcome.status);
    } else {
      this.lastOutcome = outcome;
      if (outcome.status === 'failed' && outcome.cause === 'logged-out') this.lease.retire();
      this.echoes.turnEnded(outcome.status !== 'completed');
      this.emit({ type: 'point', mark: thread.lastTurn });
      if (!this.tier.retries(thread, outcome)) this.emit({ type: 'turn-ended', outcome });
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
