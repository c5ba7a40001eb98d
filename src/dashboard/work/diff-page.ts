/** The diff on screen: a heading, the files, and the rows in sight. No other row is laid out. */

import { plural } from '../../model/format.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { fit, keepEnd, lineWidth, spread, wrap } from '../../terminal/wrap.ts';
import { keyOf, withAdvice } from '../actions/lookup.ts';
import { inside, layoutOf } from '../layout.ts';
import { isConnected, machineInFocus, whoIsAway } from '../machines/machines.ts';
import { listPage } from '../pages/page.ts';
import { perScene, recordOf, type Scene } from '../scene.ts';
import { theme } from '../theme.ts';
import { changeCounts } from '../transcript/diff-lines.ts';
import { type Comment, commentsOf, describeSpot } from './comments.ts';
import { type DiffFocus, diffMatches, diffQuery, isOutdated } from './diff-view.ts';
import { pathOf, rowOfSpot, type Sheet } from './sheet.ts';
import { commentLines, fileTitle, type Room, sheetLines } from './sheet-lines.ts';

const SIDE_BY_SIDE_COLUMNS = 100;
const MOST_ROWS_OF_A_LINE = 6;

interface DiffPage {
  lines: Line[];
  /** The first row of the sheet in sight, and how many are. */
  top: number;
  shown: number;
  room: Room;
}

export const diffPage = perScene((scene): DiffPage | null => {
  const { focus } = scene.view;
  if (focus.type !== 'diff') return null;
  const { columns } = scene.size;
  const { body } = layoutOf(scene);
  const width = inside(columns);
  const head = headLines(scene, focus, width).slice(0, Math.max(0, body - 1));
  const height = body - head.length;
  const side = columns >= SIDE_BY_SIDE_COLUMNS && !scene.spoken ? Math.min(40, Math.floor(columns / 4)) : 0;
  const room = {
    width: Math.max(1, width - (side > 0 ? side + 2 : 0) - 1),
    rows: Math.max(1, Math.min(MOST_ROWS_OF_A_LINE, Math.floor(height / 2))),
  };
  const page = (lines: Line[], top = focus.top, shown = height) => ({
    lines: [...head, ...lines].slice(0, body),
    top,
    shown,
    room,
  });

  const { sheet, part } = focus;
  if (part === 'comments') return page(commentList(scene, focus, height));
  if (!sheet?.rows.length) return page(wrap([span(whyEmpty(scene, focus), theme.quiet)], width));
  if (part === 'files' && side === 0) return page(fileList(scene, focus, sheet, width, height));
  const { lines, top, shown } = rowsInSight(scene, focus, sheet, room, height);
  if (side === 0) return page(lines, top, shown);
  const files = fileList(scene, focus, sheet, side, height);
  const joined = Array.from({ length: height }, (_, row) => [
    ...fit(files[row] ?? [], side),
    span(' │', theme.quiet),
    ...(lines[row] ?? []),
  ]);
  return page(joined, top, shown);
});

function whyEmpty(scene: Scene, { sheet, isLoading }: DiffFocus): string {
  if (sheet) return `Nothing differs from ${cleanLine(sheet.against)}.`;
  if (!isLoading) return withAdvice(scene, 'The diff could not be read', 'diff.refresh', 'tries again');
  return isConnected(scene)
    ? 'Reading the diff…'
    : `The diff loads once ${whoIsAway(machineInFocus(scene))} is back.`;
}

