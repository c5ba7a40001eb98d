/** The connection to a Claude Code in the person's own terminal. It can answer requests, and begin and stop a turn. */

import { isDeepStrictEqual } from 'node:util';
import type { AgentCommand } from '../../../model/agent.ts';
import type { Decision } from '../../../model/decision.ts';
import { type Context, modeFrom } from '../../../model/session.ts';
import type { Cancel } from '../../../system/clock.ts';
import { stackOf } from '../../../system/log.ts';
import { isRunning, type ProcessIdentity } from '../../../system/process-table.ts';
import {
  type AgentEvent,
  type AgentHost,
  type Connection,
  type Emit,
  type OpenOptions,
  type OutgoingMessage,
  Refusal,
} from '../../contract.ts';
import type { HookCall, HookCaller } from '../../hooks.ts';
import { noticeItem } from '../../items.ts';
import { findFile } from '../formats/stored.ts';
import { Follower } from './follower.ts';
import { HeldRequests } from './held-requests.ts';
import { type HookInput, readProcessRecord } from './input.ts';
import { STOPPING_EVENTS, Stopper } from './stopper.ts';
import { WAKES, type WaitingHooks } from './waiting-hooks.ts';
import { Waker } from './waker.ts';

const LOOK_MS = 250;
/** The status changes before the last lines are written, so it counts only after this many quiet looks. */
const LOOKS_TO_REST = 2;
/** For the hook of an open dialog to find a new supervisor, so that its request stays in the inbox. */
const COME_BACK_MS = 1500;
/** Turns that are long over must not end, and alert, once more. */
const REPEATED: AgentEvent['type'][] = ['item', 'subagents', 'delivered', 'spent'];

export class Watched implements Connection {
  private isOpened = false;
  private follower: Follower | undefined;
  private readonly requests: HeldRequests;
  private readonly waker: Waker;
  private readonly stopper: Stopper;
  /** Sent on an earlier connection, and not yet seen in the transcript. */
  private readonly unconfirmed: Set<string>;
  private cancelLook: Cancel | undefined;
  private quietLooks = 0;
  private contextSize: number | undefined;
  private context: Context | undefined;

  constructor(
    private readonly host: AgentHost,
    private readonly options: OpenOptions,
    private readonly process: ProcessIdentity,
    public conversation: string,
    private readonly waiting: WaitingHooks,
    private readonly emit: Emit,
    private readonly onEnd: () => void,
  ) {
    this.requests = new HeldRequests(host.clock, emit);
    this.waker = new Waker(waiting, process.pid, emit);
    this.stopper = new Stopper(host.files, process.pid);
    this.unconfirmed = new Set(options.unconfirmed);
  }

  /** Repeats what this process has done, which only fills the gaps: the items keep their ids. False if it is gone. */
  open(current = this.record?.sessionId): boolean {
    const { conversation, emit } = this;
    emit({ type: 'identified', agentSessionId: conversation });
    const file = findFile(conversation, this.options.environment);
    if (file) this.follow(file).read();
    const { record } = this;
    if (this.hasEnded || (current && current !== conversation)) {
      this.release();
      return false;
    }
    if (record?.status === 'waiting' && this.follower?.turn === 'running') {
      this.cancelLook = this.host.clock.after(COME_BACK_MS, () => this.finishOpening());
    } else {
      this.finishOpening();
    }
    return true;
  }

  hear(call: HookCall, input: HookInput, caller: HookCaller): Promise<string> {
    const follower = this.follower ?? this.follow(input.transcript_path);
    if (!input.agent_id) this.noteMode(input);
    const isRequest = input.hook_event_name === 'PermissionRequest';
    if (isRequest || STOPPING_EVENTS.includes(input.hook_event_name)) {
      // The person may have begun a turn of their own since the last look.
      this.look();
      const stop = this.stopper.outputFor(input);
      if (stop || !isRequest) return Promise.resolve(stop);
    }
    const output = isRequest
      ? this.requests.hold(call, input, caller, follower)
      : this.keepForWaking(call, input, caller);
    this.look();
    return output;
  }

  async send(message: OutgoingMessage): Promise<void> {
    this.stopper.end();
    this.waker.send(message);
  }

  /** It holds for sub-agents too, and for the turns that their ends begin, until all rests or the person speaks. */
  async interrupt(): Promise<void> {
    this.stopper.begin();
    this.requests.dismiss((input) => this.stopper.outputFor(input));
  }

  /** `/clear` has started another conversation, which stays the same session. */
  moveTo(conversation: string): void {
    this.follower?.read();
    this.follower?.rest();
    this.follower = undefined;
    this.conversation = conversation;
    this.emit({ type: 'identified', agentSessionId: conversation });
    this.emit({ type: 'context', context: null });
    const notice = noticeItem(`cleared:${conversation}`, 'info', 'The conversation was cleared.');
    this.emit({ type: 'item', item: notice });
  }

