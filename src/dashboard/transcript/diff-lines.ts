import type { FileChange } from '../../model/file-change.ts';
import { shortPath } from '../../model/format.ts';
import { cleanKeepingTabs, cleanLine, reveal, revealLine } from '../../terminal/clean.ts';
import { type Line, type Span, type Style, span } from '../../terminal/styled.ts';
import { lineWidth, spread, wrap, wrapExact } from '../../terminal/wrap.ts';
import { blank, hang } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';

interface DiffOptions {
  width: number;
  cwd: string;
  /** Shows hidden characters as escapes instead of dropping them: for a diff that is to be approved. */
  reveal: boolean;
}

export interface DiffLine {
  kind: 'line';
  number: number | null;
  sign: '+' | '-' | ' ';
  text: string;
}

type DiffRow = DiffLine | { kind: 'hunk' | 'other'; text: string };

const HUNK = /^@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})(?:,\d+)? @@ ?/;
export const SIGN_STYLES = { '+': theme.good, '-': theme.bad, ' ': undefined };
/** Below this, the code needs the cells more than the numbers do. */
export const NUMBERED_WIDTH = 28;

/** Every file under its name, whole and wrapped. Nothing is clipped. */
export function diffLines(files: FileChange[], options: DiffOptions): Line[] {
  return files.flatMap((file, index) => [
    ...(index > 0 ? [[]] : []),
    ...headingLines(file, options),
    ...hunkLines(file, options),
  ]);
}

/** `src/a.ts`, `src/a.ts (new)`, `src/a.ts → src/b.ts`. */
export function fileName({ path, change, movedTo }: FileChange, options: Omit<DiffOptions, 'width'>): string {
  const show = (name: string) =>
    (options.reveal ? revealLine : cleanLine)(shortPath(name, { cwd: options.cwd }));
  const note = { add: ' (new)', delete: ' (deleted)', update: '' }[change];
  return `${show(path)}${movedTo === null ? '' : ` → ${show(movedTo)}`}${note}`;
}

/** `+4 −1`, leaving out a side that is zero. */
export function changeCounts({ added, removed }: Pick<FileChange, 'added' | 'removed'>): Span[] {
  return [
    ...(added > 0 ? [span(`+${added}`, theme.good)] : []),
    ...(added > 0 && removed > 0 ? [span(' ')] : []),
    ...(removed > 0 ? [span(`−${removed}`, theme.bad)] : []),
  ];
}

function headingLines(file: FileChange, options: DiffOptions): Line[] {
  const name = [span(fileName(file, options), theme.strong)];
  const counts = changeCounts(file);
  return hang([span('✎ ')], options.width, (room) => {
    if (lineWidth(name) + lineWidth(counts) < room) return [spread(name, counts, room)];
    return [...wrapExact(name, room), ...(counts.length > 0 ? wrap(counts, room) : [])];
  });
}

/** One file's hunks. A removed line has its old number and every other line its new one. */
export function hunkLines(file: FileChange, options: Omit<DiffOptions, 'cwd'>): Line[] {
  const { width } = options;
  const rows = parseHunks(options.reveal ? file.diff : file.diff.replaceAll('\r\n', '\n'));
  const highest = rows.reduce((most, row) => Math.max(most, (row.kind === 'line' && row.number) || 0), 0);
  const gutter = width < NUMBERED_WIDTH || highest === 0 ? 0 : Math.max(3, String(highest).length) + 1;
  const inGutter = (text: string) => span(gutter > 0 ? `${text} `.padStart(gutter) : '', theme.quiet);

  return rows.flatMap((row, index) => {
    if (row.kind === 'line') {
      const style = SIGN_STYLES[row.sign];
      const margin = [
        inGutter(String(row.number ?? '')),
        span(`${row.sign === '-' ? '−' : row.sign} `, style),
      ];
      const continued = [...blank(gutter), span('↳ ', style ?? theme.quiet)];
      return hang(
        margin,
        width,
        (room) => wrapExact(codeLine(row.text, style, options.reveal), room),
        continued,
      );
    }
    if (row.kind === 'hunk' && index === 0 && row.text === '') return [];
    const mark = row.kind === 'hunk' ? '⋮' : ' ';
    const margin = [span(`${mark} `.padStart(gutter), theme.quiet), ...blank(gutter > 0 ? 2 : 0)];
    return hang(margin, width, (room) => wrapExact(codeLine(row.text, theme.quiet, options.reveal), room));
  });
}

/** Tabs are marked, or a change from tabs to spaces would show two equal lines. */
function codeLine(text: string, style: Style | undefined, reveals: boolean): Line {
  const pieces = reveals ? text.split('\t').map(reveal) : cleanKeepingTabs(text).split('\t');
  return pieces.flatMap((piece, index) => [
    ...(index > 0 ? [span('→   ', theme.quiet)] : []),
    span(piece, style),
  ]);
}

/** Splits on LF alone, so that no other character can start a line of its own. */
export function parseHunks(diff: string): DiffRow[] {
  if (diff === '') return [];
  let next: { before: number; after: number } | null = null;
  return diff
    .replace(/\n$/, '')
    .split('\n')
    .map((line): DiffRow => {
      const hunk = HUNK.exec(line);
      if (hunk) {
        next = { before: Number(hunk[1]), after: Number(hunk[2]) };
        return { kind: 'hunk', text: line.slice(hunk[0].length) };
      }
      const sign = line[0] ?? ' ';
      if (sign !== '+' && sign !== '-' && sign !== ' ') {
        // Past anything but "\ No newline at end of file", lines may be missing and the count is lost.
        if (sign !== '\\') next = null;
        return { kind: 'other', text: line };
      }
      const number = next && (sign === '-' ? next.before : next.after);
      if (next && sign !== '+') next.before += 1;
      if (next && sign !== '-') next.after += 1;
      return { kind: 'line', number, sign, text: line.slice(1) };
    });
}
