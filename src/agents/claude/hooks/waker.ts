/** Begins a turn in a Claude Code that rests in the person's terminal, and says when that cannot be done. */
import { isDeepStrictEqual } from 'node:util';
import type { NotReady } from '../../../model/elsewhere.ts';
import type { Emit, OutgoingMessage } from '../../contract.ts';
import type { WaitingHooks } from './waiting-hooks.ts';

/** Of rest, for a hook to call or for a turn to begin. Counted in looks, so that a suspended machine uses none up. */
const PATIENCE_LOOKS = 40;

const GO_ON = 'Send it any message there, and the goal goes on.';
const REASONS = {
  noHook: `Claude Code is idle in its terminal, and none of its hooks waits for Reeve. ${GO_ON}`,
  oldHooks: `Its last turn ran hooks that are too old to wake it, which \`reeve hooks install\` renews. ${GO_ON}`,
  ignored: `Claude Code did not wake, as happens when a hook has woken it too often. ${GO_ON}`,
};

const LABEL = /\[Reeve message ([\w-]+)\]/;

/** The id of the message that a stored notification carries, if it carries one. */
export function messageIn(notification: string): string | undefined {
  return LABEL.exec(notification)?.[1];
}

export class Waker {
  private lack: keyof typeof REASONS = 'noHook';
  private looksAtRest = 0;
  private told: NotReady | null | undefined;
  /** The message that a hook has left with, until the transcript has it. */
  private sent: string | undefined;

  constructor(
    private readonly hooks: WaitingHooks,
    private readonly pid: number,
    private readonly emit: Emit,
  ) {}

  get isWaking(): boolean {
    return this.sent !== undefined;
  }

  hookCalled(wakes: boolean): void {
    this.lack = wakes ? 'noHook' : 'oldHooks';
  }

  send({ id, text }: OutgoingMessage): void {
    this.sent = id;
    this.looksAtRest = 0;
    // Claude Code wraps it in this tag, which a check's output must not close.
    const safe = text.replace(/<(?=\/?system-reminder)/gi, '&lt;');
    if (this.hooks.has(this.pid)) this.hooks.wake(this.pid, `[Reeve message ${id}]\n${safe}`);
    else this.giveUp(id);
  }

  delivered(message: string): void {
    if (message === this.sent) this.sent = undefined;
  }

  /** While the person's turn runs or one of their dialogs is open, it is not at rest. */
  look(isAtRest: boolean): void {
    this.looksAtRest = isAtRest ? this.looksAtRest + 1 : 0;
    const isOverdue = this.looksAtRest > PATIENCE_LOOKS;
    if (this.sent && isOverdue) {
      this.lack = 'ignored';
      this.giveUp(this.sent);
    }
    const isReady = isAtRest && !this.sent && this.hooks.has(this.pid);
    const notReady = isReady ? null : { reason: isOverdue ? REASONS[this.lack] : null };
    if (isDeepStrictEqual(notReady, this.told)) return;
    this.told = notReady;
    this.emit({ type: 'readiness', notReady });
  }

  private giveUp(message: string): void {
    this.sent = undefined;
    this.emit({ type: 'undelivered', message, cause: 'dropped' });
    this.emit({ type: 'turn-ended', outcome: { status: 'failed', reason: REASONS[this.lack] } });
  }
}
