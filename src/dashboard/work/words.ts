/** Loaded only once a diff is open. */

import { diffWordsWithSpace } from 'diff';

export interface Piece {
  text: string;
  isChanged: boolean;
}

export type CompareWords = typeof compareWords;

/** Comparing takes time by the square of the difference. */
const LONGEST_LINE = 1000;
const MOST_EDITS = 60;
/** With less than this share in common, a line is another line and not a changed one. */
const LEAST_SHARED = 0.3;

/** One side of a changed line in pieces. Null if marking words would not help. */
export function compareWords(before: string, after: string, side: '+' | '-'): Piece[] | null {
  if (Math.max(before.length, after.length) > LONGEST_LINE) return null;
  const changes = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS });
  if (!changes) return null;
  const shared = changes.flatMap(({ value, added, removed }) => (added || removed ? [] : value)).join('');
  const ink = (text: string) => text.replace(/\s/g, '').length;
  if (ink(shared) < LEAST_SHARED * Math.max(ink(before), ink(after))) return null;
  return changes
    .filter(({ added, removed }) => (side === '+' ? !removed : !added))
    .map(({ value, added, removed }) => ({ text: value, isChanged: added || removed }));
}
