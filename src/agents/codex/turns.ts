/** Starting and stopping the turns of a thread and its sub-agents, which Codex confirms only by notifications. */
import { EventEmitter, once } from 'node:events';
import { type Clock, waitAtMost } from '../../system/clock.ts';
import { Refusal } from '../contract.ts';
import type { Family } from './family.ts';
import type { Rpc } from './rpc.ts';
import type { Thread } from './thread.ts';

export const TURN_WAIT_MS = 10_000;

export class Turns {
  /** Until the next turn, a sub-agent that was just being started is stopped as it appears. */
  isInterrupted = false;
  private readonly events = new EventEmitter();
  /** Codex refuses an interrupt until it has announced the turn. */
  private announced: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly family: Family,
    private readonly rpc: Rpc,
    private readonly clock: Clock,
  ) {}

  async start(call: () => Promise<unknown>): Promise<void> {
    const { root } = this.family;
    const announced = root.activeTurn ? Promise.resolve() : once(this.events, `started ${root.id}`);
    await call();
    this.announced = announced;
  }

  /** Interrupting a turn stops neither its commands nor its sub-agents. */
  async interrupt(): Promise<void> {
    await waitAtMost(this.clock, TURN_WAIT_MS, this.announced);
    this.isInterrupted = true;
    await Promise.all(this.family.all.map((thread) => this.interruptThread(thread)));
  }

  started(thread: Thread): void {
    this.events.emit(`started ${thread.id}`);
    if (!thread.subagent) this.isInterrupted = false;
    // A failure here means a lost connection, which is reported by itself.
    else if (this.isInterrupted) this.interruptThread(thread).catch(() => {});
  }

  ended(thread: Thread): void {
    this.events.emit(`ended ${thread.id}`);
  }

  private async interruptThread(thread: Thread): Promise<void> {
    const { rpc } = this;
    const { id: threadId, activeTurn: turnId } = thread;
    if (turnId) {
      const ended = once(this.events, `ended ${threadId}`);
      const accepted = await rpc.call('turn/interrupt', { threadId, turnId }).catch(unlessRefusal);
      if (accepted) await waitAtMost(this.clock, TURN_WAIT_MS, ended);
      // Word of its end may have been among what could not be read.
      if (thread.activeTurn === turnId) await this.family.checkTurn(thread);
    }
    await rpc.call('thread/backgroundTerminals/clean', { threadId }).catch(unlessRefusal);
  }
}

/** Codex refuses to stop what has just ended by itself. */
function unlessRefusal(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
}
