/**
 * The one place where foreign text is made safe for a terminal. Clean whole texts, never
 * single deltas: a sequence may be split across two.
 */

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: finding them is this file's job
/** CSI; then OSC, DCS and their kin, which end with their line if unterminated; then two-byte escapes. */
const SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]?|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~]?)/g;
const PLAIN = /^[\n -~]*$/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: finding them is this file's job

/** Controls, direction overrides, and fillers whose width terminals disagree on. */
const UNPRINTABLE =
  /[^\P{Cc}\n\t]|\p{Cs}|\p{Bidi_Control}|(?!\p{Join_Control}|\ufe0e|\ufe0f)\p{Default_Ignorable_Code_Point}|[\ufff9-\ufffb]/gu;
const LINE_BREAK = /(?<!\r)\r+\n|[\r\u2028\u2029]/g;
/** Everything that takes effect without being seen, and spaces that only look like a space. */
const HIDDEN = /[^\P{C}\n]|[^\P{Z} ]|\p{Default_Ignorable_Code_Point}|\u2800/gu;
const BEYOND_ASCII = /[^\n -~]/gu;
const NAMED_ESCAPES: Record<string, string> = { '\t': '\\t', '\r': '\\r' };

let hidden = HIDDEN;

/**
 * A terminal without Unicode is painted lookalikes, and a curly quote drawn straight makes another command.
 * This holds for the process, as its locale does, so that no caller of `reveal` can forget it.
 */
export function revealBeyondAscii(isWanted: boolean): void {
  hidden = isWanted ? BEYOND_ASCII : HIDDEN;
}

/** Text for reading: sequences and controls are dropped, tabs become spaces, line breaks become LF. */
export function clean(text: string): string {
  return PLAIN.test(text) ? text : cleanKeepingTabs(text).replaceAll('\t', '    ');
}

/** The same for text that leaves the screen, where a tab may matter. */
export function cleanKeepingTabs(text: string): string {
  return text.replace(SEQUENCE, '').replace(LINE_BREAK, '\n').replace(UNPRINTABLE, '');
}

/** The same on a single line, for titles and rows. */
export function cleanLine(text: string): string {
  return clean(text).replace(/\s+/g, ' ').trim();
}

/** Text for deciding on: nothing is dropped, and whatever would be hidden becomes a visible escape. */
export function reveal(text: string): string {
  return PLAIN.test(text) ? text : text.replace(hidden, visibleEscape);
}

/** The same on a single line. */
export function revealLine(text: string): string {
  return reveal(text).replaceAll('\n', '\\n');
}

function visibleEscape(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const hex = code.toString(16);
  if (code <= 0xff) return NAMED_ESCAPES[character] ?? `\\x${hex.padStart(2, '0')}`;
  return code <= 0xffff ? `\\u${hex.padStart(4, '0')}` : `\\u{${hex}}`;
}
