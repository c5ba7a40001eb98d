import { graphemes } from '../width.ts';
import { FOLD } from './content.ts';

/** Where the cursor goes. Both offsets lie between graphemes. */
export type Motion = (text: string, cursor: number) => number;

const WORD = /^[\p{L}\p{N}_]/u;
const NOT_SPACE = /^\S/;

export const lineStart: Motion = (text, cursor) =>
  cursor === 0 ? 0 : text.lastIndexOf('\n', cursor - 1) + 1;

export const lineEnd: Motion = (text, cursor) => {
  const end = text.indexOf('\n', cursor);
  return end < 0 ? text.length : end;
};

export const back: Motion = (text, cursor) => {
  const previous = graphemes(text.slice(lineStart(text, cursor), cursor)).at(-1) ?? '\n';
  return Math.max(0, cursor - previous.length);
};

export const forward: Motion = (text, cursor) => {
  const next = graphemes(text.slice(cursor, lineEnd(text, cursor)))[0] ?? '\n';
  return Math.min(text.length, cursor + next.length);
};

export const wordBack: Motion = (text, cursor) =>
  cursor - wordLength(graphemes(text.slice(0, cursor)).reverse(), WORD);

export const wordForward: Motion = (text, cursor) => cursor + wordLength(graphemes(text.slice(cursor)), WORD);

/** Back to the last space, as a shell's Ctrl+W goes. */
export const spaceBack: Motion = (text, cursor) =>
  cursor - wordLength(graphemes(text.slice(0, cursor)).reverse(), NOT_SPACE);

/** To the line's start, or over the line break if already there. */
export const restOfLineBack: Motion = (text, cursor) => Math.min(lineStart(text, cursor), back(text, cursor));

export const restOfLine: Motion = (text, cursor) => Math.max(lineEnd(text, cursor), forward(text, cursor));

/** An edit can join its neighbours into one grapheme. This finds the end of it. */
export function nextBoundary(text: string, offset: number): number {
  let boundary = lineStart(text, offset);
  for (const grapheme of graphemes(text.slice(boundary, lineEnd(text, offset)))) {
    if (boundary >= offset) break;
    boundary += grapheme.length;
  }
  return boundary;
}

/** The length up to the far end of the first word. A folded paste is a word by itself. */
function wordLength(ahead: string[], word: RegExp): number {
  let length = 0;
  let isInWord = false;
  for (const grapheme of ahead) {
    if (grapheme === FOLD) return isInWord ? length : length + FOLD.length;
    if (word.test(grapheme)) isInWord = true;
    else if (isInWord) break;
    length += grapheme.length;
  }
  return length;
}
