/** Orders work by key: any number may `share` a key, and one has it `alone`. First come, first served. */
export class Gates {
  private readonly gates = new Map<string, { lastAlone: Promise<unknown>; pending: Set<Promise<unknown>> }>();

  share<T>(key: string, work: () => Promise<T>): Promise<T> {
    return this.enter(key, work, false);
  }

  alone<T>(key: string, work: () => Promise<T>): Promise<T> {
    return this.enter(key, work, true);
  }

  private enter<T>(key: string, work: () => Promise<T>, isAlone: boolean): Promise<T> {
    const gate = this.gates.get(key) ?? { lastAlone: Promise.resolve(), pending: new Set() };
    this.gates.set(key, gate);
    const result = Promise.all(isAlone ? gate.pending : [gate.lastAlone]).then(work);
    const leave = () => {
      gate.pending.delete(left);
      if (gate.pending.size === 0) this.gates.delete(key);
    };
    const left: Promise<void> = result.then(leave, leave);
    gate.pending.add(left);
    if (isAlone) gate.lastAlone = left;
    return result;
  }
}
