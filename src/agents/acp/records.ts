/** One JSON-RPC record to a line. The SDK's own framing gives up the connection over one oversized line. */

import type { AnyMessage } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { LIMITS } from '../../model/limits.ts';
import { parseJson } from '../../system/json.ts';
import { readLines } from '../../system/lines.ts';

const Envelope = z.object({ jsonrpc: z.literal('2.0') });
/** The SDK checks the rest. */
const Message = z.custom<AnyMessage>((value) => Envelope.safeParse(value).success);

export async function* readRecords(
  chunks: AsyncIterable<Buffer>,
  onUnreadable: (why: string) => void,
): AsyncGenerator<AnyMessage> {
  for await (const bytes of readLines(chunks, LIMITS.agentRecordBytes)) {
    const line = bytes?.toString();
    if (line === undefined) {
      onUnreadable(`larger than ${LIMITS.agentRecordBytes / 2 ** 20} MiB`);
    } else if (line.trim() !== '') {
      const message = Message.safeParse(parseJson(line)).data;
      if (message) yield message;
      else onUnreadable('malformed');
    }
  }
}
