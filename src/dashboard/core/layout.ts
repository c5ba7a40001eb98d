import type { Line } from '../../terminal/styled.ts';

/** Shorter windows are a strip: the counts, and the next request. */
export const STRIP_ROWS = 8;
export const ROOMY_ROWS = 20;

/** Heights, from top to bottom. */
export interface WindowLayout {
  header: number;
  /** Why a machine is away, or what happened while the person was. */
  away: Line[];
  body: number;
  bar: number;
  /** A `pointer` names the sessions with requests, while the pane shows another. */
  barShows: 'request' | 'pointer' | 'stop';
  /** Completions for the text in the dock. */
  menu: number;
  /** The composer, or whatever else is being typed or confirmed. */
  dock: number;
  /** What goes with the text in the dock. */
  attached: Line[];
  rule: number;
  footer: number;
  /** What is in the body. `inbox` is a popup's. */
  shows: 'page' | 'panes' | 'wall' | 'inbox' | 'welcome';
  /** 0 for a pane that is not shown. */
  listWidth: number;
  paneWidth: number;
}

/** The cells left for text in a part of this width, which has a margin on either side. */
export function inside(width: number): number {
  return Math.max(1, width - 2);
}
