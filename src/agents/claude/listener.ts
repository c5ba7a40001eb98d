/** Hands each piece of Claude Code's output to the part that understands it. */

import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { AgentHost, Emit, OpenOptions } from '../contract.ts';
import { noticeItem } from '../items.ts';
import { AutoVerdicts } from './auto-verdicts.ts';
import { Deliveries } from './deliveries.ts';
import { limitReached } from './failures.ts';
import { Essential, Output, type ResultOutput, type StreamEvent, type System } from './formats/protocol.ts';
import { Transcript } from './formats/transcript.ts';
import { HookRuns } from './hook-runs.ts';
import { lacksScripts } from './left-behind.ts';
import { McpPoller } from './mcp.ts';
import { Meter } from './meter.ts';
import { Modes } from './modes.ts';
import { Points } from './points.ts';
import type { ClaudeProcess } from './process.ts';
import type { SettingsStack } from './restrictions.ts';
import { Sandbox } from './sandbox.ts';
import { Tasks } from './tasks.ts';
import { Turns } from './turns.ts';
import { WakeUps } from './wake-ups.ts';

export class Listener {
  readonly autoVerdicts: AutoVerdicts;
  readonly deliveries: Deliveries;
  readonly hookRuns: HookRuns;
  readonly mcp: McpPoller;
  readonly meter: Meter;
  readonly modes: Modes;
  readonly points: Points;
  readonly tasks: Tasks;
  readonly transcript: Transcript;
  readonly turns: Turns;
  readonly wakeUps: WakeUps;
  /** Of a run that a wake-up has begun. One that was called off is no turn, and nothing of it is shown. */
  private waking: 'due' | 'called-off' | null = null;
  private startListening = () => {};
  /** Null while it has dealt with all the output that has come. */
  private receiving: Promise<void> | null = new Promise((resolve) => {
    this.startListening = resolve;
  });
  private streamedReply = '';
  private shownBackground = '';
  /** They go with the next prompt, as a hook's context. */
  untoldTerms: string | undefined;

  constructor(
    /** Claude Code's id for the conversation, which `/clear` changes. */
    public conversation: string,
    private readonly options: OpenOptions,
    stack: SettingsStack,
    { clock, files }: AgentHost,
    private readonly emit: Emit,
  ) {
    this.autoVerdicts = new AutoVerdicts(emit);
    this.deliveries = new Deliveries(emit);
    this.hookRuns = new HookRuns(clock, emit, lacksScripts(stack));
    this.mcp = new McpPoller(clock, emit);
    this.meter = new Meter(emit);
    this.modes = new Modes(options, stack, new Sandbox(options, { files, clock }, emit), emit);
    this.transcript = new Transcript(options.cwd, emit);
    this.tasks = new Tasks(this.transcript, clock, emit);
    this.points = new Points(emit);
    this.turns = new Turns(emit, this.points);
    this.wakeUps = new WakeUps({
      trustedDirectory: stack.isLoaded ? options.cwd : null,
      file: join(files, 'claude-called-off.json'),
      clock,
      onChange: () => this.showBackground(),
    });
  }

  /** Settles when the process has ended. */
  async listen(claude: ClaudeProcess): Promise<void> {
    this.receiving = null;
    this.startListening();
    try {
      for await (const raw of claude.output) {
        this.points.hear(raw);
        const { data } = Output.safeParse(raw);
        this.receiving = data ? this.receive(claude, data) : null;
        await this.receiving;
        this.receiving = null;
        if (!data && Essential.safeParse(raw).success) {
          this.warn('Claude Code sent something that Reeve cannot read, so it is left out. Upgrade Reeve.');
        }
      }
    } finally {
      this.receiving = null;
      this.tasks.forget();
    }
  }

  /** Whether a prompt may go to the model. Only the output before it tells that it is a wake-up's. */
  async admits(prompt: string): Promise<boolean> {
    do await Promise.allSettled([this.receiving]).then(() => setImmediate());
    while (this.receiving);
    if (this.waking !== 'due') return true;
    this.waking = this.wakeUps.fire(prompt) ? null : 'called-off';
    if (this.waking) return false;
    this.turns.startRun();
    this.inform(`Woke up as scheduled: ${prompt}`);
    return true;
  }

  takeTerms(): string | undefined {
    const terms = this.untoldTerms;
    this.untoldTerms = undefined;
    return terms;
  }

  showBackground(): void {
    const tasks = [...this.tasks.background, ...this.wakeUps.pending];
    const shown = JSON.stringify(tasks);
    if (shown !== this.shownBackground) this.emit({ type: 'background', tasks });
    this.shownBackground = shown;
  }

  private async receive(claude: ClaudeProcess, output: Output): Promise<void> {
    switch (output.type) {
      case 'system':
        return this.receiveSystem(claude, output);
      case 'result':
        return this.receiveResult(claude, output);
      case 'stream_event':
        if (!output.parent_tool_use_id) this.receiveStream(output.event, output.thinking_display);
        return;
      case 'assistant':
        if (!output.agent_id) {
          this.deliveries.confirmTaken();
          this.turns.note({ replyError: output.error });
        }
        if (output.message.usage) this.meter.called(output.message.id, output.message.usage);
        return this.transcript.add(output);
      case 'user':
        if (output.isReplay) return output.uuid ? this.deliveries.noteNamed(output.uuid) : undefined;
        for (const note of output.tool_result_meta ?? []) this.autoVerdicts.finished(note);
        return this.transcript.add(output);
      case 'command_lifecycle':
        return this.followMessage(output.command_uuid, output.state, Boolean(output.wakeup_source));
      case 'rate_limit_event':
        this.turns.note({ limitReached: limitReached(output.rate_limit_info) });
        return this.meter.limited(output.rate_limit_info);
      case 'conversation_reset':
        this.deliveries.confirmTaken();
        this.meter.startOver();
        this.points.startAfter(null);
        return this.emit({ type: 'cleared' });
    }
  }

