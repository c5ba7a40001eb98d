import { layoutOf } from '../layout.ts';
import { perScene } from '../scene.ts';
import { listedRecords } from './rows.ts';

/** In shorter windows a session takes one row. It depends on the window alone, so that a request changes nothing. */
const TALL_ROWS = 16;

export interface ListWindow {
  heading: boolean;
  rowHeight: 1 | 2;
  /** The index of the first session shown, and how many fit. */
  top: number;
  capacity: number;
}

export const listWindow = perScene((scene): ListWindow => {
  const { body } = layoutOf(scene);
  const { listTop, selected } = scene.view;
  const records = listedRecords(scene);
  const heading = body >= 6;
  const rowHeight = scene.size.rows >= TALL_ROWS && body >= 2 ? 2 : 1;
  const capacity = Math.max(1, Math.floor((body - (heading ? 1 : 0)) / rowHeight));
  const index = Math.max(
    0,
    records.findIndex(({ session }) => session.id === selected),
  );
  const top = Math.max(0, index - capacity + 1, Math.min(listTop, index, records.length - capacity));
  return { heading, rowHeight, top, capacity };
});
