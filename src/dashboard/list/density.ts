/** A session takes two lines while all fit that way, and else one, in a list that is wider to make up for it. */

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
const SHARE = { tall: 0.34, dense: 0.45 };

/** What comes and goes by the minute has no say in it: a request, a sub-agent, a fold or the filter. */
export function isDense({ size, view }: Scene): boolean {
  return size.rows < TALL_ROWS || view.tallLines > size.rows - OTHER_ROWS;
}

export function listWidthBesidePane(scene: Scene): number {
  return Math.max(LEAST_WIDTH, Math.round(scene.size.columns * SHARE[isDense(scene) ? 'dense' : 'tall']));
}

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
