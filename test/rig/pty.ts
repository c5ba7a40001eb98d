import { spawn } from '@lydell/node-pty';
import xterm, { type Terminal } from '@xterm/headless';
import { type LinkSpeed, slowLink } from './slow-link.ts';

export interface PtyOptions {
  /** The whole environment; by default that of the test. TERM and the locale have defaults. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  columns?: number;
  rows?: number;
}

export interface Pty {
  readonly pid: number;
  /** For colours, modes and the active buffer. */
  readonly emulator: Terminal;
  /** The exit code, or 128 plus the signal, once the screen shows all that was written. */
  readonly exited: Promise<number>;
  write(text: string): void;
  /** The visible rows, without trailing spaces. */
  screen(): string;
  cursor(): { x: number; y: number };
  /** All that the program has written, sequences included. */
  output(): string;
  resize(columns: number, rows: number): void;
  waitFor(expected: string | RegExp, timeoutMs?: number): Promise<void>;
  waitUntilGone(expected: string | RegExp, timeoutMs?: number): Promise<void>;
  /** Reports each change of the screen with the `performance.now()` at which its bytes arrived, until the result is called. */
  onOutput(listener: (arrivedAt: number) => void): () => void;
  /** From now on, keys and output travel at this speed. */
  slowDown(speed: LinkSpeed): void;
  /** Acts as a link that buffers without limit and delivers nothing, until the result is called. */
  stall(): () => void;
  /** Lets the pty fill up, until the result is called. */
  stopReading(): () => void;
  /** Closes the terminal's end, as a dropped SSH connection does. */
  hangUp(): void;
  close(): Promise<void>;
}

// The addon misreads its tables if Node decodes them into the middle of a pooled buffer.
const { poolSize } = Buffer;
Buffer.poolSize = 0;
const { UnicodeGraphemesAddon } = await import('@xterm/addon-unicode-graphemes');
Buffer.poolSize = poolSize;

const WAIT_MS = 60_000;
const KILL_AFTER_MS = 3000;

/** A terminal emulator that measures text by grapheme, as current terminals do. */
export function openEmulator(columns: number, rows: number): Terminal {
  const emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true, logLevel: 'off' });
  emulator.loadAddon(new UnicodeGraphemesAddon());
  return emulator;
}

export function screenOf(emulator: Terminal): string {
  const buffer = emulator.buffer.active;
  const row = (y: number) =>
    buffer.getLine(buffer.baseY + y)?.translateToString(true, 0, emulator.cols) ?? '';
  return Array.from({ length: emulator.rows }, (_, y) => row(y).trimEnd()).join('\n');
}

/** Runs a program in a pseudo-terminal that is read, and answered, by an emulator. */
export function openPty(command: string, args: readonly string[], options: PtyOptions = {}): Pty {
  const { cwd = process.cwd(), columns = 100, rows = 30 } = options;
  const given = options.env ?? { ...process.env, TERM: undefined, TMUX: undefined, NO_COLOR: undefined };
  const defined = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const env = { TERM: 'xterm-256color', LANG: 'C.UTF-8', ...defined };
  const emulator = openEmulator(columns, rows);
  const child = spawn(command, [...args], { name: env.TERM, cols: columns, rows, cwd, env });
  const watchers = new Set<(arrivedAt: number) => void>();
  let output = '';
  let stalled: string | null = null;
  let connected = true;
  let running = true;
  let toScreen = show;
  let toProgram = type;

  function show(data: string): void {
    const arrivedAt = performance.now();
    emulator.write(data, () => {
      // A real terminal shows nothing of a synchronized update until it is complete.
      if (!emulator.modes.synchronizedOutputMode) for (const watcher of watchers) watcher(arrivedAt);
    });
  }

  function type(text: string): void {
    if (connected) child.write(text);
  }

  function write(text: string): void {
    toProgram(text);
  }

  function waitUntil(isPresent: boolean, expected: string | RegExp, timeoutMs = WAIT_MS): Promise<void> {
    const failure = new Error();
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        watchers.delete(check);
        const wanted = `${expected} to ${isPresent ? 'appear' : 'go'}`;
        failure.message = `Timed out waiting for ${wanted}. The screen shows:\n${screenOf(emulator)}`;
        reject(failure);
      }, timeoutMs);
      function check(): void {
        const screen = screenOf(emulator);
        const found = typeof expected === 'string' ? screen.includes(expected) : screen.search(expected) >= 0;
        if (found !== isPresent) return;
        clearTimeout(timer);
        watchers.delete(check);
        resolve();
      }
      watchers.add(check);
      if (!emulator.modes.synchronizedOutputMode) check();
    });
  }

  function hangUp(): void {
    if (!connected) return;
    connected = false;
    // node-pty's types leave out the one method that closes the master side.
    if ('destroy' in child && typeof child.destroy === 'function') child.destroy();
  }

  emulator.onData(write);
  child.onData((data) => {
    output += data;
    if (stalled === null) toScreen(data);
    else stalled += data;
  });
  const exited = new Promise<number>((resolve) => {
    child.onExit(({ exitCode, signal }) => {
      connected = false;
      running = false;
      emulator.write('', () => resolve(signal ? 128 + signal : exitCode));
    });
  });

  return {
    pid: child.pid,
    emulator,
    exited,
    write,
    hangUp,
    screen: () => screenOf(emulator),
    cursor: () => ({ x: emulator.buffer.active.cursorX, y: emulator.buffer.active.cursorY }),
    output: () => output,
    resize(newColumns, newRows) {
      emulator.resize(newColumns, newRows);
      child.resize(newColumns, newRows);
    },
    waitFor: (expected, timeoutMs) => waitUntil(true, expected, timeoutMs),
    waitUntilGone: (expected, timeoutMs) => waitUntil(false, expected, timeoutMs),
    onOutput(listener) {
      watchers.add(listener);
      return () => watchers.delete(listener);
    },
    slowDown(speed) {
      toScreen = slowLink(speed, show);
      toProgram = slowLink(speed, type);
    },
    stall() {
      stalled ??= '';
      return () => {
        toScreen(stalled ?? '');
        stalled = null;
      };
    },
    stopReading() {
      child.pause();
      return () => child.resume();
    },
    async close() {
      hangUp();
      const timer = setTimeout(() => running && child.kill('SIGKILL'), KILL_AFTER_MS);
      await exited;
      clearTimeout(timer);
    },
  };
}
