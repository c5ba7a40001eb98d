import { rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { lines, startShop } from './rig.ts';

test('a turn that deleted the directory itself is taken back', async () => {
  const { shop, add } = await startShop();
  shop.write('deep/notes', 'mine');
  const cart = await add('cart');
  await cart.begin();
  await cart.run('git status', () => rmSync(shop.path, { recursive: true }));
  await cart.end();
  await cart.rewind({ scope: 'files' });
  expect(['a.txt', 'deep/notes'].map(shop.read)).toEqual([lines(), 'mine']);
  await cart.rewind({ to: 'undo' });
  expect(shop.read('a.txt')).toBeNull();
});

test("nothing is restored through a link that has taken the directory's place", async () => {
  const { shop, add } = await startShop({ isRepository: false });
  shop.write('../other/theirs', 'precious');
  const cart = await add('cart');
  await cart.turn('Switch.', 'here=$PWD; cd ..; mv "$here" old; ln -s other "$here"');
  await expect(cart.rewind({ otherwise: 'restore' })).rejects.toThrow(/other now, and was .*my shop then/);
  expect(shop.sh('ls')).toBe('theirs');
});

test('a file that was restored before a crash, and edited before the next start, can be brought back', async () => {
  const { shop, add, puppet } = await startShop();
  const cart = await add('cart');
  await cart.turn('One.', 'echo its > a.txt');
  const { checkpoints } = puppet.supervisor().options;
  vi.spyOn(checkpoints, 'apply').mockImplementationOnce(async (plan) => {
    await checkpoints.apply(plan);
    shop.write('a.txt', 'mine\n');
    return checkpoints.apply(plan);
  });
  await cart.rewind();
  expect(await cart.doubts({ to: 'undo' })).toEqual({ 'a.txt': 'unknown-author' });
  await cart.rewind({ to: 'undo', otherwise: 'restore' });
  expect(shop.read('a.txt')).toBe('its\n');
  await cart.rewind({ to: 'undo' });
  expect(shop.read('a.txt')).toBe('mine\n');
});
