const LINE_FEED = 0x0a;

/** Splits bytes, on LF alone: readline would also split on U+2028. Null stands for an oversized line. */
export async function* readLines(
  chunks: AsyncIterable<Buffer>,
  mostBytes: number,
): AsyncGenerator<Buffer | null> {
  let pieces: Buffer[] = [];
  let size = 0;
  function keep(piece: Buffer): void {
    size += piece.length;
    if (size > mostBytes) pieces = [];
    else pieces.push(piece);
  }
  function take(): Buffer | null {
    const line = size > mostBytes ? null : Buffer.concat(pieces);
    pieces = [];
    size = 0;
    return line;
  }

  for await (let rest of chunks) {
    for (let end = rest.indexOf(LINE_FEED); end >= 0; end = rest.indexOf(LINE_FEED)) {
      keep(rest.subarray(0, end));
      yield take();
      rest = rest.subarray(end + 1);
    }
    keep(rest);
  }
  if (size > 0) yield take();
}

/** What a failing program said last, short enough to stand in a sentence. */
export function lastLine(output: string): string {
  return (output.trim().split('\n').at(-1) ?? '').slice(0, 300);
}
