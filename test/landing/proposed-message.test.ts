import { expect, test } from 'vitest';
import { describeWork } from '../../src/supervisor/work/proposed-message.ts';
import { startShop } from '../work/rig.ts';

const files = [{ path: 'src/cart.ts', status: 'M' }];

test.each([
  ["I've renamed `total` to `sum`.\nGOAL: done", 'Rename total to sum'],
  ['Done. Added a cart. All pass.\n\nShall I go on?', 'Add a cart\n\nDone. Added a cart. All pass.'],
  ['Fixed it.', 'Update src/cart.ts'],
  ['I made no changes to the tests.', 'Update src/cart.ts'],
  ['```\nAdded in a log\n```\nThat is done.', 'Update src/cart.ts'],
  ['Removed the \x1b[31mold\x1b[0m cart', 'Remove the old cart'],
])('the answer %j', (answer, message) => {
  expect(describeWork({ commits: [], answers: [answer], files })).toBe(message);
});

test("the agent's own commits come first, and a later answer that tells of no change is passed over", () => {
  const answers = ['Added a cart with tests.', 'Yes, they pass.'];
  expect(describeWork({ commits: ['Add a cart\n\nWhy.\n'], answers, files })).toBe('Add a cart\n\nWhy.');
  expect(describeWork({ commits: ['Add a cart', 'Test it'], answers, files })).toBe(
    'Add a cart with tests\n\n- Add a cart\n- Test it',
  );
});

test('it is offered for a commit, whose default stays as it was', async () => {
  const { add, puppet } = await startShop();
  const cart = await add('cart');
  cart.write('cart.ts', 'new');
  expect(await cart.call('work/landing')).toMatchObject({ message: 'cart', proposedMessage: 'Add cart.ts' });
  const item = { kind: 'text', id: 'said', subagent: null, status: 'done', text: 'I added a cart.' };
  await puppet.emitOn(cart.id, { type: 'item', item });
  expect((await cart.call('work/landing')).proposedMessage).toBe('Add a cart');
  await cart.call('work/commit');
  expect(cart.git('log', '-1', '--format=%s')).toBe('cart');
});
