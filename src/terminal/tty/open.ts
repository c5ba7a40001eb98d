import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { inspect } from 'node:util';
import type { ReactElement } from 'react';
import { tuneEngine } from '../../system/engine.ts';
import type { Input } from '../input.ts';
import { abilitiesOf, modeSequences } from '../modes.ts';
import { openSurface, type Surface } from '../paint/surface.ts';
import type { Multiplexer, Position, Size, Terminal } from '../terminal.ts';
import { TtyConnection } from './connection.ts';
import { listenToProcess, outliveTerminal } from './process-events.ts';

/** Past this backlog, in bytes, bells and titles are dropped too. */
const SEND_BACKLOG = 1024 * 1024;
/** How many of them are kept while another program has the terminal. */
const KEPT_SEQUENCES = 16;
/** A Ctrl+C reaches the borrower and us, and its exit can be handled before our own signal is. */
const LATE_SIGNAL_MS = 500;
const KEYS_DROPPED = 'reeve: The first keys that you typed came too early, and were lost. Check your line.\n';

/** Takes over the terminal on standard input and output. */
export function openTerminal(options: { mouse: boolean }): Terminal {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new Error(
      'The dashboard needs a terminal, so run it in one (over SSH, with `ssh -t`) or use `reeve ls`.',
    );
  }
  if (process.env.TERM === 'dumb') {
    throw new Error(
      'TERM=dumb says that this terminal cannot draw the dashboard, so set TERM=xterm-256color or use `reeve ls`.',
    );
  }
  tuneEngine();
  return new OpenTerminal(options.mouse);
}

class OpenTerminal implements Terminal {
  size = measure();
  multiplexer: Multiplexer | undefined;
  private readonly modes: { enter: string; leave: string };
  private readonly surface: Surface;
  private readonly stopListening: () => void;
  private readonly inputListeners: ((inputs: Input[]) => void)[] = [];
  private readonly resizeListeners: (() => void)[] = [];
  private readonly endListeners: (() => void)[] = [];
  private connection: TtyConnection;
  /** `away` while the shell or another program has the terminal. */
  private state: 'held' | 'away' | 'closed' = 'held';
  private released = Promise.resolve();
  private takenBackAt = Number.NEGATIVE_INFINITY;
  private hasEnded = false;
  private hasHungUp = false;
  private hasUnsentFrame = false;
  private isBatching = false;
  /** Typed while it was being handed over. Nothing can put keys back for the next program to read. */
  private hasDroppedKeys = false;
  /** `position` is where in the stream the awaited frame ends, once it is sent. */
  private waiters: { callback: () => void; position: number | null }[] = [];
  private kept: string[] = [];

  constructor(mouse: boolean) {
    const abilities = abilitiesOf(process.env);
    this.modes = modeSequences({ mouse, tmux: abilities.tmux });
    this.surface = openSurface({
      size: this.size,
      abilities,
      onChange: () => this.change(),
      onError: (error) => this.crash(error),
    });
    this.stopListening = listenToProcess({
      onAskedToLeave: (signal) => {
        const wasAway = this.state === 'away' || performance.now() - this.takenBackAt < LATE_SIGNAL_MS;
        const isForBorrower = wasAway && (signal === 'SIGINT' || signal === 'SIGQUIT');
        if (!isForBorrower) this.end(signal);
      },
      onHangUp: () => this.hangUp(),
      onResize: () => this.resize(),
      onCrash: (error) => this.crash(error),
      onExit: () => this.connection.releaseNow(),
    });
    this.connection = this.connect();
  }

  draw(tree: ReactElement, cursor: Position | null): void {
    if (this.state !== 'closed') this.change(() => this.surface.draw(tree, cursor));
  }

  whenShown(callback: () => void): void {
    this.waiters.push({ callback, position: null });
    this.flush();
  }

  onInput(listener: (inputs: Input[]) => void): void {
    this.inputListeners.push(listener);
  }

  onResize(listener: () => void): void {
    this.resizeListeners.push(listener);
  }

  onEnd(listener: () => void): void {
    this.endListeners.push(listener);
  }

  redraw(): void {
    if (this.state === 'held') this.change(() => this.surface.reset(this.size));
  }

