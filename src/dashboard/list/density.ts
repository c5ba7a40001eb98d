/** A session takes two lines while all fit that way, and else one, in a list that is wider to make up for it. */

import { textWidth } from '../../terminal/width.ts';
import type { Change } from '../core/change.ts';
import { oncePer } from '../core/memo.ts';
import type { Scene } from '../core/scene.ts';
import { allGroups, type Group, hasHeading } from './groups.ts';
import { isHoldingStill } from './order.ts';

declare module '../core/view.ts' {
  interface View {
    /** How many lines the list needs with two for each session. Like the order, it waits for the person's hand. */
    tallLines: number;
  }
}

const TALL_ROWS = 16;
/** For the header, the footer, the list's title and a short request. */
const OTHER_ROWS = 8;
const LEAST_WIDTH = 32;
const SHARE = { tall: 0.34, dense: 0.45, forNames: 0.58 };
/** For the cursor, the state's mark and a margin. */
const BESIDE_NAME = 4;

/** What comes and goes by the minute has no say in it: a request, a sub-agent, a fold or the filter. */
export function isDense({ size, view }: Scene): boolean {
  return size.rows < TALL_ROWS || view.tallLines > size.rows - OTHER_ROWS;
}

export function listWidthBesidePane(scene: Scene): number {
  const share = (name: keyof typeof SHARE) => Math.round(scene.size.columns * SHARE[name]);
  const forNames = Math.min(longestName(allGroups(scene)) + BESIDE_NAME, share('forNames'));
  return Math.max(LEAST_WIDTH, forNames, share(isDense(scene) ? 'dense' : 'tall'));
}

const longestName = oncePer((groups: Group[]) =>
  groups
    .filter(({ isArchive }) => !isArchive)
    .flatMap(({ records }) => records)
    // A name is measured only if it could be the longest: no character is wider than two cells.
    .reduce(
      (most, { session: { name } }) => (name.length * 2 > most ? Math.max(most, textWidth(name)) : most),
      0,
    ),
);

export function syncDensity(scene: Scene): Change {
  const tallLines = countTallLines(allGroups(scene));
  const before = scene.view.tallLines;
  return tallLines === before || (before > 0 && isHoldingStill(scene)) ? {} : { tallLines };
}

const countTallLines = oncePer((groups: Group[]) =>
  groups
    .filter(({ isArchive }) => !isArchive)
    .flatMap((group) => [
      hasHeading(group) ? 1 : 0,
      ...group.records.map(({ session }) => (session.goal ? 3 : 2)),
    ])
    .reduce((sum, lines) => sum + lines, 0),
);
