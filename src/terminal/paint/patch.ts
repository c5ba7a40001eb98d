import type { Position } from '../terminal.ts';
import { type Cells, CONTINUED } from './cells.ts';
import type { Grid } from './grid.ts';
import { changePen, type Pen, PLAIN } from './pen.ts';

/** Scripts whose glyphs every terminal draws two cells wide. */
const SURELY_WIDE = /^[\u3041-\u3096\u30a1-\u30ff\u4e00-\u9fff\uac00-\ud7a3\u3001\u3002\uff01-\uff5e]$/;
/** Up to this many unchanged cells are shorter to write again than to skip. */
const REWRITE_GAP = 3;
/** From this many cells on, erasing and skipping is shorter than writing spaces. */
const ERASE_RUN = 10;
const UNKNOWN = -1;

/** The bytes that change one screen into another, built up while tracking the cursor and the pen. */
export class Patch {
  text: string;
  private x: number;
  private y: number;
  private pen: Pen = PLAIN;

  constructor(start: string, cursor: Position | null) {
    this.text = start;
    this.x = cursor?.x ?? UNKNOWN;
    this.y = cursor?.y ?? UNKNOWN;
  }

  get cursor(): Position | null {
    return this.x === UNKNOWN ? null : { x: this.x, y: this.y };
  }

  /** Ends with the plain pen, which erasing and scrolling rely on. */
  change(before: Grid, after: Grid): this {
    for (const [y, row] of after.entries()) {
      const old = before[y];
      if (old && old !== row) this.changeRow(y, old, row);
    }
    this.usePen(PLAIN);
    return this;
  }

  moveTo(x: number, y: number): void {
    if (y === this.y && x === this.x) return;
    if (y !== this.y) this.text += this.toRow(x, y);
    else if (x === 0) this.text += '\r';
    else if (x === this.x - 1) this.text += '\b';
    else if (this.x !== UNKNOWN && x > this.x) this.text += `\x1b[${x - this.x}C`;
    else this.text += `\x1b[${x + 1}G`;
    this.x = x;
    this.y = y;
  }

  private toRow(x: number, y: number): string {
    if (x > 0) return `\x1b[${y + 1};${x + 1}H`;
    return this.y !== UNKNOWN && y === this.y + 1 ? '\r\n' : `\x1b[${y + 1}H`;
  }

  private changeRow(y: number, old: Cells, row: Cells): void {
    const { glyphs, pens } = row;
    /** Cells before this may have been overdrawn by a glyph that came out wider than we reckon. */
    let doubtfulUntil = 0;
    for (let x = 0; x < glyphs.length; ) {
      if (x >= doubtfulUntil && glyphs[x] === old.glyphs[x] && pens[x] === old.pens[x]) {
        x++;
        continue;
      }
      this.reach(x, y, row);
      const blanks = countBlanks(row, x);
      if (blanks >= ERASE_RUN || (blanks > REWRITE_GAP && x + blanks === glyphs.length)) {
        x += this.erase(old, x, blanks, doubtfulUntil);
        continue;
      }
      const glyph = glyphs[x] ?? ' ';
      let width = 1;
      while (glyphs[x + width] === CONTINUED) width++;
      const isSure = width === 1 ? glyph.length === 1 : SURELY_WIDE.test(glyph);
      this.usePen(pens[x] ?? PLAIN);
      // Erased first, in case it comes out narrower.
      this.text += isSure || width === 1 ? glyph : `\x1b[${width}X${glyph}`;
      if (!isSure) doubtfulUntil = Math.max(doubtfulUntil, x + width + glyph.length);
      x += width;
      this.x = isSure && x < glyphs.length ? x : UNKNOWN;
    }
  }

  /** Blanks up to `count` cells from `x`, and returns how many are dealt with. */
  private erase(old: Cells, x: number, count: number, doubtfulUntil: number): number {
    this.usePen(PLAIN);
    if (x + count === old.glyphs.length) {
      this.text += '\x1b[K';
      return count;
    }
    let needed = count;
    while (needed > 1 && x + needed > doubtfulUntil && isBlank(old, x + needed - 1)) needed--;
    if (needed > REWRITE_GAP) {
      this.text += `\x1b[${needed}X`;
    } else {
      this.text += ' '.repeat(needed);
      this.x += needed;
    }
    return count;
  }

  private reach(x: number, y: number, { glyphs, pens }: Cells): void {
    const isNear = y === this.y && this.x !== UNKNOWN && x > this.x && x - this.x <= REWRITE_GAP;
    const gap = isNear ? glyphs.slice(this.x, x) : [];
    const isCheap = (glyph: string, index: number) =>
      glyph.length === 1 && glyph <= '~' && pens[this.x + index] === this.pen;
    if (isNear && gap.every(isCheap)) {
      this.text += gap.join('');
      this.x = x;
    }
    this.moveTo(x, y);
  }

  private usePen(pen: Pen): void {
    this.text += changePen(this.pen, pen);
    this.pen = pen;
  }
}

function isBlank({ glyphs, pens }: Cells, x: number): boolean {
  return glyphs[x] === ' ' && pens[x] === PLAIN;
}

function countBlanks(row: Cells, start: number): number {
  let end = start;
  while (isBlank(row, end)) end++;
  return end - start;
}
