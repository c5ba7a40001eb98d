/** Shares out the body among the tiles. */

import type { SessionRecord } from '../../model/overview.ts';
import type { Size } from '../../terminal/terminal.ts';
import { layoutOf, perScene, recordsOf, type Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { recordsById } from '../list/order.ts';
import { wantedRecords } from './places.ts';

/** A window of 80 columns still gets two tiles side by side. */
const TILE_COLUMNS = { usual: 52, least: 38 };
/** With its title. Tiles are squeezed while a request or the composer takes their rows. */
const TILE_ROWS = { least: 5, squeezed: 2 };
/** The header, the count of those that do not fit, the pointer to requests, and the footer with its rule. */
const OTHER_ROWS = 5;

export function tilesAcross({ size: { columns }, spoken }: Scene): number {
  if (spoken || columns < 2 * TILE_COLUMNS.least) return 1;
  return Math.max(2, Math.floor(columns / TILE_COLUMNS.usual));
}

/** By the window and not by the body, so that no tile loses its place when the bar or the composer opens. */
export function capacityOf(scene: Scene): number {
  return tilesAcross(scene) * Math.max(1, Math.floor((scene.size.rows - OTHER_ROWS) / TILE_ROWS.least));
}

interface Cell extends Size {
  /** Undefined for an empty place. */
  record: SessionRecord | undefined;
  x: number;
  y: number;
}

interface Grid {
  /** Row by row, with a column of the window between neighbours. */
  cells: Cell[][];
  /** Those that belong on the wall and are not in sight. */
  more: SessionRecord[];
  /** Whether a row under the tiles tells of them. */
  countsMore: boolean;
}

export const gridOf = perScene((scene): Grid => {
  const { body } = layoutOf(scene);
  const whole = gridIn(scene, body);
  return whole.more.length > 0 && body > 1 ? { ...gridIn(scene, body - 1), countsMore: true } : whole;
});

function gridIn(scene: Scene, height: number): Grid {
  const { wall, selected } = scene.view;
  const places = wall?.places ?? [];
  const across = clamp(places.length, 1, tilesAcross(scene));
  const all = Math.ceil(places.length / across);
  const down = Math.min(all, Math.max(1, Math.floor(height / TILE_ROWS.squeezed)));
  const top = clamp(Math.floor(places.indexOf(selected) / across) - down + 1, 0, all - down);
  const byId = recordsById(recordsOf(scene));
  const cells = shares(height, down).map(({ start: y, length: rows }, row) =>
    shares(scene.size.columns + 1, across).map(({ start: x, length }, column) => {
      const record = byId.get(places[(top + row) * across + column] ?? '');
      return { record, x, y, columns: length - 1, rows };
    }),
  );
  const inSight = new Set(cells.flat().map(({ record }) => record));
  return { cells, more: wantedRecords(scene).filter((record) => !inSight.has(record)), countsMore: false };
}

function shares(total: number, count: number): { start: number; length: number }[] {
  const edge = (index: number) => Math.ceil((total * index) / count);
  return Array.from({ length: count }, (_, index) => ({
    start: edge(index),
    length: edge(index + 1) - edge(index),
  }));
}

/** The session whose tile covers a cell of the body. */
export function sessionAt(scene: Scene, x: number, y: number): string | undefined {
  const cells = gridOf(scene).cells.flat();
  return cells.find((cell) => x <= cell.x + cell.columns && y < cell.y + cell.rows)?.record?.session.id;
}
