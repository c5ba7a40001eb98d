import { expect, test } from 'vitest';
import { underParents } from '../../src/cli/commands/list.ts';

test('`reeve ls` puts children under their parent, and leaves one whose parent is not listed in its place', () => {
  const records = [['top'], ['other'], ['a', 'top'], ['orphan', 'archived'], ['b', 'top']].map(
    ([id, parent]) => ({
      session: { id, name: id, parent },
    }),
  );
  expect(underParents(records).map(({ session }) => session.name)).toEqual([
    'top',
    '└ a',
    '└ b',
    'other',
    'orphan',
  ]);
});
