/** Finding and marking the words of a search in text that is already laid out. */

import { type Line, plainText, span } from '../../terminal/styled.ts';
import { theme } from '../widgets/theme.ts';

/** `terms` are in lower case. */
export function holdsAny(text: string, terms: readonly string[]): boolean {
  if (terms.length === 0) return false;
  const lower = text.toLowerCase();
  return terms.some((term) => lower.includes(term));
}

export function matchingRows(lines: readonly Line[], terms: readonly string[]): number[] {
  return lines.flatMap((line, index) => (holdsAny(plainText(line), terms) ? [index] : []));
}

/** Gives the same line if nothing in it matches. */
export function markMatches(line: Line, terms: readonly string[]): Line {
  if (terms.length === 0) return line;
  const literals = terms
    .toSorted((a, b) => b.length - a.length)
    .map((term) => term.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
  const pattern = new RegExp(`(?:${literals.join('|')})\\p{M}*`, 'giu');
  const edges = [...plainText(line).matchAll(pattern)].flatMap(({ index, 0: text }) => [
    index,
    index + text.length,
  ]);
  if (edges.length === 0) return line;
  let offset = 0;
  return line.flatMap(({ text, style }) => {
    const start = offset;
    offset += text.length;
    const cuts = [start, ...edges.filter((edge) => edge > start && edge < offset)];
    return cuts.map((cut, index) => {
      const isInside = edges.filter((edge) => edge <= cut).length % 2 === 1;
      return span(
        text.slice(cut - start, (cuts[index + 1] ?? offset) - start),
        isInside ? theme.match : style,
      );
    });
  });
}
