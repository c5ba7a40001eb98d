const MOST_ENTRIES = 10_000;

/** For what the protocol never says to forget. The entry that was set longest ago makes room. */
export class RecentMap<Key, Value> extends Map<Key, Value> {
  override set(key: Key, value: Value): this {
    this.delete(key);
    const oldest = this.size >= MOST_ENTRIES ? this.keys().next() : undefined;
    if (oldest && !oldest.done) this.delete(oldest.value);
    return super.set(key, value);
  }
}
