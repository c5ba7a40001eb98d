// Bundled with the paint plugin, so that a test can hold our Ink and the stock one side by side.
import type { ReactElement } from 'react';
import { openSurface } from '../../../src/terminal/paint/surface.ts';
import type { Size } from '../../../src/terminal/terminal.ts';

/** The bytes that draw `tree` on a terminal of this size. */
export function paint(tree: ReactElement, size: Size): string {
  const surface = openSurface({
    size,
    abilities: { color: true, unicode: true, tmux: false, screenReader: false },
    onChange() {},
    onError(error) {
      throw error;
    },
  });
  surface.draw(tree, null);
  const bytes = surface.takeUpdate();
  surface.close();
  return bytes;
}
