import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { readRecords } from '../../src/agents/acp/records.ts';
import { createFakeWorld } from './fake-world.ts';

test('a record with line separators in it stays whole when it comes a byte at a time', async () => {
  const record = { jsonrpc: '2.0', method: 'say', params: { text: 'a\u2028b\u2029c👩‍💻' } };
  const bytes = [...Buffer.from(`${JSON.stringify(record)}\r\n\n`.repeat(2))].map((byte) => Buffer.of(byte));
  const read: unknown[] = [];
  for await (const message of readRecords(Readable.from(bytes), (why) => read.push(why))) read.push(message);
  expect(read).toEqual([record, record]);
});

test.each([
  ['malformed', 'malformed'],
  ['oversized', 'larger than 64 MiB'],
])('a record that is %s is skipped with a notice, and the session goes on', async (act, why) => {
  const world = await createFakeWorld();
  await world.play(act);
  await world.run('wait', 'a');
  expect(await world.texts('notice')).toEqual([expect.stringContaining(why)]);
  expect(await world.texts('text')).toEqual(['after']);
});
