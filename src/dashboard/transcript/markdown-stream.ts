/** Half-arrived Markdown, made to look as it will once the rest is there. */

/** So far only what could begin a list item, a heading, a rule or a fence. */
const ONLY_MARKERS = /^[ >]*(?:[-*+#=_`~ ]*|\d{1,9}[.)]? ?)(?:\[[ xX]?\]? ?)?$/;
const FENCE = /^[ >]*(?:```|~~~)/;
const TABLE_ROW = /^[ >]*\|/;
const INLINE_MARK = /\\.|`+|\*{1,3}|(?<![\p{L}\p{N}])_{1,2}(?=[\p{L}\p{N}])|_{1,2}(?![\p{L}\p{N}])|~~/gu;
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

function openMarks(text: string): string[] {
  const open: string[] = [];
  for (const { 0: mark, index } of text.matchAll(INLINE_MARK)) {
    const innermost = open.at(-1);
    if (mark === innermost) open.pop();
    else if (innermost?.startsWith('`') || mark.startsWith('\\')) continue;
    else if (mark === '***' && open.slice(-2).join('') === mark) open.splice(-2);
    else if (mark.startsWith('`') || opensEmphasis(text, index, mark)) open.push(mark);
  }
  return open;
}

/** Narrower than Markdown's own rule, so that `2*3` and `*.ts` keep their star. */
function opensEmphasis(text: string, index: number, mark: string): boolean {
  const isLone = mark.length === 1;
  if (isLone && /[\p{L}\p{N}/]/u.test(text.charAt(index - 1))) return false;
  return (isLone ? /[\p{L}\p{N}`["]/u : /\S/).test(text.charAt(index + mark.length));
}

function closeLink(text: string): string {
  return text
    .replace(/(^|[\s(*_])!?\[([^[\]\n]*)(?:\]\(?)?$/, '$1$2')
    .replace(/\]\([^\s()]+$/, (target) => `${target})`);
}
