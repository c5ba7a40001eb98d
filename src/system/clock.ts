export type Cancel = () => void;

/** Time is passed in, so that tests can move it. */
export interface Clock {
  now(): number;
  after(milliseconds: number, callback: () => void): Cancel;
}

export const systemClock: Clock = {
  now: Date.now,
  after(milliseconds, callback) {
    // After a stall, timers run before input is read. Yielding once keeps a stall from passing for silence.
    let immediate: NodeJS.Immediate | undefined;
    const timeout = setTimeout(() => {
      immediate = setImmediate(callback);
    }, milliseconds);
    return () => {
      clearTimeout(timeout);
      clearImmediate(immediate);
    };
  },
};

export function sleep(clock: Clock, milliseconds: number): Promise<void> {
  return new Promise((resolve) => clock.after(milliseconds, resolve));
}

/** Calls back again and again, with a count from 1. */
export function every(clock: Clock, milliseconds: number, callback: (count: number) => void): Cancel {
  let count = 0;
  let cancel = clock.after(milliseconds, tick);
  function tick(): void {
    cancel = clock.after(milliseconds, tick);
    callback(++count);
  }
  return () => cancel();
}

/** Settles as `work` does, or rejects with `late()` when the limit comes first. */
export function within<T>(
  clock: Clock,
  milliseconds: number,
  work: Promise<T>,
  late: () => Error,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(milliseconds, () => reject(late()));
    work.then(resolve, reject).finally(cancel);
  });
}

/** Waits for `work` to settle, but no longer than the limit. Its result and its failure are both dropped. */
export function waitAtMost(clock: Clock, milliseconds: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const cancel = clock.after(milliseconds, resolve);
    const done = () => {
      cancel();
      resolve();
    };
    work.then(done, done);
  });
}
