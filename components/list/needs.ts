/** The header, the list's headings and its rows use the same word for each need. */

import { NEEDS, type Need, needOf } from '../../src/model/need.ts';
import type { SessionRecord } from '../../src/model/overview.ts';

export const NEED_WORDS: Record<Need, string> = {
  request: 'asking',
  question: 'asking',
  failure: 'failed',
  result: 'new',
  landing: 'to land',
};

/** `1 asking, 2 new`, the most pressing first, and how many that makes. */
export function countNeeds(records: SessionRecord[]): { text: string; total: number } {
  const words = records.flatMap((record) => needOf(record) ?? []).map((need) => NEED_WORDS[need]);
  const counts = [...new Set(NEEDS.map((need) => NEED_WORDS[need]))].flatMap((word) => {
    const { length } = words.filter((other) => other === word);
    return length > 0 ? [`${length} ${word}`] : [];
  });
  return { text: counts.join(', '), total: words.length };
}
