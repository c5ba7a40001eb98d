import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLines } from '../../src/system/lines.ts';
import { budget, PATIENT } from './budget.ts';
import { cut, cuts } from './chunks.ts';

const fragment = fc.oneof(
  fc.constantFrom('\n', '\n', '\r\n', '\r', '\u2028', '\0', '😀', '{"a":1}').map((text) => Buffer.from(text)),
  fc.uint8Array(),
);
const streams = fc.array(fragment, { maxLength: 30, size: 'max' }).map((parts) => Buffer.concat(parts));

test(
  'lines are what lies between line feeds, wherever the bytes are cut and whatever the limit',
  PATIENT,
  () =>
    fc.assert(
      fc.asyncProperty(streams, cuts, fc.nat(40), async (bytes, lengths, limit) => {
        const expected = bytes.toString('latin1').split('\n');
        if (expected.at(-1) === '') expected.pop();
        async function* chunks() {
          yield* cut(bytes, lengths);
        }
        const lines = [];
        for await (const line of readLines(chunks(), limit)) lines.push(line?.toString('latin1') ?? null);
        expect(lines).toEqual(expected.map((line) => (line.length > limit ? null : line)));
      }),
      budget(1000),
    ),
);
