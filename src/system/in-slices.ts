import { setImmediate } from 'node:timers/promises';

const SLICE = 50;

/** Gives the items, and lets whatever else waits go on between each few. */
export async function* inSlices<T>(items: T[]): AsyncGenerator<T> {
  for (const [index, item] of items.entries()) {
    if (index > 0 && index % SLICE === 0) await setImmediate();
    yield item;
  }
}
