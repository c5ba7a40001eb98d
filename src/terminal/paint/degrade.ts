import { toAscii } from '../ascii.ts';
import type { Abilities } from '../modes.ts';
import { CONTINUED } from './cells.ts';
import type { Grid } from './grid.ts';
import { withoutColor } from './pen.ts';

/** Takes out of a painted grid what the terminal should not get. Every cell keeps its place. */
export function degrade(grid: Grid, { color, unicode }: Pick<Abilities, 'color' | 'unicode'>): void {
  if (color && unicode) return;
  for (const { glyphs, pens } of grid) {
    for (const [x, glyph] of glyphs.entries()) {
      if (!color) pens[x] = withoutColor(pens[x] ?? 0);
      if (unicode || (glyph.length === 1 && glyph <= '~')) continue;
      glyphs[x] = glyph === CONTINUED ? ' ' : toAscii(glyph);
    }
  }
}
