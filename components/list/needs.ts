/** The header, the list's headings and its rows use the same word for each need. */

import { waitsForPerson } from '../../src/model/message.ts';
import { NEEDS, type Need, needOf } from '../../src/model/need.ts';
import type { SessionRecord } from '../../src/model/overview.ts';

export const NEED_WORDS: Record<Need, string> = {
  request: 'asking',
  question: 'asking',
  failure: 'failed',
  result: 'new',
  landing: 'to land',
};

const HELD = 'held';
const WORDS = [
  ...new Set(NEEDS.flatMap((need) => [NEED_WORDS[need], ...(need === 'failure' ? [HELD] : [])])),
];

/** A message that an interrupt has held back is as pressing as a failure, but nothing has failed. */
function wordFor(record: SessionRecord): string | null {
  const need = needOf(record);
  const waiting = record.outbox.filter(waitsForPerson);
  const isHeld = waiting.length > 0 && waiting.every(({ delivery }) => delivery === 'held');
  if (need === 'failure' && isHeld && record.session.state !== 'failed') return HELD;
  return need && NEED_WORDS[need];
}

/** `1 asking, 2 new`, the most pressing first, and how many that makes. */
export function countNeeds(records: SessionRecord[]): { text: string; total: number } {
  const words = records.flatMap((record) => wordFor(record) ?? []);
  const counts = WORDS.flatMap((word) => {
    const { length } = words.filter((other) => other === word);
    return length > 0 ? [`${length} ${word}`] : [];
  });
  return { text: counts.join(', '), total: words.length };
}
