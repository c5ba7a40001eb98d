import stringWidth from 'string-width';

/** Latin, punctuation, arrows, boxes and our marks: one cell each, known without loading the Unicode tables. */
const NARROW =
  /^[ -~\xa0-\xac\xae-\u02ff\u2010-\u2027\u2030-\u205e\u2190-\u22ff\u2500-\u25fc\u26a0\u270e\u2713-\u2718\ufffd]*$/;
/** Whatever can share a grapheme with a neighbour. Between two other code points there is always a break. */
const JOINING =
  /[\p{M}\p{Cf}\p{Grapheme_Extend}\p{Emoji_Modifier}\p{Regional_Indicator}\r\u0d4e\u0e33\u0eb3\u1100-\u11ff\ua960-\ua97f\ud7b0-\ud7ff\u{11000}-\u{16fff}]/u;
/** Node 20's segmenter copies its whole input for every segment, so it only ever gets this much. */
const WINDOW = 128;
const CACHE_ENTRIES = 8192;
const CACHED_LENGTH = 256;

/** Made on first use, as it loads tables that most screens never need. */
let segmenter: Intl.Segmenter | undefined;
const widths = new Map<string, number>();

/** Whether every code unit is a grapheme of one cell. */
export function isNarrow(text: string): boolean {
  return NARROW.test(text);
}

/** The cells that cleaned text takes on one row. */
export function textWidth(text: string): number {
  if (isPlain(text) || isNarrow(text)) return text.length;
  const known = widths.get(text);
  if (known !== undefined) return known;
  const parts = graphemes(text);
  const width =
    parts.length === 1 ? stringWidth(text) : parts.reduce((sum, part) => sum + textWidth(part), 0);
  if (text.length <= CACHED_LENGTH) {
    if (widths.size >= CACHE_ENTRIES) widths.clear();
    widths.set(text, width);
  }
  return width;
}

/** The characters as a person counts them, in linear time. A pile of over a hundred marks counts as several. */
export function graphemes(text: string): string[] {
  const characters = Array.from(text);
  if (isNarrow(text) || !JOINING.test(text)) return characters;

  // The segmenter is slow, so it gets only the stretches in which no break is certain.
  const found: string[] = [];
  let stretch = '';
  let mayJoinNext = false;
  let isDoubtful = false;
  for (const character of characters) {
    const joins = !isPlain(character) && JOINING.test(character);
    if (!joins && !mayJoinNext && stretch !== '') {
      if (isDoubtful) segmentInto(found, stretch);
      else found.push(stretch);
      stretch = '';
      isDoubtful = false;
    }
    stretch += character;
    isDoubtful ||= joins;
    mayJoinNext = joins;
  }
  segmentInto(found, stretch);
  return found;
}

/** Nearly every character of a long text, even of binary data, is one of these. Quicker than any expression. */
function isPlain(text: string): boolean {
  const code = text.charCodeAt(0);
  return text.length === 1 && ((code >= 0x20 && code < 0x7f) || code === 0xfffd);
}

function segmentInto(found: string[], text: string): void {
  segmenter ??= new Intl.Segmenter();
  for (let start = 0; start < text.length; ) {
    const endsInPair = (text.codePointAt(start + WINDOW - 1) ?? 0) > 0xffff;
    const end = start + WINDOW + (endsInPair ? 1 : 0);
    const parts = Array.from(segmenter.segment(text.slice(start, end)), (part) => part.segment);
    // The last one may go on past the window.
    const unfinished = end < text.length && parts.length > 1 ? parts.pop() : undefined;
    found.push(...parts);
    start = end - (unfinished?.length ?? 0);
  }
}