  get hasEnded(): boolean {
    return !isRunning(this.process);
  }

  release(): void {
    this.follower?.read();
    this.follower?.rest();
    if (this.hasEnded) this.waiting.letGo(this.process.pid);
    this.end();
    this.emit({ type: 'released' });
  }

  async answer(key: string, decision: Decision): Promise<void> {
    this.requests.answer(key, decision);
  }

  async close(): Promise<void> {
    this.end();
  }

  async commands(): Promise<AgentCommand[]> {
    return [];
  }

  readonly steer = refuse;
  readonly compact = refuse;
  readonly configure = refuse;

  private get isAtRest(): boolean {
    const status = this.record?.status;
    return status !== 'busy' && status !== 'waiting' && this.follower?.turn !== 'running';
  }

  private get record() {
    return readProcessRecord(this.process.pid, this.options.environment);
  }

  private async keepForWaking(call: HookCall, input: HookInput, caller: HookCaller): Promise<string> {
    if (input.hook_event_name === 'SessionStart' || input.agent_id) return '';
    const wakes = WAKES in call.environment;
    this.waker.hookCalled(wakes);
    return wakes ? this.waiting.hold(this.process.pid, call, caller) : '';
  }

  private finishOpening(): void {
    const { follower, requests } = this;
    for (const message of this.unconfirmed) this.emit({ type: 'undelivered', message, cause: 'dropped' });
    this.waker.look(this.isAtRest);
    const hasBackgroundWork = (follower?.workingSubagents ?? 0) > 0;
    this.emit({
      type: 'opened',
      turn: follower?.turn ?? null,
      openRequests: requests.keys,
      hasBackgroundWork,
    });
    this.isOpened = true;
    this.keepLooking();
  }

  private follow(file: string): Follower {
    const since = this.record?.startedAt ?? this.host.clock.now();
    this.follower = new Follower(file, since, this.options.cwd, (event) => {
      if (event.type === 'delivered') {
        this.waker.delivered(event.message);
        this.unconfirmed.delete(event.message);
      }
      if (isPrompt(event)) this.stopper.end();
      if (this.isOpened || REPEATED.includes(event.type)) this.emit(event);
    });
    return this.follower;
  }

  private keepLooking(): void {
    this.cancelLook = this.host.clock.after(LOOK_MS, () => this.keepLooking());
    try {
      if (this.hasEnded) {
        this.release();
        return;
      }
      if (this.look() && ++this.quietLooks >= LOOKS_TO_REST) this.rest();
      this.waker.look(this.isAtRest);
    } catch (error) {
      this.host.log(`session ${this.options.session}: ${stackOf(error)}`);
      if (this.hasEnded) this.emit({ type: 'released' });
      else
        this.emit({
          type: 'lost',
          reason: 'Its transcript cannot be read. `reeve daemon logs` has the details.',
        });
      this.end();
    }
  }

  private rest(): void {
    this.follower?.rest();
    if (!this.waker.isWaking) this.stopper.end();
  }

  /** Returns whether it is idle, with nothing new. */
  private look(): boolean {
    const { follower, record } = this;
    if (!follower) return false;
    const isIdle = record?.status === 'idle';
    const isQuiet = !follower.read(isIdle) && isIdle;
    if (!isQuiet) this.quietLooks = 0;
    this.requests.reconcile(follower, record);
    this.noteContext(follower.contextUsed);
    return isQuiet;
  }

  private noteMode({ model, effort, permission_mode: mode, context_window }: HookInput): void {
    this.contextSize = context_window?.context_window_size ?? this.contextSize;
    if (!model) return;
    const access = mode === 'bypassPermissions' ? 'full' : undefined;
    this.emit({
      type: 'mode',
      mode: modeFrom({ access, plan: mode === 'plan', effort: effort?.level }, model),
    });
  }

  private noteContext(used: number | null): void {
    if (used === null || !this.contextSize) return;
    const context = { used, size: this.contextSize };
    if (!isDeepStrictEqual(context, this.context)) this.emit({ type: 'context', context });
    this.context = context;
  }

  private end(): void {
    this.cancelLook?.();
    this.requests.letGo();
    this.stopper.end();
    this.onEnd();
  }
}

/** The person has begun a turn. */
function isPrompt(event: AgentEvent): boolean {
  if (event.type !== 'item' || event.item.kind !== 'message') return false;
  return event.item.mode === 'follow-up' && !event.item.subagent;
}

async function refuse(): Promise<never> {
  throw new Refusal('It runs in your own terminal. Do that there.');
}
