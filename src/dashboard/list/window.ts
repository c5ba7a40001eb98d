/** Which rows are on screen, and what needs the person among those that are not. */

import { needOf } from '../../model/need.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { keepLast } from '../core/memo.ts';
import { layoutOf, perScene, recordsOf } from '../core/scene.ts';
import { isDense } from './density.ts';
import { hasHeading } from './groups.ts';
import { cursorRow, type ListRow, listRows } from './rows.ts';

declare module '../core/view.ts' {
  interface View {
    listTop: number;
  }
}

/** A shorter list has no title, and repeats no heading. */
const TITLED_LINES = 6;

/** The sessions that need the person, and that neither a row nor a folded heading on screen stands for. */
export type OutOfSight = Record<'above' | 'below' | 'unlisted', SessionRecord[]>;

interface ListWindow {
  hasTitle: boolean;
  /** A session takes one line or two, and a third for its goal. Any other row takes one. */
  heightOf(row: ListRow): number;
  /** The index of the first row shown. */
  top: number;
  /** They start with the first one's heading, also when that has scrolled off. */
  shown: ListRow[];
  /** How many sessions and sub-agents have scrolled off. */
  above: number;
  below: number;
  /** If there are any, the last line tells of them. */
  outOfSight: OutOfSight | null;
}

export const listWindow = perScene((scene): ListWindow => {
  const cursor = Math.max(0, cursorRow(scene));
  const { body } = layoutOf(scene);
  return windowOf(listRows(scene), recordsOf(scene), cursor, scene.view.listTop, body, isDense(scene));
});

/** So that a move of the cursor need not go through all the rows. */
const indexRows = keepLast((rows: ListRow[], records: readonly SessionRecord[]) => {
  const needing = new Map(records.filter(needOf).map((record): [SessionRecord, number[]] => [record, []]));
  const headings: number[] = [];
  rows.forEach((row, index) => {
    if (row.type === 'heading') headings.push(index);
    for (const record of standsFor(row)) needing.get(record)?.push(index);
  });
  return { headings, needing };
});

const windowOf = keepLast(
  (
    rows: ListRow[],
    records: readonly SessionRecord[],
    cursor: number,
    formerTop: number,
    body: number,
    dense: boolean,
  ): ListWindow => {
    const hasTitle = body >= TITLED_LINES;
    const heightOf = (row: ListRow) => {
      if (row.type !== 'session' || dense || body < 3) return 1;
      return hasTitle && row.record.session.goal ? 3 : 2;
    };
    const repeated = (top: number): ListRow[] => {
      const row = rows[top];
      return hasTitle && row && row.type !== 'heading' && hasHeading(row.group)
        ? [{ type: 'heading', group: row.group }]
        : [];
    };

    function within(room: number): ListWindow {
      const fits = (top: number, end: number) =>
        [...repeated(top), ...rows.slice(top, end)].reduce((sum, row) => sum + heightOf(row), 0) <= room;
      const topToEndAt = (last: number) => {
        let top = last;
        while (top > 0 && fits(top - 1, last + 1)) top -= 1;
        return top;
      };
      const top = Math.max(0, topToEndAt(cursor), Math.min(formerTop, cursor, topToEndAt(rows.length - 1)));
      let end = top + 1;
      while (end < rows.length && fits(top, end + 1)) end += 1;
      const shown = [...repeated(top), ...rows.slice(top, end)];
      const { headings, needing } = indexRows(rows, records);
      const above = top - headings.filter((index) => index < top).length;
      const below = Math.max(0, rows.length - end) - headings.filter((index) => index >= end).length;
      return { hasTitle, heightOf, top, shown, above, below, outOfSight: findOutOfSight(needing, top, end) };
    }

    const room = body - (hasTitle ? 1 : 0);
    const whole = within(room);
    if (!whole.outOfSight) return whole;
    return room > 1 ? within(room - 1) : { ...whole, outOfSight: null };
  },
);

/** `needing` gives the indexes of the rows that stand for each session. */
function findOutOfSight(needing: Map<SessionRecord, number[]>, top: number, end: number): OutOfSight | null {
  const found: OutOfSight = { above: [], below: [], unlisted: [] };
  for (const [record, indexes] of needing) {
    if (indexes.some((index) => index >= top && index < end)) continue;
    const first = indexes[0];
    found[first === undefined ? 'unlisted' : first < top ? 'above' : 'below'].push(record);
  }
  return Object.values(found).some(({ length }) => length > 0) ? found : null;
}

function standsFor(row: ListRow): SessionRecord[] {
  if (row.type === 'heading') return row.group.isFolded ? row.group.records : [];
  return row.type === 'session' ? [row.record] : [];
}
