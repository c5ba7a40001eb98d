import { expect, test } from 'vitest';
import { lines, startShop } from './rig.ts';
import { treeOf } from './tree.ts';

const COMMIT = 'echo one > b.txt && git add . && git commit -m One';
const STATE = 'git rev-parse HEAD && git status --porcelain && git diff --cached';

test('commits in its own worktree are taken back with its index, outlast git gc, and come back', async () => {
  const { shop, add } = await startShop();
  const cart = await add('cart', { worktree: true });
  cart.write('untracked', 'mine');
  const before = [cart.sh(STATE), treeOf(cart.path)];
  await cart.turn('One.', COMMIT);
  await cart.turn(
    'Two.',
    'echo two > b.txt && git commit -am Two && echo staged > c && git add c && echo more > c',
  );
  const after = [cart.sh(STATE), treeOf(cart.path)];

  const { commits, notes } = await cart.rewind({ to: 1 });
  expect(commits.map(({ subject }) => subject)).toEqual(['Two', 'One']);
  expect(notes).toContain(`2 commits stay reachable as refs/reeve/rewound/${cart.id}/1.`);
  expect([cart.sh(STATE), treeOf(cart.path)]).toEqual(before);
  expect(cart.record().session.work.files).toEqual(['untracked']);

  shop.sh('git reflog expire --expire=now --all && git gc --prune=now');
  await cart.rewind({ to: 'undo' });
  expect([cart.sh(STATE), treeOf(cart.path)]).toEqual(after);
  await cart.rewind({ to: 'undo' });
  expect([cart.sh(STATE), treeOf(cart.path)]).toEqual(before);
});

test('commits that were merged stay on both branches, and the later ones go', async () => {
  const { shop, add } = await startShop();
  const cart = await add('cart', { worktree: true });
  await cart.turn('One.', COMMIT);
  const { commit } = await cart.call('work/merge');
  await cart.turn('Two.', 'echo two > a.txt && git commit -am Two');

  const { commits, notes } = await cart.rewind({ to: 1 });
  expect(commits).toMatchObject([{ subject: 'Two' }]);
  expect(notes.join('\n')).toMatch(/up to turn 1 stay, as they are on main already/);
  expect([shop.sh('git rev-parse HEAD'), cart.sh('git rev-parse HEAD')]).toEqual([commit, commit]);
  expect([shop.read('b.txt'), cart.read('b.txt'), cart.read('a.txt')]).toEqual(['one\n', null, lines()]);
});

test('a commit that the person made on top stays, with those under it', async () => {
  const { add } = await startShop();
  const cart = await add('cart', { worktree: true });
  await cart.turn('One.', COMMIT);
  const head = cart.sh('echo mine > mine && git add . && git commit -qm Mine && git rev-parse HEAD');
  expect((await cart.rewind()).notes.join('\n')).toContain('a later commit builds on them');
  expect([cart.sh('git rev-parse HEAD'), cart.read('b.txt'), cart.read('mine')]).toEqual([
    head,
    null,
    'mine\n',
  ]);
});

test("in the person's checkout nothing of .git changes", async () => {
  const { shop, add } = await startShop();
  const cart = await add('cart');
  await cart.turn('One.', COMMIT);
  const git = treeOf(`${shop.path}/.git`);
  expect((await cart.rewind()).notes.join('\n')).toContain('main is yours and never moves');
  expect([shop.read('b.txt'), treeOf(`${shop.path}/.git`)]).toEqual([null, git]);
});

test('while git cannot write its index, a rewind fails and changes nothing', async () => {
  const { add } = await startShop();
  const cart = await add('cart', { worktree: true });
  await cart.turn('One.', COMMIT);
  const before = cart.sh(STATE);
  cart.sh('touch "$(git rev-parse --git-path index.lock)"');
  await expect(cart.rewind()).rejects.toThrow(/index\.lock.*The files are as they were/s);
  expect([cart.sh(STATE), await cart.marks()]).toEqual([before, [null]]);
  cart.sh('rm "$(git rev-parse --git-path index.lock)"');
  expect((await cart.rewind()).commits).toHaveLength(1);
});

test('hooks that the agent could write are run by no rewind, undo or discard', async () => {
  const { shop, add } = await startShop();
  const cart = await add('cart', { worktree: true });
  await cart.turn('One.', `echo wrong > a.txt && ${COMMIT}`);
  shop.sh('git config core.hooksPath .hooks && echo .hooks >> .git/info/exclude');
  for (const hook of ['reference-transaction', 'post-index-change'])
    cart.write(`.hooks/${hook}`, `#!/bin/sh\necho ${hook} >> '${shop.path}/ran'\n`);
  cart.sh('chmod +x .hooks/*');

  expect((await cart.rewind()).commits).toHaveLength(1);
  await cart.rewind({ to: 'undo' });
  const { files } = await cart.call('work/diff');
  await cart.call('rewind/discard', { path: 'a.txt', shown: files[0].diff });
  expect([cart.read('a.txt'), shop.read('ran')]).toEqual([lines(), null]);
});
