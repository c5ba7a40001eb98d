import type { Emit, OutgoingMessage, TurnOutcome } from '../contract.ts';
import type { Rpc } from './rpc.ts';
import type { Thread } from './thread.ts';
import type { Turns } from './turns.ts';

/** A profile's service tier gives way to the default, once, if it is refused before any work. */
export class TierFallback {
  /** Of the latest message. Codex keeps it for one turn only. */
  outputSchema: OutgoingMessage['schema'];

  constructor(
    private tier: string | undefined,
    private readonly rpc: Rpc,
    private readonly turns: Turns,
    private readonly emit: Emit,
  ) {}

  /** Whether it takes the turn up again, which has then not ended. */
  retries(thread: Thread, outcome: TurnOutcome): boolean {
    const isRefused = outcome.status === 'failed' && /service.tier|flex/i.test(outcome.reason);
    if (this.tier === undefined || !isRefused || thread.hasWorked || this.turns.isInterrupted) return false;
    const text = `The ${this.tier} tier was refused, so this session goes on with the default tier.`;
    this.tier = undefined;
    this.emit({ type: 'warning', text });
    // The message is in the history already, so a turn without input takes it up again.
    const params = { threadId: thread.id, input: [], serviceTier: null, outputSchema: this.outputSchema };
    this.turns
      .start(() => this.rpc.call('turn/start', params))
      .catch(() => this.emit({ type: 'turn-ended', outcome }));
    return true;
  }
}
