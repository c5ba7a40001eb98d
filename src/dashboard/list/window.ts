import { layoutOf, perScene } from '../core/scene.ts';
import { cursorRow, type ListRow, listRows } from './rows.ts';

/** In shorter windows a session takes one row. It depends on the window alone, so that a request changes nothing. */
const TALL_ROWS = 16;

interface ListWindow {
  heading: boolean;
  /** A session takes one line or two, and a third for its goal. A sub-agent always takes one. */
  heightOf(row: ListRow): number;
  /** The index of the first row shown. */
  top: number;
  shown: ListRow[];
}

export const listWindow = perScene((scene): ListWindow => {
  const { body } = layoutOf(scene);
  const rows = listRows(scene);
  const heading = body >= 6;
  const rowHeight = scene.size.rows >= TALL_ROWS && body >= 2 ? 2 : 1;
  const hasGoalLines = rowHeight === 2 && heading;
  const heightOf = ({ record, subagent }: ListRow) =>
    subagent ? 1 : rowHeight + (hasGoalLines && record.session.goal ? 1 : 0);
  const fitting = (candidates: ListRow[]) => {
    let room = body - (heading ? 1 : 0);
    const overflow = candidates.findIndex((row) => {
      room -= heightOf(row);
      return room < 0;
    });
    return Math.max(1, overflow < 0 ? candidates.length : overflow);
  };
  const topToEndAt = (last: number) => last + 1 - fitting(rows.slice(0, last + 1).reverse());
  const index = Math.max(0, cursorRow(scene));
  const top = Math.max(
    0,
    topToEndAt(index),
    Math.min(scene.view.listTop, index, topToEndAt(rows.length - 1)),
  );
  return { heading, heightOf, top, shown: rows.slice(top, top + fitting(rows.slice(top))) };
});
