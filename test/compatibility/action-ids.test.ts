import { test } from 'vitest';
import { ACTIONS } from '../../src/dashboard/shell/keys.ts';
import { expectAllPromised } from './promised.ts';

test('every id by which a config can bind an action is pinned, and is still there', () => {
  const ids = ACTIONS.flatMap(({ actions }) => actions.map(({ id }) => id));
  expectAllPromised('action-ids.txt', ids);
});
