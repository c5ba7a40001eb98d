/**
 * Stands in `text` for a folded paste. As a control character it is always a grapheme of its own,
 * so a paste is crossed and deleted as one unit with no further care.
 */
export const FOLD = '\0';

/** Text in which each `FOLD` stands for the next of `pastes`. */
export interface Content {
  readonly text: string;
  readonly pastes: readonly string[];
}

export const NOTHING: Content = { text: '', pastes: [] };

const LARGE_PASTE = { lines: 10, length: 1000 };
/** Past this, laying the text out for every key would be felt. */
const EDITABLE_LENGTH = 32 * 1024;

export function typed(input: string): Content {
  const text = normalize(input);
  return text.length > EDITABLE_LENGTH ? folded(text) : { text, pastes: [] };
}

export function pasted(input: string): Content {
  const text = normalize(input);
  const isLarge = text.length > LARGE_PASTE.length || countLines(text) > LARGE_PASTE.lines;
  return isLarge ? folded(text) : { text, pastes: [] };
}

/** Terminals paste line breaks as CR. */
function normalize(text: string): string {
  return text.replaceAll(FOLD, '').replace(/\r\n?/g, '\n');
}

function folded(text: string): Content {
  return { text: FOLD, pastes: [text] };
}

/** `text`, with those of `pastes` folded that it still holds whole. */
export function refolded(text: string, pastes: readonly string[]): Content {
  const parts: Content[] = [];
  let from = 0;
  for (const paste of pastes) {
    const at = text.indexOf(paste, from);
    if (at < 0) continue;
    parts.push(typed(text.slice(from, at)), folded(paste));
    from = at + paste.length;
  }
  return join(...parts, typed(text.slice(from)));
}

export function expand({ text, pastes }: Content): string {
  let index = 0;
  return text.replaceAll(FOLD, () => pastes[index++] ?? '');
}

export function slice({ text, pastes }: Content, start: number, end = text.length): Content {
  const foldsBefore = (offset: number) => count(text.slice(0, offset), FOLD);
  return { text: text.slice(start, end), pastes: pastes.slice(foldsBefore(start), foldsBefore(end)) };
}

export function join(...parts: Content[]): Content {
  return { text: parts.map(({ text }) => text).join(''), pastes: parts.flatMap(({ pastes }) => pastes) };
}

export function describePaste(text: string): string {
  const lines = countLines(text);
  return lines > 1 ? `[pasted ${lines} lines]` : `[pasted ${text.length} characters]`;
}

function countLines(text: string): number {
  return count(text, '\n') + (text.endsWith('\n') ? 0 : 1);
}

function count(text: string, character: string): number {
  let found = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) found += 1;
  return found;
}
