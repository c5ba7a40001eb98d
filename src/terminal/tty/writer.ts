import { closeSync, constants, openSync, writeSync } from 'node:fs';

const STDOUT = 1;
const FIRST_RETRY_MS = 1;
const SLOWEST_RETRY_MS = 100;

interface Listeners {
  /** What had to wait has been written. */
  onDrain(): void;
  onHangUp(): void;
}

/** Writes to the terminal without blocking, which `process.stdout` does not: a stall would stop every timer. */
export class Writer {
  private readonly fd = openNonBlocking();
  private readonly listeners: Listeners;
  private queue: Buffer = Buffer.alloc(0);
  private timer: NodeJS.Timeout | undefined;
  private isOpen = true;

  constructor(listeners: Listeners) {
    this.listeners = listeners;
  }

  /** Bytes that the terminal has not accepted yet. */
  get backlog(): number {
    return this.queue.length;
  }

  write(text: string): void {
    if (!this.isOpen) return;
    const wasIdle = this.backlog === 0;
    this.queue = wasIdle ? Buffer.from(text) : Buffer.concat([this.queue, Buffer.from(text)]);
    if (wasIdle && !this.push()) this.retryAfter(FIRST_RETRY_MS);
  }

  /** Blocks until all is written or the time is up, for when the event loop will not run again. */
  drainNow(limitMs: number): void {
    const sleeper = new Int32Array(new SharedArrayBuffer(4));
    for (let waited = 0; !this.push() && waited < limitMs; waited += 10) Atomics.wait(sleeper, 0, 0, 10);
  }

  close(): void {
    if (this.isOpen && this.fd !== STDOUT) closeSync(this.fd);
    clearTimeout(this.timer);
    this.isOpen = false;
    this.queue = Buffer.alloc(0);
  }

  private retryAfter(delayMs: number): void {
    this.timer = setTimeout(() => {
      const before = this.backlog;
      if (this.push()) this.listeners.onDrain();
      else this.retryAfter(this.backlog < before ? FIRST_RETRY_MS : Math.min(delayMs * 2, SLOWEST_RETRY_MS));
    }, delayMs);
  }

  /** Whether nothing is left to write. */
  private push(): boolean {
    try {
      while (this.backlog > 0) this.queue = this.queue.subarray(writeSync(this.fd, this.queue));
    } catch (error) {
      const code = error instanceof Error && 'code' in error ? error.code : null;
      if (code === 'EAGAIN' || code === 'EINTR') return false;
      this.close();
      queueMicrotask(this.listeners.onHangUp);
    }
    return true;
  }
}

/** A descriptor of our own, since the shell shares the flags of the inherited one. */
function openNonBlocking(): number {
  for (const path of ['/proc/self/fd/1', '/dev/tty']) {
    try {
      return openSync(path, constants.O_WRONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
    } catch {
      // macOS has no /proc, and after `su` the device belongs to someone else.
    }
  }
  return STDOUT;
}
