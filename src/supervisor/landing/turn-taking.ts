/**
 * One landing at a time for each target, the oldest first. Only who waits is kept here: the order is on the
 * sessions' records, and their jobs ask again under a new supervisor.
 */
interface Waiter {
  rank: number;
  admit(): void;
}

interface Line {
  isTaken: boolean;
  waiters: Set<Waiter>;
}

export class TurnTaking {
  private readonly lines = new Map<string, Line>();

  /** The turn lasts until `act` has settled, also if it is aborted. If that happens before, `act` never runs. */
  async take(key: string, rank: number, signal: AbortSignal, act: () => Promise<void>): Promise<void> {
    signal.throwIfAborted();
    const line = this.lines.get(key) ?? { isTaken: false, waiters: new Set<Waiter>() };
    this.lines.set(key, line);
    await new Promise<void>((admit, reject) => {
      const waiter = { rank, admit };
      line.waiters.add(waiter);
      signal.addEventListener('abort', () => line.waiters.delete(waiter) && reject(signal.reason));
      // A new supervisor starts all jobs in one go, and each must have asked before the oldest is picked.
      queueMicrotask(() => this.admitOldest(key));
    });
    try {
      await act();
    } finally {
      line.isTaken = false;
      this.admitOldest(key);
    }
  }

  private admitOldest(key: string): void {
    const line = this.lines.get(key);
    if (!line || line.isTaken) return;
    const [oldest] = [...line.waiters].sort((a, b) => a.rank - b.rank);
    if (!oldest) {
      this.lines.delete(key);
      return;
    }
    line.waiters.delete(oldest);
    line.isTaken = true;
    oldest.admit();
  }
}
