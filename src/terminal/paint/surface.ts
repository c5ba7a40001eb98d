import type { ReactElement } from 'react';
import type { Abilities } from '../modes.ts';
import type { Position, Size } from '../terminal.ts';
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

export function openSurface({ size, abilities, onChange, onError }: Options): Surface {
  const { screenReader } = abilities;
  let differ = new Differ(size, abilities);
  let strokes: Stroke[] = [];
  let cursor: Position | null = null;
  let written = '';
  let { rows } = size;
  const ink = new InkRoot({
    size,
    screenReader,
    onError,
    onWrite(text) {
      written = screenReader ? text.replace(SGR, '') : text;
    },
    onRender() {
      // Unbundled, and for a screen reader, Ink writes the frame as one string.
      const own = screenReader ? null : takeStrokes();
      strokes = own ?? [{ x: 0, y: 0, text: written, transformers: [], clip: UNCLIPPED }];
      onChange();
    },
  });
  return {
    draw(tree, position) {
      cursor = position;
      ink.render(tree);
    },
    // A screen reader speaks what is written and follows the cursor, so it too gets only the changes.
    takeUpdate: () => differ.update(strokes, screenReader ? spokenCursor(written, cursor, rows) : cursor),
    reset(newSize) {
      rows = newSize.rows;
      differ = new Differ(newSize, abilities);
      ink.resize(newSize);
    },
    close: () => ink.unmount(),
  };
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: styles mean nothing to a screen reader
const SGR = /\x1b\[[\d;]*m/g;

/** On the selection, or in the editor. Empty rows are left out of this frame, which moves what stands below them. */
function spokenCursor(frame: string, cursor: Position | null, rows: number): Position | null {
  const lines = frame.split('\n');
  if (cursor)
    return cursor.y < rows / 2 ? cursor : { ...cursor, y: Math.max(0, cursor.y - rows + lines.length) };
  const y = lines.findIndex((line) => line.trimStart().startsWith('▸'));
  return y < 0 ? null : { x: 0, y };
}
