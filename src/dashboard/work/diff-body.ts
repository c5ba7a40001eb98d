/** The diff on screen: a heading, the files, and the rows in sight. No other row is laid out. */

import { plural } from '../../model/format.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { fit, keepEnd, lineWidth, spread, wrap } from '../../terminal/wrap.ts';
import { inside } from '../core/layout.ts';
import { keyOf, withAdvice } from '../core/lookup.ts';
import { focusInSight } from '../core/page.ts';
import { layoutOf, perScene, recordOf, type Scene } from '../core/scene.ts';
import { isConnected, machineInFocus, whoIsAway } from '../machines/machines.ts';
import { changeCounts } from '../transcript/diff-lines.ts';
import { listBody } from '../widgets/body.ts';
import { DOT, theme } from '../widgets/theme.ts';
import { type Comment, commentsOf, describeSpot } from './comments.ts';
import { describeSpan } from './diff-span.ts';
import { type DiffFocus, diffMatches, diffQuery, isOutdated } from './diff-view.ts';
import { type FlatDiff, pathOf, rowOfSpot } from './flat-diff.ts';
import { commentLines, fileTitle, type Room, rowLines } from './row-lines.ts';

const SIDE_BY_SIDE_COLUMNS = 100;
const MOST_ROWS_OF_A_LINE = 6;

interface DiffBody {
  lines: Line[];
  /** The first row of the flat diff in sight, and how many are. */
  top: number;
  shown: number;
  room: Room;
}

export const diffBody = perScene((scene): DiffBody | null => {
  const focus = focusInSight(scene);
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
  const withHead = (lines: Line[], top = focus.top, shown = height) => ({
    lines: [...head, ...lines].slice(0, body),
    top,
    shown,
    room,
  });

  const { flat, part } = focus;
  if (part === 'comments') return withHead(commentList(scene, focus, height));
  if (!flat?.rows.length) return withHead(wrap([span(whyEmpty(scene, focus), theme.quiet)], width));
  if (part === 'files' && side === 0) return withHead(fileList(scene, focus, flat, width, height));
  const { lines, top, shown } = rowsInSight(scene, focus, flat, room, height);
  if (side === 0) return withHead(lines, top, shown);
  const files = fileList(scene, focus, flat, side, height);
  const joined = Array.from({ length: height }, (_, row) => [
    ...fit(files[row] ?? [], side),
    span(' │', theme.quiet),
    ...(lines[row] ?? []),
  ]);
  return withHead(joined, top, shown);
});

function whyEmpty(scene: Scene, { flat, isLoading }: DiffFocus): string {
  if (flat) return `Nothing differs from ${cleanLine(flat.against)}.`;
  if (!isLoading) return withAdvice(scene, 'The diff could not be read', 'diff.refresh', 'tries again');
  return isConnected(scene)
    ? 'Reading the diff…'
    : `The diff loads once ${whoIsAway(machineInFocus(scene))} is back.`;
}

function headLines(scene: Scene, focus: DiffFocus, width: number): Line[] {
  const { flat, error, cursor } = focus;
  const session = recordOf(scene, focus.session)?.session;
  const comments = commentsOf(scene.view, focus.session).length;
  const title = [span('Diff of ', theme.quiet), span(cleanLine(session?.name ?? ''), theme.strong)];
  const against = `against ${flat?.against}${flat?.isShared ? ', only the files that it edited' : ''}`;
  const totals = flat
    ? [span('  '), ...changeCounts(flat), span(`  ${cleanLine(against)}`, theme.quiet)]
    : [];
  const gathered = comments > 0 ? [span(plural(comments, 'comment'), theme.person)] : [];
  const which = describeSpan(scene, focus);
  const named = which ? [span(which, theme.strong), ...(comments > 0 ? [DOT] : [])] : [];
  const lines = [spread([...title, ...totals], [...named, ...gathered], width)];

  const index = flat?.rows[cursor]?.file ?? 0;
  const file = flat?.files[index];
  if (flat && focus.part !== 'comments') {
    const place = file ? `${index + 1} of ${plural(flat.files.length, 'file')} · ${fileTitle(file)}` : '';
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

function rowsInSight(scene: Scene, focus: DiffFocus, flat: FlatDiff, room: Room, height: number) {
  const { cursor } = focus;
  const comments = commentsOf(scene.view, focus.session);
  const bar = span('▌', focus.part === 'lines' ? theme.person : theme.quiet);
  const laidOut = new Map<number, Line[]>();
  const linesOf = (index: number): Line[] => {
    const lines =
      laidOut.get(index) ??
      [
        ...rowLines(focus, flat, index, room),
        ...comments
          .filter((comment) => rowOfSpot(flat, comment) === index)
          .flatMap(({ text }) => commentLines(text, flat, room)),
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
  while (lines.length < height && next < flat.rows.length) lines.push(...linesOf(next++));
  return { lines, top, shown: next - top };
}

function fileList(scene: Scene, focus: DiffFocus, flat: FlatDiff, width: number, height: number): Line[] {
  const index = flat.rows[focus.cursor]?.file ?? 0;
  const commented = new Set(commentsOf(scene.view, focus.session).map(({ path }) => path));
  const { lines } = listBody(
    [],
    { entries: flat.files, index, rowsEach: 1 },
    (file) => {
      const counts = [span(commented.has(pathOf(file)) ? '› ' : '', theme.person), ...changeCounts(file)];
      const letter = file.movedTo === null ? { add: 'A', delete: 'D', update: 'M' }[file.change] : 'R';
      const shown = keepEnd(revealLine(pathOf(file)), Math.max(2, width - lineWidth(counts) - 5));
      const hasFocus = focus.part === 'files' && file === flat.files[index];
      const style = hasFocus ? { ...theme.person, inverse: true } : undefined;
      return [spread([span(`${letter} `, theme.quiet), span(shown, style)], counts, width - 2)];
    },
    height,
  );
  return lines;
}

function commentList(scene: Scene, { session, flat, comment }: DiffFocus, height: number): Line[] {
  const entries = commentsOf(scene.view, session);
  if (entries.length === 0)
    return [[span(`No comments. ${keyOf(scene, 'diff.comment')} on a line writes one.`, theme.quiet)]];
  const rowsOf = (entry: Comment): Line[] => [
    [
      span(describeSpot(entry), theme.strong),
      span(flat && rowOfSpot(flat, entry) === null ? ' (changed since)' : '', theme.attention),
      span(`  ${revealLine(entry.line)}`, theme.quiet),
    ],
    [span(`› ${cleanLine(entry.text.slice(0, 1000))}`, theme.person)],
  ];
  const index = Math.min(comment, entries.length - 1);
  return listBody([], { entries, index, rowsEach: 2 }, rowsOf, height).lines;
}
