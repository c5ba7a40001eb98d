import type { Cancel, Clock } from './clock.ts';

/** Timers stand still while a machine sleeps, and overflow after 24 days, so the clock is read again. */
const LONGEST_WAIT_MS = 60_000;

/** Rings once at a time that may be set again and again. */
export class Alarm {
  private at: number | undefined;
  private cancel: Cancel | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly ring: () => void,
  ) {}

  set(at: number | undefined): void {
    if (at === this.at) return;
    this.cancel?.();
    this.at = at;
    if (at !== undefined) this.wait(at);
  }

  private wait(at: number): void {
    const left = Math.max(0, at - this.clock.now());
    this.cancel = this.clock.after(Math.min(left, LONGEST_WAIT_MS), () => {
      if (this.clock.now() < at) return this.wait(at);
      this.at = undefined;
      this.ring();
    });
  }
}
