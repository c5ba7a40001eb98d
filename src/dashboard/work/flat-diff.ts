/** A diff as one list of rows, made once when it arrives. Nothing is laid out or cleaned here. */

import type { Diff, DiffFile } from '../../model/work.ts';
import { keepLast } from '../core/memo.ts';
import { type DiffLine, parseHunks } from '../transcript/diff-lines.ts';

export interface CodeRow extends DiffLine {
  file: number;
  /** The text of the line that it replaces, or that replaces it. */
  counterpart?: string;
}

export type FlatRow = CodeRow | { kind: 'file' | 'hunk' | 'other'; file: number; text: string };

export interface FlatDiff extends Diff {
  rows: FlatRow[];
  /** The row of each file's name. */
  starts: number[];
  added: number;
  removed: number;
  /** Of the highest line number. */
  digits: number;
}

export function pathOf({ path, movedTo }: DiffFile): string {
  return movedTo ?? path;
}

export function flatten(diff: Diff): FlatDiff {
  const rows: FlatRow[] = [];
  const starts: number[] = [];
  let highest = 0;
  for (const [file, change] of diff.files.entries()) {
    starts.push(rows.length);
    rows.push({ kind: 'file', file, text: pathOf(change) });
    const note = change.note ?? (change.diff === '' ? 'no lines changed' : null);
    if (note) rows.push({ kind: 'other', file, text: `(${note})` });
    for (const row of parseHunks(change.diff)) {
      rows.push({ ...row, file });
      if (row.kind === 'line') highest = Math.max(highest, row.number ?? 0);
    }
  }
  pairLines(rows);
  const sum = (side: 'added' | 'removed') => diff.files.reduce((total, file) => total + file[side], 0);
  const digits = Math.max(3, String(highest).length);
  return { ...diff, rows, starts, added: sum('added'), removed: sum('removed'), digits };
}

/** Removed lines and the added ones that follow them are paired in order. */
function pairLines(rows: FlatRow[]): void {
  let removed: CodeRow[] = [];
  let paired = 0;
  for (const row of rows) {
    if (row.kind === 'other') continue;
    if (row.kind === 'line' && row.sign === '+') {
      const before = removed[paired++];
      if (before) [before.counterpart, row.counterpart] = [row.text, before.text];
      continue;
    }
    const isRemoved = row.kind === 'line' && row.sign === '-';
    if (paired > 0 || !isRemoved) [removed, paired] = [[], 0];
    if (isRemoved) removed.push(row);
  }
}

/** A line, or with no `number` a whole file, named so that it can be found again in a later diff. */
export interface Spot {
  path: string;
  number: number | null;
  /** With its sign. */
  line: string;
}

const QUOTED_LENGTH = 500;

function quote({ sign, text }: CodeRow): string {
  return sign + (text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text);
}

export function spotAt({ rows, starts }: FlatDiff, index: number): Spot | null {
  const row = rows[index];
  const path = row && rows[starts[row.file] ?? 0]?.text;
  if (!row || path === undefined) return null;
  return row.kind === 'line'
    ? { path, number: row.number, line: quote(row) }
    : { path, number: null, line: '' };
}

export function spotKey({ path, number, line }: Spot): string {
  return JSON.stringify([path, number, line]);
}

const found = new WeakMap<FlatDiff, Map<string, number | null>>();

/** The nearest row of its file that reads the same. Null if there is none. */
export function rowOfSpot(flat: FlatDiff, spot: Spot): number | null {
  const known = found.get(flat) ?? new Map<string, number | null>();
  found.set(flat, known);
  const key = spotKey(spot);
  if (!known.has(key)) known.set(key, nearestRow(flat, spot, true));
  return known.get(key) ?? null;
}

/** Where to stand after a refresh: on the same line, or else near its number. */
export function rowNear(flat: FlatDiff, spot: Spot): number | null {
  const wholeFile = { ...spot, number: null };
  return rowOfSpot(flat, spot) ?? nearestRow(flat, spot, false) ?? rowOfSpot(flat, wholeFile);
}

function nearestRow({ files, rows, starts }: FlatDiff, spot: Spot, mustMatch: boolean): number | null {
  const file = files.findIndex((change) => pathOf(change) === spot.path);
  const start = starts[file];
  if (start === undefined || spot.number === null) return start ?? null;
  let best: { index: number; distance: number } | null = null;
  for (let index = start; rows[index]?.file === file; index += 1) {
    const row = rows[index];
    if (row?.kind !== 'line' || (mustMatch && quote(row) !== spot.line)) continue;
    const distance = Math.abs((row.number ?? 0) - spot.number);
    if (!best || distance < best.distance) best = { index, distance };
  }
  return best?.index ?? null;
}

/** The rows that hold the query, which is in lower case. */
export const rowsHolding = keepLast(({ rows }: FlatDiff, query: string): number[] => {
  if (query === '') return [];
  const holding: number[] = [];
  rows.forEach(({ text }, index) => {
    if (text.toLowerCase().includes(query)) holding.push(index);
  });
  return holding;
});
