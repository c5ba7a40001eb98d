import { describe, expect, test } from 'vitest';
import { lines, startShop } from './rig.ts';
import { treeOf } from './tree.ts';

describe.each([
  ['all work', undefined, true],
  ['a turn', 1, true],
  ['a directory outside git', undefined, false],
])('in the diff of %s', (_, span, isRepository) => {
  test('a hunk and files are discarded, the agent is told, and each can be undone', async () => {
    const { shop, add } = await startShop({ isRepository });
    shop.write('untracked', 'mine');
    const cart = await add('cart');
    await cart.begin();
    await cart.run('echo new > made; rm untracked', () =>
      cart.edit('a.txt', lines({ 1: 'first', 20: 'last' })),
    );
    await cart.end();
    const after = treeOf(shop.path);
    const { files } = await cart.call('work/diff', { span });
    const shown = (path: string) => ({ span, path, shown: files.find((file) => file.path === path).diff });

    await expect(cart.call('rewind/discard', { ...shown('made'), shown: '' })).rejects.toThrow(
      'changed since',
    );
    await cart.call('rewind/discard', { ...shown('a.txt'), hunk: shown('a.txt').shown.split(/(?=^@@)/m)[1] });
    await cart.call('rewind/discard', shown('made'));
    await cart.call('rewind/discard', shown('untracked'));
    expect(['a.txt', 'made', 'untracked'].map(shop.read)).toEqual([lines({ 1: 'first' }), null, 'mine']);

    await cart.rewind({ to: 'undo' });
    const heard = await cart.turn('Go on.');
    expect(heard).toMatch(/discarded the hunk @@ -17,4 \+17,4 @@ of a\.txt.*made: deleted.*Go on\.$/s);
    expect(heard).not.toContain('untracked');
    await cart.rewind({ to: 'undo', undoes: 1 });
    await cart.rewind({ to: 'undo', undoes: 2 });
    expect(treeOf(shop.path)).toEqual(after);
  });
});

test("a discard gives a file back as git would check it out, and leaves the person's index alone", async () => {
  const { shop, add } = await startShop();
  shop.write('.gitattributes', '*.bat eol=crlf\n');
  shop.write('run.bat', 'one\r\ntwo\r\n');
  shop.sh('chmod +x run.bat && git add . && git commit -m More');
  const before = treeOf(shop.path);
  const cart = await add('cart');
  await cart.turn('Tidy.', 'rm run.bat; mv a.txt b.txt');
  const git = treeOf(`${shop.path}/.git`).index;
  for (const { path, diff } of (await cart.call('work/diff')).files)
    await cart.call('rewind/discard', { path, shown: diff });
  expect([treeOf(shop.path), treeOf(`${shop.path}/.git`).index]).toEqual([before, git]);
});
