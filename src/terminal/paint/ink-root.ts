import { Writable } from 'node:stream';
import chalk from 'chalk';
import { type Instance, render } from 'ink';
import type { ReactElement } from 'react';
import type { Size } from '../terminal.ts';

interface Options {
  size: Size;
  screenReader: boolean;
  onWrite(text: string): void;
  /** Ink has laid out a frame, after a new tree or a change of state in the old one. */
  onRender(): void;
  onError(error: unknown): void;
}

/** Runs Ink against a stream of our own, so that it never touches the terminal. */
export class InkRoot {
  private readonly options: Options;
  private readonly stdout: Writable & Size;
  private instance: Instance | null = null;

  constructor(options: Options) {
    this.options = options;
    const stream = new Writable({
      decodeStrings: false,
      write(chunk, _encoding, done) {
        options.onWrite(String(chunk));
        done();
      },
    });
    this.stdout = Object.assign(stream, options.size);
    // Chalk would drop even bold under CI=true. Colour is taken out later, where it is unwanted.
    chalk.level = 1;
  }

  render(tree: ReactElement): void {
    if (this.instance) {
      this.instance.rerender(tree);
      return;
    }
    const { screenReader, onRender, onError } = this.options;
    this.instance = render(tree, {
      stdout: this.stdout,
      // Whole frames at once, with no throttling and no cursor movement.
      debug: true,
      interactive: true,
      isScreenReaderEnabled: screenReader,
      exitOnCtrlC: false,
      patchConsole: false,
      onRender,
    });
    this.instance.waitUntilExit().catch(onError);
  }

  resize(size: Size): void {
    Object.assign(this.stdout, size).emit('resize');
  }

  unmount(): void {
    this.instance?.unmount();
  }
}
