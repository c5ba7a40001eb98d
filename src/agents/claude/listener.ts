/** Hands each piece of Claude Code's output to the part that understands it. */

import { randomUUID } from 'node:crypto';
import type { Clock } from '../../system/clock.ts';
import type { Emit, OpenOptions } from '../contract.ts';
import { noticeItem } from '../items.ts';
import { Deliveries } from './deliveries.ts';
import { Meter } from './meter.ts';
import { Modes } from './modes.ts';
import type { ClaudeProcess } from './process.ts';
import { Essential, Output, type Result, type StreamEvent, type System } from './protocol.ts';
import { Tasks } from './tasks.ts';
import { Transcript } from './transcript.ts';
import { Turns } from './turns.ts';

export class Listener {
  readonly deliveries: Deliveries;
  readonly meter: Meter;
  readonly modes: Modes;
  readonly tasks: Tasks;
  readonly transcript: Transcript;
  readonly turns: Turns;

  constructor(
    /** Claude Code's id for the conversation, which `/clear` changes. */
    public conversation: string,
    private readonly options: OpenOptions,
    clock: Clock,
    private readonly emit: Emit,
  ) {
    this.deliveries = new Deliveries(emit);
    this.meter = new Meter(emit);
    this.modes = new Modes(options, emit);
    this.transcript = new Transcript(options.cwd, emit);
    this.tasks = new Tasks(this.transcript, clock, emit);
    this.turns = new Turns(emit);
  }

  /** Settles when the process has ended. */
  async listen(claude: ClaudeProcess): Promise<void> {
    try {
      for await (const raw of claude.output) {
        const { data } = Output.safeParse(raw);
        if (data) await this.receive(claude, data);
        else if (Essential.safeParse(raw).success) {
          this.warn('Claude Code sent something that Reeve cannot read, so it is left out. Upgrade Reeve.');
        }
      }
    } finally {
      this.tasks.forget();
    }
  }

  private async receive(claude: ClaudeProcess, output: Output): Promise<void> {
    switch (output.type) {
      case 'system':
        return this.receiveSystem(claude, output);
      case 'result':
        return this.receiveResult(claude, output);
      case 'stream_event':
        if (!output.parent_tool_use_id) this.receiveStream(output.event);
        return;
      case 'assistant':
        if (!output.agent_id) {
          this.deliveries.confirmTaken();
          this.turns.note({ replyError: output.error });
        }
        return this.transcript.add(output);
      case 'user':
        if (output.isReplay) return output.uuid ? this.deliveries.noteNamed(output.uuid) : undefined;
        // Only a turn's result reports spending, and a budget cannot wait for that.
        this.meter.recount(claude).catch(() => {});
        return this.transcript.add(output);
      case 'command_lifecycle':
        return this.followMessage(output.command_uuid, output.state);
      case 'rate_limit_event':
        this.turns.note({ isLimitReached: output.rate_limit_info.status === 'rejected' });
        return this.meter.limited(output.rate_limit_info);
      case 'conversation_reset':
        this.deliveries.confirmTaken();
        this.meter.startOver();
        return this.inform('The conversation was cleared.');
    }
  }

  private async receiveSystem(claude: ClaudeProcess, output: System): Promise<void> {
    switch (output.subtype) {
      case 'init':
        this.identify(output.session_id);
        this.turns.startRun();
        return this.countSubagents();
      case 'session_state_changed':
        if (output.state !== 'idle') return;
        this.turns.rest();
        return this.countSubagents();
      case 'status':
        for (const uuid of output.user_message_uuids) this.deliveries.noteNamed(uuid);
        if (output.permissionMode) this.modes.follow(output.permissionMode);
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
        return this.countSubagents();
      case 'task_notification':
        await this.tasks.end(claude, output);
        // The last one's report starts a turn in a moment, and the session must not seem idle in between.
        if (this.tasks.workingSubagents > 0 || this.turns.isRunning) this.countSubagents();
        return;
      case 'informational':
        return output.level === 'warning' ? this.warn(output.content) : undefined;
      case 'model_refusal_fallback':
        return this.warn(output.content);
      case 'local_command_output':
        return this.inform(output.content);
    }
  }

  private receiveStream(event: StreamEvent): void {
    if (event.type === 'message_start') {
      this.deliveries.confirmNamed();
      const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens } = event.message.usage;
      this.meter.filled(input_tokens + cache_read_input_tokens + cache_creation_input_tokens);
    }
    this.transcript.stream(event);
  }

  private async receiveResult(claude: ClaudeProcess, result: Result): Promise<void> {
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
    this.turns.endRun(result, this.deliveries.queued.length + result.queued_turn_count > 0);
  }

  private followMessage(uuid: string, state: string): void {
    const wasQueued = this.deliveries.queued.includes(uuid);
    if (state === 'started') this.turns.startRun();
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
