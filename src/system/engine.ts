/** Once a flag has changed, V8 refuses cached bytecode: Node's own, and that which the launcher saves after 1 s. */
const AFTER_START_MS = 1500;

const FLAGS = [
  // Every frame and delta makes garbage, for which V8 would keep growing its nursery: 20 MB more, and no faster.
  '--semi-space-growth-factor=1',
  // Otherwise the old generation may grow to several times what is alive in it.
  '--heap-growing-percent=10',
  // No one function is hot, so inlining doubles the compiler's work and makes no frame quicker.
  '--no-turbo-inlining',
].join(' ');

/** Suits V8 to a process that does small pieces of work all day. */
export function tuneEngine(): void {
  setTimeout(() => process.getBuiltinModule('node:v8').setFlagsFromString(FLAGS), AFTER_START_MS).unref();
}
