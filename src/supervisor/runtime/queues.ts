/** Runs what is given under one key one after the other, whether or not the last one failed. */
export class Queues {
  private readonly last = new Map<string, Promise<unknown>>();

  run<T>(key: string, act: () => Promise<T>): Promise<T> {
    const result = (this.last.get(key) ?? Promise.resolve()).then(act, act);
    this.last.set(key, result);
    return result.finally(() => this.last.get(key) === result && this.last.delete(key));
  }

  isBusy(key: string): boolean {
    return this.last.has(key);
  }

  async allDone(): Promise<void> {
    while (this.last.size > 0) await Promise.allSettled(this.last.values());
  }
}
