/** For pure work that goes through every session: a key or a delta changes none, and so does not pay for it. */
export function keepLast<Args extends unknown[], T>(derive: (...args: Args) => T): (...args: Args) => T {
  let last: { args: Args; value: T } | undefined;
  return (...args) => {
    if (!last?.args.every((arg, index) => arg === args[index])) last = { args, value: derive(...args) };
    return last.value;
  };
}

/** Computes something once for each immutable object, however often it is asked for. */
export function oncePer<Key extends object, T>(derive: (key: Key) => T): (key: Key) => T {
  const known = new WeakMap<Key, { value: T }>();
  return (key) => {
    let entry = known.get(key);
    if (!entry) {
      entry = { value: derive(key) };
      known.set(key, entry);
    }
    return entry.value;
  };
}
