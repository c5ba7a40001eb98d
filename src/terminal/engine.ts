/** Once a flag has changed, V8 refuses cached bytecode: Node's own, and that which the launcher saves after 1 s. */
const AFTER_START_MS = 1500;

/** Every frame makes garbage, for which V8 would keep growing its nursery: 20 MB more, and no faster. */
const FLAGS = '--semi-space-growth-factor=1';

/** Suits V8 to drawing small frames all day. */
export function tuneEngine(): void {
  setTimeout(() => process.getBuiltinModule('node:v8').setFlagsFromString(FLAGS), AFTER_START_MS).unref();
}
