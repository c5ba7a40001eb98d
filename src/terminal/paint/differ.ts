import type { Abilities } from '../modes.ts';
import type { Position, Size } from '../terminal.ts';
import { degrade } from './degrade.ts';
import { type Frame, type Grid, paintFrame } from './grid.ts';
import type { Stroke } from './output.ts';
import { Patch } from './patch.ts';
import { guessScroll, scrolled, scrollSequence } from './scroll.ts';

const CLEAR = '\x1b[m\x1b[H\x1b[2J';
const SHOW_CURSOR = '\x1b[?25h';
const HIDE_CURSOR = '\x1b[?25l';
/** A shorter update travels and is drawn in one piece anyway, and no scroll could beat it by much. */
const SMALL_UPDATE = 200;

/** Remembers what a terminal of one size shows, and gives the bytes that make it show the next frame. */
export class Differ {
  private readonly size: Size;
  private readonly abilities: Pick<Abilities, 'color' | 'unicode'>;
  private shown: Frame;
  private cursor: Position | null = null;
  /** Null before the first frame, which assumes nothing about the screen. */
  private isCursorVisible: boolean | null = null;

  constructor(size: Size, abilities: Pick<Abilities, 'color' | 'unicode'>) {
    this.size = size;
    this.abilities = abilities;
    this.shown = paintFrame(size, []);
  }

  /** Empty if nothing has changed. */
  update(strokes: readonly Stroke[], wanted: Position | null): string {
    const { shown } = this;
    const next = paintFrame(this.size, strokes, shown);
    const newRows = next.grid.filter((row, y) => row !== shown.grid[y]);
    degrade(newRows, this.abilities);
    const patch = this.shortestPatch(shown.grid, next.grid);
    this.shown = next;

    const cursor = wanted && this.contains(wanted) ? wanted : null;
    if (cursor) patch.moveTo(cursor.x, cursor.y);
    this.cursor = patch.cursor;
    const isLarge = patch.text.length > SMALL_UPDATE;
    // Where updates are not synchronized, a visible cursor would be seen racing over the screen.
    const hides = this.isCursorVisible !== false && (isLarge || !cursor);
    const shows = cursor !== null && (hides || !this.isCursorVisible);
    this.isCursorVisible = cursor !== null;
    const text = (hides ? HIDE_CURSOR : '') + patch.text + (shows ? SHOW_CURSOR : '');
    return isLarge ? `\x1b[?2026h${text}\x1b[?2026l` : text;
  }

  private shortestPatch(shown: Grid, next: Grid): Patch {
    if (this.isCursorVisible === null) return new Patch(CLEAR, { x: 0, y: 0 }).change(shown, next);
    const inPlace = new Patch('', this.cursor).change(shown, next);
    const scroll = inPlace.text.length > SMALL_UPDATE ? guessScroll(shown, next) : null;
    if (!scroll) return inPlace;
    const moved = new Patch(scrollSequence(scroll), null).change(scrolled(shown, scroll), next);
    return Buffer.byteLength(moved.text) < Buffer.byteLength(inPlace.text) ? moved : inPlace;
  }

  private contains({ x, y }: Position): boolean {
    return x >= 0 && y >= 0 && x < this.size.columns && y < this.size.rows;
  }
}
