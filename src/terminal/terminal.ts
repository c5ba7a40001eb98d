import type { ReactElement } from 'react';
import type { Input } from './input.ts';

export interface Size {
  columns: number;
  rows: number;
}

/** A cell of the screen, counted from 0. */
export interface Position {
  x: number;
  y: number;
}

export type Multiplexer = 'tmux' | 'screen';

/** The person's terminal, for as long as Reeve has it. Every way out restores it. */
export interface Terminal {
  readonly size: Size;
  /** The one that Reeve runs directly in, once it has answered. */
  readonly multiplexer?: Multiplexer | undefined;
  /** Draws an Ink tree at once, with the terminal's own cursor at `cursor`, or hidden. */
  draw(tree: ReactElement, cursor: Position | null): void;
  /**
   * Calls back once all that was drawn so far has been written out. On a slow or stalled
   * link frames are dropped, so what was drawn is not yet what the person can see.
   */
  whenShown(callback: () => void): void;
  /** Gets the inputs of one chunk together. */
  onInput(listener: (inputs: Input[]) => void): void;
  onResize(listener: () => void): void;
  /** The terminal hung up, or a signal asks Reeve to leave. It closes by itself; listeners end the process. */
  onEnd(listener: () => void): void;
  /** Paints everything again. */
  redraw(): void;
  /** Stops the process as Ctrl+Z does in a shell, and takes the terminal back when it continues. */
  suspend(): void;
  /** Gives the terminal to another program, such as an editor, until `task` settles. */
  lend<T>(task: () => Promise<T>): Promise<T>;
  /** Sends a sequence that is no part of a frame: a bell, a title, a notification. */
  send(sequence: string): void;
  close(): Promise<void>;
}
