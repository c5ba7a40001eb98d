import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';

const FATAL_SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR2', 'SIGALRM', 'SIGVTALRM', 'SIGXCPU'];

type Subscription = [NodeJS.EventEmitter, string, Parameters<NodeJS.EventEmitter['on']>[1]];

export interface ProcessListeners {
  onAskedToLeave(signal: NodeJS.Signals): void;
  onHangUp(): void;
  onResize(): void;
  onCrash(error: unknown): void;
  /** The last moment: nothing asynchronous will run. */
  onExit(): void;
}

/** Listens for all that befalls a process with a terminal, until the result is called. */
export function listenToProcess(listeners: ProcessListeners): () => void {
  const { stdin, stdout } = process;
  const { onAskedToLeave, onHangUp, onResize, onCrash, onExit } = listeners;
  const subscriptions: Subscription[] = [
    ...FATAL_SIGNALS.map((signal): Subscription => [process, signal, onAskedToLeave]),
    [process, 'SIGHUP', onHangUp],
    // Not stdout's `resize`, which stays silent if the window has shrunk and grown back in the meantime.
    [process, 'SIGWINCH', onResize],
    [process, 'uncaughtException', onCrash],
    [process, 'exit', onExit],
    [stdin, 'end', onHangUp],
    [stdin, 'error', onHangUp],
    [stdout, 'error', onHangUp],
  ];
  for (const [emitter, event, listener] of subscriptions) emitter.on(event, listener);
  return () => {
    for (const [emitter, event, listener] of subscriptions) emitter.off(event, listener);
  };
}

/** After a hang-up: the shell may pass the signal on once more, and any use of the terminal fails. */
export function outliveTerminal(): void {
  const ignore = () => {};
  const terminals = [process.stdin, process.stdout, process.stderr].filter((s) => s.isTTY).map((s) => s.fd);
  process.on('SIGHUP', ignore);
  for (const stream of [process.stdin, process.stdout, process.stderr]) stream.on('error', ignore);
  // On its way out Node resets every terminal that is still open, and aborts if that fails.
  process.on('exit', () => {
    for (const fd of terminals) if (!isatty(fd)) closeSync(fd);
  });
}
