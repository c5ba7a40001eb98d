interface Queue {
  lastAlone: Promise<void> | undefined;
  pending: Set<Promise<void>>;
  /** Of the work that came last. */
  isRepeatable: boolean;
}

/** Orders work by key: first come, first served, whether or not the earlier work failed. */
export class Queues {
  private readonly queues = new Map<string, Queue>();

  /** With the key to itself. */
  run<T>(key: string, act: () => Promise<T>): Promise<T> {
    return this.enter(key, 'alone', act);
  }

  /** The same, for long work that the next supervisor starts over, so that a shutdown need not wait for it. */
  runRepeatable<T>(key: string, act: () => Promise<T>): Promise<T> {
    return this.enter(key, 'repeatable', act);
  }

  /** Beside any others that share the key. */
  share<T>(key: string, act: () => Promise<T>): Promise<T> {
    return this.enter(key, 'shared', act);
  }

  isBusy(key: string): boolean {
    return this.queues.has(key);
  }

  async allDone(): Promise<void> {
    const awaited = () =>
      [...this.queues.values()].flatMap(({ pending, isRepeatable }) => (isRepeatable ? [] : [...pending]));
    while (awaited().length > 0) await Promise.all(awaited());
  }

  private async enter<T>(
    key: string,
    how: 'alone' | 'repeatable' | 'shared',
    act: () => Promise<T>,
  ): Promise<T> {
    const queue = this.queues.get(key) ?? { lastAlone: undefined, pending: new Set(), isRepeatable: false };
    this.queues.set(key, queue);
    const result = Promise.all(how === 'shared' ? [queue.lastAlone] : queue.pending).then(() => act());
    const leave = () => {
      queue.pending.delete(left);
      if (queue.pending.size === 0) this.queues.delete(key);
    };
    const left: Promise<void> = result.then(leave, leave);
    queue.pending.add(left);
    queue.isRepeatable = how === 'repeatable';
    if (how !== 'shared') queue.lastAlone = left;
    return result;
  }
}
