/** Runs what is given under one key one after the other, whether or not the last one failed. */
export class Queues {
  private readonly last = new Map<string, Promise<unknown>>();
  private readonly unawaited = new WeakSet<Promise<unknown>>();

  run<T>(key: string, act: () => Promise<T>): Promise<T> {
    const result = (this.last.get(key) ?? Promise.resolve()).then(act, act);
    this.last.set(key, result);
    return result.finally(() => this.last.get(key) === result && this.last.delete(key));
  }

  /** For long work that the next supervisor starts over, so that a shutdown need not wait for it. */
  runRepeatable<T>(key: string, act: () => Promise<T>): Promise<T> {
    const result = this.run(key, act);
    this.unawaited.add(this.last.get(key) ?? result);
    return result;
  }

  isBusy(key: string): boolean {
    return this.last.has(key);
  }

  async allDone(): Promise<void> {
    const awaited = () => [...this.last.values()].filter((result) => !this.unawaited.has(result));
    while (awaited().length > 0) await Promise.allSettled(awaited());
  }
}