  readonly suspend = (): void => {
    // The whole process group, as the terminal would: under `npm start` the shell waits for npm.
    if (this.state === 'held') void this.lend(async () => process.kill(0, 'SIGTSTP'));
  };

  async lend<T>(task: () => Promise<T>): Promise<T> {
    if (this.state !== 'held') throw new Error('The terminal is not ours to lend.');
    this.hasDroppedKeys = false;
    await this.release('away');
    if (this.hasDroppedKeys && !this.hasHungUp) process.stdout.write(KEYS_DROPPED);
    try {
      return await task();
    } finally {
      this.takeBack();
    }
  }

  send(sequence: string): void {
    if (this.state === 'away') this.kept = [...this.kept, sequence].slice(-KEPT_SEQUENCES);
    if (this.state === 'held' && this.connection.backlog < SEND_BACKLOG) this.connection.link.write(sequence);
  }

  async close(): Promise<void> {
    await this.release('closed');
    // Ended while another program had the terminal, it has yet to put the title back.
    if (this.kept.length > 0 && !this.hasHungUp) process.stdout.write(this.kept.splice(0).join(''));
    this.surface.close();
    this.stopListening();
  }

  private connect(): TtyConnection {
    process.on('SIGTSTP', this.suspend);
    return new TtyConnection({
      modes: this.modes,
      onInputs: (inputs) => {
        if (this.state === 'held') for (const listener of this.inputListeners) listener(inputs);
        else this.hasDroppedKeys ||= inputs.some(({ type }) => type === 'key' || type === 'paste');
      },
      onMultiplexer: (multiplexer) => {
        this.multiplexer = multiplexer;
      },
      onProgress: () => this.flush(),
      onHangUp: () => this.hangUp(),
    });
  }

  private release(next: 'away' | 'closed'): Promise<void> {
    const wasHeld = this.state === 'held';
    this.state = next;
    process.off('SIGTSTP', this.suspend);
    if (wasHeld) this.released = this.connection.release();
    return this.released;
  }

  private takeBack(): void {
    if (this.state !== 'away') return;
    this.connection = this.connect();
    this.state = 'held';
    this.takenBackAt = performance.now();
    for (const waiter of this.waiters) waiter.position = null;
    for (const sequence of this.kept.splice(0)) this.send(sequence);
    // A stopped process hears of no resize. This has Node measure again, and us paint again.
    process.emit('SIGWINCH', 'SIGWINCH');
  }

  private resize(): void {
    if (this.state !== 'held') return;
    this.size = measure();
    this.change(() => {
      this.surface.reset(this.size);
      for (const listener of this.resizeListeners) listener();
    });
  }

  /** Sends one frame for all that `edit` does to the surface. */
  private change(edit?: () => void): void {
    const wasBatching = this.isBatching;
    this.hasUnsentFrame = true;
    this.isBatching = true;
    try {
      edit?.();
    } finally {
      this.isBatching = wasBatching;
    }
    this.flush();
  }

  private flush(): void {
    if (this.state !== 'held' || this.isBatching) return;
    const { link } = this.connection;
    if (this.hasUnsentFrame && link.hasRoom()) {
      this.hasUnsentFrame = false;
      link.write(this.surface.takeUpdate());
    }
    this.waiters = this.waiters.filter((waiter) => {
      if (!this.hasUnsentFrame) waiter.position ??= link.position;
      const isShown = waiter.position !== null && link.hasShown(waiter.position);
      if (isShown) queueMicrotask(waiter.callback);
      return !isShown;
    });
  }

  private hangUp(): void {
    if (!this.hasHungUp) outliveTerminal();
    this.hasHungUp = true;
    this.end('SIGHUP');
    if (!isatty(1)) this.connection.drop();
  }

  private end(signal: NodeJS.Signals): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    for (const listener of this.endListeners) listener();
    const closed = this.close();
    if (this.endListeners.length === 0) void closed.then(() => process.exit(128 + constants.signals[signal]));
  }

  /** Node's own report would go to the alternate screen, and quote a whole line of the bundle. */
  private crash(error: unknown): void {
    void this.release('closed').then(() => {
      process.stderr.write(`reeve: The dashboard crashed; your agents go on.\n${inspect(error)}\n`);
      process.exit(1);
    });
  }
}

/** A serial line, or a pty that nobody has sized, reports zero. */
function measure(): Size {
  return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}
