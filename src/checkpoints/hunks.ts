import { Problem } from '../model/problem.ts';

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** `after` without one hunk of its diff from `before`. It goes by the `@@` line, since a diff's text loses bytes that are no UTF-8. */
export function withoutHunk(before: Buffer, after: Buffer, hunk: string): Buffer {
  const [, oldLine, oldCount = '1', newLine, newCount = '1'] = HEADER.exec(hunk) ?? [];
  if (!oldLine || !newLine) throw new Problem('usage', 'A hunk begins with its @@ line.');
  const [oldStart, oldEnd] = rangeOf(before, Number(oldLine), Number(oldCount));
  const [newStart, newEnd] = rangeOf(after, Number(newLine), Number(newCount));
  return Buffer.concat([
    after.subarray(0, newStart),
    before.subarray(oldStart, oldEnd),
    after.subarray(newEnd),
  ]);
}

export function hasHunk(diff: string, hunk: string): boolean {
  const [header] = HEADER.exec(hunk) ?? [];
  return header !== undefined && `\n${diff}`.includes(`\n${header}`);
}

/** In bytes. A range of no lines is given by the line before it. */
function rangeOf(content: Buffer, line: number, count: number): [number, number] {
  const skip = (from: number, lines: number) => {
    let position = from;
    for (let left = lines; left > 0 && position < content.length; left -= 1) {
      position = content.indexOf('\n', position) + 1 || content.length;
    }
    return position;
  };
  const start = skip(0, count === 0 ? line : line - 1);
  return [start, skip(start, count)];
}