  private async receiveSystem(claude: ClaudeProcess, output: System): Promise<void> {
    switch (output.subtype) {
      case 'init':
        this.identify(output.session_id);
        if (this.waking === 'called-off') return;
        this.waking = null;
        this.turns.startRun();
        void this.mcp.look(claude);
        for (const { plugin, type } of output.plugin_errors)
          this.warn(`The Claude Code plugin ${plugin} did not load (${type}). Run \`claude doctor\`.`);
        return this.countSubagents();
      case 'session_state_changed':
        if (output.state !== 'idle') return;
        this.turns.rest();
        return this.countSubagents();
      case 'status':
        for (const uuid of output.user_message_uuids) this.deliveries.noteNamed(uuid);
        if (output.permissionMode) await this.modes.follow(claude, output.permissionMode);
        if (output.compact_error) this.turns.note({ compactionError: output.compact_error });
        if (output.status === 'compacting') this.emit({ type: 'compacting' });
        return;
      case 'compact_boundary':
        return this.meter.compacted(output.compact_metadata.pre_tokens, output.compact_metadata.post_tokens);
      case 'api_retry':
        // With a status, the call has reached the model's server.
        if (output.error_status) this.deliveries.confirmNamed();
        return this.turns.retry(output);
      case 'task_started':
        this.tasks.start(claude, output);
        this.showBackground();
        return this.countSubagents();
      case 'task_notification':
        this.modes.sandbox.placeholders.release(this.tasks.callOf(output.task_id) ?? '');
        await this.tasks.end(claude, output);
        // The last one's report starts a turn in a moment, and the session must not seem idle in between.
        if (this.tasks.workingSubagents > 0 || this.turns.isRunning) this.countSubagents();
        return;
      case 'background_tasks_changed':
        this.tasks.noteBackground(output);
        return this.showBackground();
      case 'permission_denied':
        return this.autoVerdicts.denied(output);
      case 'hook_started':
        return this.hookRuns.start(output);
      case 'hook_response':
        return this.hookRuns.end(output);
      case 'informational':
        if (this.waking === 'called-off') return;
        return output.level === 'warning' || output.prevent_continuation
          ? this.warn(output.content)
          : undefined;
      case 'notification':
        return ['high', 'immediate'].includes(output.priority) ? this.warn(output.text) : undefined;
      case 'model_fallback':
      case 'model_refusal_fallback':
        return this.warn(output.content);
      case 'local_command_output':
        return this.inform(output.content);
    }
  }

  private receiveStream(event: StreamEvent, thinkingDisplay: string | null | undefined): void {
    if (event.type === 'message_start') {
      this.deliveries.confirmNamed();
      this.streamedReply = event.message.id;
      this.meter.filled(event.message.usage);
    }
    if (event.type === 'message_delta') this.meter.called(this.streamedReply, event.usage);
    this.transcript.stream(event, thinkingDisplay);
  }

  private async receiveResult(claude: ClaudeProcess, result: ResultOutput): Promise<void> {
    // A resumed conversation notes the commands that it has lost in a run that calls no model.
    const isBookkeeping = result.origin?.kind === 'task-notification' && result.num_turns === 0;
    const wasCalledOff = this.waking === 'called-off';
    this.waking = null;
    if (!this.turns.isRunning && (isBookkeeping || wasCalledOff)) return;
    this.deliveries.confirmNamed();
    const { queued } = this.deliveries;
    this.meter.spent(result.modelUsage, result.total_cost_usd);
    if (result.local_command) {
      await Promise.allSettled([this.modes.refresh(claude), this.meter.measureContext(claude)]);
    } else if (this.options.profile.tier === 'fast' && result.fast_mode_state !== 'on') {
      const why =
        result.fast_mode_disabled_reason ??
        (result.fast_mode_state === 'cooldown' ? 'rate-limited' : 'not on this model');
      this.warn(
        `The fast tier was refused (${why.replaceAll('_', ' ')}), so the session goes on with the default tier.`,
      );
    }
    // After a failure nothing further should go out, but Claude Code would go on with its queue.
    if (result.is_error)
      await Promise.allSettled(queued.map((uuid) => claude.call((query) => query.cancelAsyncMessage(uuid))));
    if (this.tasks.isIdle) this.modes.sandbox.placeholders.releaseAll();
    this.turns.endRun(result, this.deliveries.queued.length + result.queued_turn_count > 0);
  }

  private followMessage(uuid: string, state: string, isWakeUp: boolean): void {
    if (state === 'started') this.waking = isWakeUp ? 'due' : null;
    const wasQueued = this.deliveries.queued.includes(uuid);
    if (state === 'started' && !isWakeUp) this.turns.startRun();
    this.deliveries.follow(uuid, state);
    if (wasQueued && state === 'cancelled') this.turns.cancelled();
  }

  private identify(conversation: string): void {
    if (conversation === this.conversation) return;
    this.conversation = conversation;
    this.emit({ type: 'identified', agentSessionId: conversation });
  }

  private countSubagents(): void {
    this.emit({ type: 'subagents', working: this.tasks.workingSubagents });
  }

  inform(text: string): void {
    this.emit({ type: 'item', item: noticeItem(randomUUID(), 'info', text) });
  }

  warn(text: string): void {
    this.emit({ type: 'warning', text });
  }
}
