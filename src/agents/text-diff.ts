import { type StructuredPatchHunk, structuredPatch } from 'diff';
import { type FileChange, fileChange, wholeFileDiff } from '../model/file-change.ts';

/** Diffing is quadratic in the number of changed lines, and would stall every session. */
const MOST_CHANGED_LINES = 2000;

/**
 * The change from one text of a file to another. Null stands for a file that does not exist.
 * Texts that are only a part of the file come with the number of lines above them.
 */
export function textDiff(
  path: string,
  before: string | null,
  after: string | null,
  linesAbove = 0,
): FileChange {
  const file = { path, movedTo: null };
  if (before === null) return fileChange({ ...file, change: 'add', diff: wholeFileDiff('add', after ?? '') });
  if (after === null) return fileChange({ ...file, change: 'delete', diff: wholeFileDiff('delete', before) });
  const options = { context: 3, maxEditLength: MOST_CHANGED_LINES };
  const hunks = structuredPatch('', '', before, after, '', '', options)?.hunks ?? [rewrite(before, after)];
  const placed = hunks.map((hunk) => ({
    ...hunk,
    oldStart: hunk.oldStart + linesAbove,
    newStart: hunk.newStart + linesAbove,
  }));
  return updateOf(path, placed);
}

export function updateOf(path: string, hunks: StructuredPatchHunk[]): FileChange {
  const lines = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
  return fileChange({
    path,
    movedTo: null,
    change: 'update',
    diff: lines.map((line) => `${line}\n`).join(''),
  });
}

/** One hunk that removes every line and adds every line. */
function rewrite(before: string, after: string) {
  const signed = (sign: string, text: string) =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => sign + line);
  const [removed, added] = [signed('-', before), signed('+', after)];
  return {
    oldStart: 1,
    oldLines: removed.length,
    newStart: 1,
    newLines: added.length,
    lines: [...removed, ...added],
  };
}
