import { clean } from '../clean.ts';

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: finding them is this file's job
const SUSPECT = /[\x00-\x08\x0b-\x1a\x1c-\x1f\x7f-\x9f]|\x1b(?!\[[\d;]*m)/;
const SGR = /(\x1b\[[\d;]*m)/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: finding them is this file's job

/** Text at the even places, SGR sequences at the odd ones. */
export function splitAtSgr(text: string): string[] {
  return text.split(SGR);
}

/** Stands in for Ink's sanitizer: cheaper, and stricter, as it keeps nothing but text and SGR. */
export default function sanitize(text: string): string {
  if (!SUSPECT.test(text)) return text;
  return splitAtSgr(text)
    .map((part, index) => (index % 2 === 0 ? clean(part) : part))
    .join('');
}
