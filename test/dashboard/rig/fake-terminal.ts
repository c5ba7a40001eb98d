import { stripVTControlCharacters } from 'node:util';
import { createElement, Fragment, type ReactElement } from 'react';
import type { Input } from '../../../src/terminal/input.ts';
import type { Position, Size, Terminal } from '../../../src/terminal/terminal.ts';
import { inkFrame } from '../../rig/ink-frame.ts';

/** Keeps the last tree, and has Ink render it when a test looks. */
export class FakeTerminal implements Terminal {
  cursor: Position | null = null;
  draws = 0;
  readonly events: string[] = [];
  tree: ReactElement = createElement(Fragment);
  private rendered: { tree: ReactElement; frame: string } | null = null;
  private stalled: (() => void)[] | null = null;
  private inputListener: (inputs: Input[]) => void = () => {};
  private resizeListener = () => {};
  private readonly endListeners: (() => void)[] = [];

  constructor(public size: Size) {}

  /** With its styles. */
  frame(): string {
    // Rendering is most of a dashboard test's time, and a test often looks several times in a row.
    if (this.rendered?.tree !== this.tree) {
      this.rendered = { tree: this.tree, frame: inkFrame(this.tree) };
      queueMicrotask(() => {
        this.rendered = null;
      });
    }
    return this.rendered.frame;
  }

  text(): string {
    return stripVTControlCharacters(this.frame()).replace(/ +$/gm, '');
  }

  input(inputs: Input[]): void {
    this.inputListener(inputs);
  }

  resize(columns: number, rows: number): void {
    this.size = { columns, rows };
    this.resizeListener();
  }

  hangUp(): void {
    for (const listener of this.endListeners) listener();
  }

  /** Nothing reaches the person until the returned function is called. */
  stall(): () => void {
    const waiting: (() => void)[] = [];
    this.stalled = waiting;
    return () => {
      this.stalled = null;
      for (const callback of waiting) callback();
    };
  }

  draw(tree: ReactElement, cursor: Position | null): void {
    this.tree = tree;
    this.rendered = null;
    this.cursor = cursor;
    this.draws += 1;
  }

  whenShown(callback: () => void): void {
    if (this.stalled) this.stalled.push(callback);
    else queueMicrotask(callback);
  }

  onInput(listener: (inputs: Input[]) => void): void {
    this.inputListener = listener;
  }

  onResize(listener: () => void): void {
    this.resizeListener = listener;
  }

  onEnd(listener: () => void): void {
    this.endListeners.push(listener);
  }

  redraw(): void {
    this.events.push('redraw');
  }

  suspend(): void {
    this.events.push('suspend');
  }

  lend<T>(task: () => Promise<T>): Promise<T> {
    this.events.push('lend');
    return task();
  }

  send(sequence: string): void {
    this.events.push(sequence);
  }

  async close(): Promise<void> {
    this.events.push('close');
  }
}