function headLines(scene: Scene, focus: DiffFocus, width: number): Line[] {
  const { sheet, error, cursor } = focus;
  const session = recordOf(scene, focus.session)?.session;
  const comments = commentsOf(scene.view, focus.session).length;
  const title = [span('Diff of ', theme.quiet), span(cleanLine(session?.name ?? ''), theme.strong)];
  const against = `against ${sheet?.against}${sheet?.isShared ? ', only the files that it edited' : ''}`;
  const totals = sheet
    ? [span('  '), ...changeCounts(sheet), span(`  ${cleanLine(against)}`, theme.quiet)]
    : [];
  const gathered = comments > 0 ? [span(plural(comments, 'comment'), theme.person)] : [];
  const lines = [spread([...title, ...totals], gathered, width)];

  const index = sheet?.rows[cursor]?.file ?? 0;
  const file = sheet?.files[index];
  if (sheet && focus.part !== 'comments') {
    const place = file ? `${index + 1} of ${plural(sheet.files.length, 'file')} · ${fileTitle(file)}` : '';
    const isStale = session && isOutdated(focus, session);
    const stale = isStale ? withAdvice(scene, 'changed', 'diff.refresh', 'refreshes') : '';
    const state = focus.isLoading ? 'reading…' : matchStatus(focus) || stale;
    lines.push(spread([span(place, theme.quiet)], state ? [span(state, theme.attention)] : [], width));
  }
  return [...lines, ...(error ? wrap([span(cleanLine(error), theme.bad)], width).slice(0, 4) : [])];
}

function matchStatus(focus: DiffFocus): string {
  if (diffQuery(focus) === '') return '';
  const matches = diffMatches(focus);
  const place = matches.indexOf(focus.cursor) + 1;
  return place > 0 ? `match ${place} of ${matches.length}` : plural(matches.length, 'match', 'matches');
}

function rowsInSight(scene: Scene, focus: DiffFocus, sheet: Sheet, room: Room, height: number) {
  const { cursor } = focus;
  const comments = commentsOf(scene.view, focus.session);
  const bar = span('▌', focus.part === 'lines' ? theme.person : theme.quiet);
  const laidOut = new Map<number, Line[]>();
  const linesOf = (index: number): Line[] => {
    const lines =
      laidOut.get(index) ??
      [
        ...sheetLines(focus, sheet, index, room),
        ...comments
          .filter((comment) => rowOfSpot(sheet, comment) === index)
          .flatMap(({ text }) => commentLines(text, sheet, room)),
      ].map((line) => [index === cursor ? bar : span(' '), ...line]);
    laidOut.set(index, lines);
    return lines;
  };

  let top = cursor;
  for (let used = linesOf(cursor).length; top > focus.top; top -= 1) {
    used += linesOf(top - 1).length;
    if (used > height) break;
  }
  const lines: Line[] = [];
  let next = top;
  while (lines.length < height && next < sheet.rows.length) lines.push(...linesOf(next++));
  return { lines, top, shown: next - top };
}

function fileList(scene: Scene, focus: DiffFocus, sheet: Sheet, width: number, height: number): Line[] {
  const index = sheet.rows[focus.cursor]?.file ?? 0;
  const commented = new Set(commentsOf(scene.view, focus.session).map(({ path }) => path));
  const { lines } = listPage(
    [],
    { entries: sheet.files, index, rowsEach: 1 },
    (file) => {
      const counts = [span(commented.has(pathOf(file)) ? '› ' : '', theme.person), ...changeCounts(file)];
      const letter = file.movedTo === null ? { add: 'A', delete: 'D', update: 'M' }[file.change] : 'R';
      const shown = keepEnd(revealLine(pathOf(file)), Math.max(2, width - lineWidth(counts) - 5));
      const hasFocus = focus.part === 'files' && file === sheet.files[index];
      const style = hasFocus ? { ...theme.person, inverse: true } : undefined;
      return [spread([span(`${letter} `, theme.quiet), span(shown, style)], counts, width - 2)];
    },
    height,
  );
  return lines;
}

function commentList(scene: Scene, { session, sheet, comment }: DiffFocus, height: number): Line[] {
  const entries = commentsOf(scene.view, session);
  if (entries.length === 0)
    return [[span(`No comments. ${keyOf(scene, 'diff.comment')} on a line writes one.`, theme.quiet)]];
  const rowsOf = (entry: Comment): Line[] => [
    [
      span(describeSpot(entry), theme.strong),
      span(sheet && rowOfSpot(sheet, entry) === null ? ' (changed since)' : '', theme.attention),
      span(`  ${revealLine(entry.line)}`, theme.quiet),
    ],
    [span(`› ${cleanLine(entry.text.slice(0, 1000))}`, theme.person)],
  ];
  const index = Math.min(comment, entries.length - 1);
  return listPage([], { entries, index, rowsEach: 2 }, rowsOf, height).lines;
}
