import type { Clock } from '../../../src/system/clock.ts';

export const START = Date.UTC(2030, 0, 1);

export class FakeClock implements Clock {
  private time = START;
  private timers: { at: number; callback: () => void }[] = [];

  now(): number {
    return this.time;
  }

  after(ms: number, callback: () => void): () => void {
    const timer = { at: this.time + ms, callback };
    this.timers = [...this.timers, timer].sort((a, b) => a.at - b.at);
    return () => {
      this.timers = this.timers.filter((other) => other !== timer);
    };
  }

  /** Lets promises settle after each timer, as real time would. */
  async advance(ms: number): Promise<void> {
    const end = this.time + ms;
    for (;;) {
      await new Promise(setImmediate);
      const [timer] = this.timers;
      if (!timer || timer.at > end) break;
      this.timers.shift();
      this.time = timer.at;
      timer.callback();
    }
    this.time = end;
  }
}
