import { expect, test } from 'vitest';
import { Config } from '../../src/config/schema.ts';
import { parseToml } from '../../src/config/user-file.ts';

const read = (keys: string) =>
  parseToml({ path: 'config.toml', text: `[watchdogs]\n${keys}` }, Config).watchdogs;

test('only the stall and the size limit are on by default', () => {
  expect(read('')).toEqual({
    stallMs: 600_000,
    outputLimit: 1_000_000,
    turnLimitMs: null,
    compactAt: null,
    resumeAfterLimit: false,
  });
});

test('values are read as people write them', () => {
  const keys = 'stall_after = false\nturn_limit = "1 hour"\ncompact_at = "80%"\noutput_limit = "Off"';
  expect(read(keys)).toMatchObject({
    stallMs: null,
    turnLimitMs: 3_600_000,
    compactAt: 80,
    outputLimit: null,
  });
});

test.each([
  ['stall_after = 5', /:2: watchdogs.stall_after: this must be a time/],
  ['turn_limit = "soon"', /turn_limit: "soon" is not a duration/],
  ['turn_limit = "0s"', /from 1s to 14d/],
  ['compact_at = 0.8', /whole percentage/],
  ['stal_after = "5m"', /stall_after/],
  [
    '[watchdogs.browser]\ntools = ["b"]\nendpoint = "localhost:9222"',
    /:4: watchdogs.browser.endpoint: .*whole address/,
  ],
])('%s is refused', (keys, words) => {
  expect(() => read(keys)).toThrow(words);
});
