import type { Emit } from '../contract.ts';

/** Messages that Codex has accepted and not yet echoed. Only the echo proves delivery. */
export class Echoes {
  private readonly awaited: Set<string>;
  private lastHeard: string | null = null;
  private turnsEnded = 0;

  constructor(
    unconfirmed: string[],
    private readonly emit: Emit,
  ) {
    this.awaited = new Set(unconfirmed);
  }

  /** A message's echo, and even the end of its turn, can arrive ahead of the reply that accepts it. */
  async expect(message: string, accepted: Promise<unknown>, isTurnRunning: () => boolean): Promise<void> {
    const turnsEndedBefore = this.turnsEnded;
    await accepted;
    if (message === this.lastHeard) return;
    this.awaited.add(message);
    if (this.turnsEnded > turnsEndedBefore && !isTurnRunning()) this.giveUp('unknown');
  }

  heard(message: string): void {
    this.lastHeard = message;
    this.awaited.delete(message);
    this.emit({ type: 'delivered', message });
  }

  /** Codex discards, without a word, the steers that a cut turn had not read yet. */
  turnEnded(wasCut: boolean): void {
    this.turnsEnded += 1;
    this.giveUp(wasCut ? 'dropped' : 'unknown');
  }

  giveUp(cause: 'dropped' | 'unknown'): void {
    for (const message of this.awaited) this.emit({ type: 'undelivered', message, cause });
    this.awaited.clear();
  }
}
