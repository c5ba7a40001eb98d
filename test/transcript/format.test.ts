import { expect, test } from 'vitest';
import { formatAge, formatDuration, formatTokens, plural, shortPath } from '../../src/model/format.ts';

test('durations lose precision as they grow', () => {
  const shown = [40, 2130, 9999, 59_999, 245_000, 4_800_000].map(formatDuration);
  expect(shown).toEqual(['40ms', '2.1s', '9.9s', '59s', '4m 05s', '1h 20m']);
});

test('ages change at most once a minute', () => {
  const shown = [-5, 59_999, 60_000, 119_999, 7_200_000, 260_000_000].map(formatAge);
  expect(shown).toEqual(['now', 'now', '1m', '1m', '2h', '3d']);
});

test('counts are short', () => {
  expect([950, 1240, 9990, 48_200, 999_900].map(formatTokens)).toEqual(['950', '1.2k', '10k', '48k', '1M']);
  expect([0, 1, 1200].map((count) => plural(count, 'line'))).toEqual(['0 lines', '1 line', '1,200 lines']);
});

test.each([
  ['/home/ann/shop/src/a.ts', 'src/a.ts'],
  ['/home/ann/shop', '.'],
  ['/home/ann/shopping', '~/shopping'],
  ['/home/ann', '~'],
  ['/home/anna', '/home/anna'],
])('%s is shown as %s', (path, shown) => {
  expect(shortPath(path, { cwd: '/home/ann/shop/', home: '/home/ann' })).toBe(shown);
});
