import { reveal } from '../../terminal/clean.ts';
import { type Line, plainText, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { blockLines } from '../transcript/markdown-block.ts';
import { splitBlocks } from '../transcript/markdown-source.ts';

/** The only letters that are markup: a fence's language, and the tick of a task. */
const LETTERS_OF_MARKUP = /^ *(?:```+|~~~+)[\w+#-]{1,12}$|\[[xX]\] /gm;

/** Markdown can hide words, as in a link's title or a surplus cell. A block that would is shown as written. */
export function planLines(plan: string, width: number): Line[] {
  return splitBlocks(reveal(plan)).flatMap(({ text, spaced, treatment }, index) => {
    const parsed =
      treatment === 'as-written' ? null : blockLines(text, { width, isOpen: false, coloured: false });
    const rows = parsed && showsEveryLetter(parsed, text) ? parsed : wrap([span(text)], width);
    return spaced && index > 0 ? [[], ...rows] : rows;
  });
}

function showsEveryLetter(rows: Line[], source: string): boolean {
  const shown = countLetters(rows.map(plainText).join(''));
  const written = countLetters(source.replace(LETTERS_OF_MARKUP, ''));
  return [...written].every(([letter, count]) => (shown.get(letter) ?? 0) >= count);
}

function countLetters(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const letter of text.match(/[\p{L}\p{N}]/gu) ?? []) counts.set(letter, (counts.get(letter) ?? 0) + 1);
  return counts;
}
