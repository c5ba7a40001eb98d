/**
 * Keeps each PermissionRequest hook waiting until it is answered, here or in the terminal. No and Escape there
 * end the hook. Yes does not, and shows only in Claude Code's status and in the call's result.
 */
import type { PermissionResult } from '@anthropic-ai/claude-agent-sdk';
import type { Decision } from '../../../model/decision.ts';
import { type Clock, sleep } from '../../../system/clock.ts';
import type { Emit } from '../../contract.ts';
import type { HookCall, HookCaller } from '../../hooks.ts';
import { type Translated, translateToolRequest } from '../formats/requests.ts';
import type { Follower } from './follower.ts';
import type { HookInput, ProcessRecord } from './input.ts';
import { isInView, paneOf } from './pane.ts';

/** A call is written to the transcript a moment after its request is made. */
const CALL_WAIT_MS = 1000;
const VIEW_POLL_MS = 1000;
/** For a request that hides its dialog, where there is no telling whether the person sits in front of it. */
const WITHOUT_PANE_MS = 15_000;

interface Held extends Translated<PermissionResult> {
  call: HookCall;
  input: HookInput;
  item?: string;
  isRaised: boolean;
  /** For a sub-agent in the background, Claude Code shows its own dialog only once the hook has ended. */
  hidesDialog: boolean;
  hadDialog: boolean;
  end(output: string): void;
}

export class HeldRequests {
  private readonly held = new Map<string, Held>();

  constructor(
    private readonly clock: Clock,
    private readonly emit: Emit,
  ) {}

  get keys(): string[] {
    return [...this.held.keys()];
  }

  hold(call: HookCall, input: HookInput, caller: HookCaller, follower: Follower): Promise<string> {
    const { tool_name: tool = '', tool_input, cwd, agent_id: subagent } = input;
    const translated = translateToolRequest({ tool, input: tool_input, cwd, grounds: {} });
    const hidesDialog = subagent !== undefined && follower.subagent(subagent)?.requestShape !== 'foreground';
    if (!hidesDialog) caller.askToComeBack();
    return new Promise((end) => {
      const held = { ...translated, call, input, isRaised: false, hidesDialog, hadDialog: false, end };
      this.held.get(call.id)?.end('');
      this.held.set(call.id, held);
      caller.signal.addEventListener('abort', () => this.withdraw(held));
      if (hidesDialog) void this.yieldToPerson(held);
    });
  }

  /** Raises the new requests, and withdraws those that were answered in the terminal. */
  reconcile(follower: Follower, record: ProcessRecord | undefined): void {
    for (const held of this.held.values()) {
      const { tool_name: tool = '', tool_input, agent_id: subagent = null } = held.input;
      const hasCaughtUp = this.clock.now() - held.call.startedAt > CALL_WAIT_MS;
      held.item ??= follower.claimCall(tool, tool_input, subagent, hasCaughtUp);
      held.hadDialog ||= record?.status === 'waiting';
      if ((held.item && !follower.isOpen(held.item)) || hasDialogClosed(held, record)) this.withdraw(held);
      else if (!held.isRaised && (held.item || hasCaughtUp)) {
        const { call, item, content } = held;
        const name = subagent && (follower.subagent(subagent)?.description ?? 'sub-agent');
        held.isRaised = true;
        this.emit({
          type: 'request',
          request: { key: call.id, item, content, subagent: name, blocking: true },
        });
      }
    }
  }

  answer(key: string, decision: Decision): void {
    const held = this.held.get(key);
    this.held.delete(key);
    held?.end(
      JSON.stringify({
        hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: held.respond(decision) },
      }),
    );
  }

  /** Answers them all with this output. */
  dismiss(outputFor: (input: HookInput) => string): void {
    for (const held of this.held.values()) this.withdraw(held, outputFor(held.input));
  }

  /** Leaves them all to the terminal. */
  letGo(): void {
    for (const { end } of this.held.values()) end('');
    this.held.clear();
  }

  private isHeld(held: Held): boolean {
    return this.held.get(held.call.id) === held;
  }

  private withdraw(held: Held, output = ''): void {
    if (!this.isHeld(held)) return;
    this.held.delete(held.call.id);
    held.end(output);
    if (held.isRaised) this.emit({ type: 'request-closed', key: held.call.id });
  }

  /** Whoever looks at the terminal must get the dialog there. */
  private async yieldToPerson(held: Held): Promise<void> {
    const { environment } = held.call;
    const pane = paneOf(environment);
    do await sleep(this.clock, pane ? VIEW_POLL_MS : WITHOUT_PANE_MS);
    while (this.isHeld(held) && pane && !(await isInView(pane, environment)));
    if (!this.isHeld(held)) return;
    this.withdraw(held);
    this.emit({
      type: 'warning',
      text: "A sub-agent's request has moved to Claude Code's terminal. Answer it there.",
    });
  }
}

function hasDialogClosed({ hidesDialog, hadDialog, call }: Held, record: ProcessRecord | undefined): boolean {
  if (hidesDialog || !record || record.status === 'waiting') return false;
  return hadDialog || record.statusUpdatedAt > call.startedAt;
}
