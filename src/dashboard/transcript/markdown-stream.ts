/** Half-arrived Markdown, made to look as it will once the rest is there. */

import { readEmphasis } from '../../model/emphasis.ts';

/** So far only what could begin a list item, a heading, a rule or a fence. */
const ONLY_MARKERS = /^[ >]*(?:[-*+#=_`~ ]*|\d{1,9}[.)]? ?)(?:\[[ xX]?\]? ?)?$/;
const FENCE = /^[ >]*(?:```|~~~)/;
const TABLE_ROW = /^[ >]*\|/;
const LONE_MARK_REACH = 30;
const MARKER_CHARACTERS = ' \n*_~`\\';

/** Leaves out the last line while its meaning is open, and a table's header until it is known to be one. */
export function withoutUndecided(text: string): string {
  const lines = text.split('\n');
  const last = lines.at(-1) ?? '';
  const onlyMarkers = last.length < 80 && ONLY_MARKERS.test(last);
  if (!onlyMarkers && !FENCE.test(last) && !TABLE_ROW.test(last)) return text;
  lines.pop();
  if (TABLE_ROW.test(lines.at(-1) ?? '') && !TABLE_ROW.test(lines.at(-2) ?? '')) lines.pop();
  return lines.join('\n');
}

/** Closes the emphasis, code and link that are open at the end of a paragraph. */
export function closeInline(text: string): string {
  let end = text.length;
  while (end > 0 && MARKER_CHARACTERS.includes(text.charAt(end - 1))) end -= 1;
  const complete = text.slice(0, end);
  const open = openMarks(complete);
  const body = open.at(-1)?.startsWith('`') ? complete : closeLink(complete);
  return body + open.reverse().join('');
}

/** A lone mark that stays open for long is part of a name, such as `_id`. So is `__`, nearly always. */
function openMarks(text: string): string[] {
  const marks = readEmphasis(text).unclosed.filter(({ index, mark }) => {
    if (mark === '**') return text.charAt(index + 2) !== '/';
    return mark.startsWith('`') || (mark !== '__' && text.length - index <= LONE_MARK_REACH);
  });
  const strikes = [...text.replace(/`[^`]*`?/g, (code) => ' '.repeat(code.length)).matchAll(/~~/g)];
  const strike = strikes.length % 2 === 1 ? strikes.at(-1) : undefined;
  if (strike && /\S/.test(text.charAt(strike.index + 2))) marks.push({ index: strike.index, mark: '~~' });
  return marks.sort((a, b) => a.index - b.index).map(({ mark }) => mark);
}

function closeLink(text: string): string {
  return text
    .replace(/(^|[\s(*_])!?\[([^[\]\n]*)(?:\]\(?)?$/, '$1$2')
    .replace(/\]\([^\s()]+$/, (target) => `${target})`);
}
