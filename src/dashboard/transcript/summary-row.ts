import type { ItemStatus } from '../../model/item.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { lineWidth, spread, truncate } from '../../terminal/wrap.ts';
import { DOT, theme } from '../widgets/theme.ts';

export interface ItemSummary {
  title: Line;
  /** Why it is not simply done. It stays however narrow the row is. */
  outcome?: Span | undefined;
  /** Most important first; the last ones go when the title needs the room. */
  details?: Line[];
  /** Undefined if there is nothing to unfold. */
  unfolded?: boolean | undefined;
}

export const STATUS_MARKS: Record<ItemStatus | 'waiting', Span> = {
  waiting: span('◆ ', theme.attention),
  running: span('● ', theme.working),
  done: span('✓ ', theme.good),
  failed: span('✗ ', theme.bad),
  denied: span('⊘ ', theme.bad),
  interrupted: span('■ ', theme.quiet),
};

export const OUTCOMES: Record<ItemStatus | 'waiting', Span | undefined> = {
  waiting: span('waits for you', theme.attention),
  running: undefined,
  done: undefined,
  failed: span('failed', theme.bad),
  denied: span('denied', theme.bad),
  interrupted: span('interrupted', theme.quiet),
};

const TITLE_SHARE = 0.6;

/** The one row that an item folds to. */
export function summaryRow({ title, outcome, details = [], unfolded }: ItemSummary, width: number): Line {
  const shortTitle = truncate(title, width);
  const titleRoom = Math.min(lineWidth(shortTitle), Math.ceil(width * TITLE_SHARE)) + 1;
  const fold = unfolded === undefined ? [] : [span(unfolded ? ' ▾' : ' ▸', theme.quiet)];
  let tail: Line = outcome ? [outcome] : [];
  for (const detail of details.filter((line) => line.length > 0)) {
    const longer = tail.length > 0 ? [...tail, DOT, ...detail] : detail;
    if (titleRoom + lineWidth(longer) + lineWidth(fold) > width) break;
    tail = longer;
  }
  return spread(shortTitle, [...tail, ...fold], width);
}
