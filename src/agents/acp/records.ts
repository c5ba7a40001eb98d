/** One JSON-RPC record to a line. The SDK's own framing gives up the connection over one oversized line. */
import type { AnyMessage } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { LIMITS } from '../../model/limits.ts';

const LINE_FEED = 0x0a;

const Envelope = z.object({ jsonrpc: z.literal('2.0') });
/** The SDK checks the rest. */
const Message = z.custom<AnyMessage>((value) => Envelope.safeParse(value).success);

export async function* readRecords(
  chunks: AsyncIterable<Buffer>,
  onUnreadable: (why: string) => void,
): AsyncGenerator<AnyMessage> {
  for await (const line of readLines(chunks)) {
    if (line === null) {
      onUnreadable(`larger than ${LIMITS.agentRecordBytes / 2 ** 20} MiB`);
    } else if (line.trim() !== '') {
      const message = parse(line);
      if (message) yield message;
      else onUnreadable('malformed');
    }
  }
}

/** Splits bytes, on LF alone: readline would also split on U+2028. Null stands for an oversized line. */
async function* readLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<string | null> {
  let pieces: Buffer[] = [];
  let size = 0;
  function keep(piece: Buffer): void {
    size += piece.length;
    if (size > LIMITS.agentRecordBytes) pieces = [];
    else pieces.push(piece);
  }

  for await (let rest of chunks) {
    for (let end = rest.indexOf(LINE_FEED); end >= 0; end = rest.indexOf(LINE_FEED)) {
      keep(rest.subarray(0, end));
      yield size > LIMITS.agentRecordBytes ? null : Buffer.concat(pieces).toString();
      pieces = [];
      size = 0;
      rest = rest.subarray(end + 1);
    }
    keep(rest);
  }
}

function parse(line: string): AnyMessage | undefined {
  try {
    return Message.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** Strict parsers drop a whole record that holds half a surrogate pair. */
export function toLine(message: AnyMessage): string {
  const wellFormed = (_: string, value: unknown) =>
    typeof value === 'string' ? Buffer.from(value).toString() : value;
  return `${JSON.stringify(message, wellFormed)}\n`;
}
