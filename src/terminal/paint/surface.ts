import type { ReactElement } from 'react';
import type { Abilities } from '../modes.ts';
import type { Position, Size } from '../terminal.ts';
import { toAscii } from './degrade.ts';
import { Differ } from './differ.ts';
import { InkRoot } from './ink-root.ts';
import { type Stroke, takeStrokes, UNCLIPPED } from './output.ts';

/** Holds the latest frame until the terminal has room for it. */
export interface Surface {
  draw(tree: ReactElement, cursor: Position | null): void;
  /** The bytes that bring the terminal up to date. They must be written. */
  takeUpdate(): string;
  /** Forgets what the terminal shows. */
  reset(size: Size): void;
  close(): void;
}

interface Options {
  size: Size;
  abilities: Abilities;
  /** There is a new frame. */
  onChange(): void;
  onError(error: unknown): void;
}

export function openSurface(options: Options): Surface {
  return options.abilities.screenReader ? spokenSurface(options) : paintedSurface(options);
}

function paintedSurface({ size, abilities, onChange, onError }: Options): Surface {
  let differ = new Differ(size, abilities);
  let strokes: Stroke[] = [];
  let cursor: Position | null = null;
  let written = '';
  const ink = new InkRoot({
    size,
    screenReader: false,
    onError,
    onWrite(text) {
      written = text;
    },
    onRender() {
      // Unbundled, Ink has its own `Output`, and writes the frame as one string.
      strokes = takeStrokes() ?? [{ x: 0, y: 0, text: written, transformers: [], clip: UNCLIPPED }];
      onChange();
    },
  });
  return {
    draw(tree, position) {
      cursor = position;
      ink.render(tree);
    },
    takeUpdate: () => differ.update(strokes, cursor),
    reset(newSize) {
      differ = new Differ(newSize, abilities);
      ink.resize(newSize);
    },
    close: () => ink.unmount(),
  };
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: styles mean nothing to a screen reader
const SGR = /\x1b\[[\d;]*m/g;
const HOME_AND_CLEAR = '\x1b[H\x1b[2J';

/** Ink's own screen-reader output. Each write builds on the last, so frames are dropped before Ink sees them. */
function spokenSurface({ size, abilities, onChange, onError }: Options): Surface {
  let latest: ReactElement | null = null;
  let isRendering = false;
  let written = HOME_AND_CLEAR;
  const ink = new InkRoot({
    size,
    screenReader: true,
    onError,
    onWrite(text) {
      written += text;
    },
    onRender() {
      if (!isRendering) onChange();
    },
  });
  return {
    draw(tree) {
      latest = tree;
    },
    takeUpdate() {
      isRendering = true;
      if (latest) ink.render(latest);
      isRendering = false;
      const update = written.replace(SGR, '');
      written = '';
      return abilities.unicode ? update : update.replace(/\P{ASCII}/gu, toAscii);
    },
    reset(newSize) {
      ink.clear();
      written = HOME_AND_CLEAR;
      ink.resize(newSize);
    },
    close: () => ink.unmount(),
  };
}
