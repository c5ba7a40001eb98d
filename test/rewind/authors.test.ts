import { describe, expect, test } from 'vitest';
import { authorOf } from '../../src/supervisor/rewind/authors.ts';
import { lines, startShop } from './rig.ts';

describe('between and after its turns', () => {
  test('what the person changed stays, even in the same file', async () => {
    const { shop, add } = await startShop();
    const cart = await add('cart');
    await cart.turn('One.', "sed -i.bak 's/^line 1$/first/' a.txt");
    shop.write('a.txt', lines({ 1: 'first', 10: 'mine' }));
    await cart.turn('Two.', "sed -i.bak 's/^line 20$/last/' a.txt");
    shop.write('notes', 'mine too');

    await cart.rewind({ to: 1 });
    expect(['a.txt', 'a.txt.bak', 'notes'].map(shop.read)).toEqual([lines({ 10: 'mine' }), null, 'mine too']);
  });

  test('the same lines are asked about, and what restoring replaces comes back', async () => {
    const { shop, add } = await startShop();
    const cart = await add('cart');
    await cart.turn('One.', 'echo its > a.txt; echo its > b.txt; echo its > c.txt');
    shop.write('a.txt', 'mine\n');
    shop.write('b.txt', 'mine\n');

    expect(await cart.doubts()).toEqual({ 'a.txt': 'same-lines', 'b.txt': 'same-lines', 'c.txt': null });
    await expect(cart.rewind({ choices: { 'a.txt': 'restore' } })).rejects.toThrow('what becomes of b.txt');
    expect([shop.read('c.txt'), await cart.marks()]).toEqual(['its\n', [null]]);
    await cart.rewind({ choices: { 'a.txt': 'restore' }, otherwise: 'keep' });
    expect(['a.txt', 'b.txt', 'c.txt'].map(shop.read)).toEqual([lines(), 'mine\n', null]);
    await cart.rewind({ to: 'undo' });
    expect(['a.txt', 'b.txt', 'c.txt'].map(shop.read)).toEqual(['mine\n', 'mine\n', 'its\n']);
  });
});

describe('within a turn', () => {
  test('what the brief commands of a lone session do raises no question', async () => {
    const { shop, add } = await startShop();
    shop.write('build.sh', 'mkdir out; echo x > out/x; mv a.txt b.txt; rm old');
    shop.write('old', 'untracked');
    const cart = await add('cart');
    await cart.turn('Build.', 'sh build.sh');
    expect(await cart.doubts()).toEqual({ 'a.txt': null, 'b.txt': null, old: null, 'out/x': null });
    expect((await cart.call('rewind/preview')).notes[0]).toMatch(
      /^Changed while its commands ran.*you saved.*a\.txt/,
    );
  });

  test.each([
    ['npm run build', 'update', true, 'unknown'],
    ['npm run build', 'add', true, 'unknown'],
    ['npm run build', 'delete', true, 'presumed'],
    ['npm run build', 'update', false, 'presumed'],
    ['prettier --write a.txt', 'update', true, 'session'],
  ])(
    'during a minute of `%s`, an %s where the person works (%s) is %s',
    (text, change, isPersonsDirectory, author) => {
      const commands = [{ isOwn: true, text, from: 0, to: 60_000 }];
      const facts = { edits: [], commands, changedAt: 30_000, spansRest: false, isPersonsDirectory };
      expect(authorOf({ path: 'a.txt', change, added: 1, removed: 1 }, facts)).toBe(author);
    },
  );

  test('what a command writes from the background raises no question', async () => {
    const { add } = await startShop();
    const cart = await add('cart');
    await cart.begin();
    await cart.run('git status >/dev/null 2>&1 &');
    await cart.saveLater('built', 'by that command');
    await cart.end();
    expect(await cart.doubts()).toEqual({ built: null });
  });

  test('a file stays if the agent ran nothing that could have written it', async () => {
    const { shop, add } = await startShop();
    const cart = await add('cart');
    await cart.begin();
    await cart.edit('a.txt', lines({ 1: 'first' }));
    await cart.run('ls && sleep 0', () => shop.write('notes', 'mine'));
    await cart.end();
    const { notes } = await cart.rewind({ scope: 'files' });
    expect([shop.read('a.txt'), shop.read('notes')]).toEqual([lines(), 'mine']);
    expect(notes).toEqual(['What someone else changed during those turns stays: notes.']);
  });

  test('a file is asked about if it changed when no command ran, or if none names it', async () => {
    const { shop, add } = await startShop();
    const cart = await add('cart');
    await cart.begin();
    await cart.run('git log > log');
    await cart.saveLater('later', 'mine');
    await cart.end();
    await cart.begin();
    await cart.run('echo x > made', () => shop.write('beside', 'mine'));
    await cart.end();
    expect(await cart.doubts({ to: 1 })).toEqual({
      log: null,
      made: null,
      later: 'unknown-author',
      beside: 'unknown-author',
    });
  });

  test('a file that it edited is asked about if more has changed there than it did', async () => {
    const { add } = await startShop();
    const cart = await add('cart');
    await cart.begin();
    await cart.edit('a.txt', lines({ 1: 'first', 10: 'saved by the person a moment before' }));
    await cart.end();
    expect(await cart.doubts()).toEqual({ 'a.txt': 'unknown-author' });
  });

  test("another session's edits stay, and what both could have made is asked about", async () => {
    const { shop, add } = await startShop();
    shop.write('make.sh', 'echo x > made');
    const [cart, search] = [await add('cart'), await add('search')];
    await cart.begin();
    await search.begin();
    await search.edit('edited', 'theirs');
    await search.run('echo theirs > written');
    await cart.run('echo own > own');
    await search.run('git status', () => cart.run('sh make.sh'));
    await cart.end();
    await search.end();

    expect(await cart.doubts()).toEqual({ own: null, made: 'unknown-author' });
    await cart.rewind({ otherwise: 'keep' });
    expect(['own', 'made', 'edited', 'written'].map(shop.read)).toEqual([null, 'x\n', 'theirs', 'theirs\n']);
  });

  test("what the person's own command wrote stays, and so does what Reeve merged", async () => {
    const { shop, add } = await startShop();
    const [cart, search] = [await add('cart'), await add('search', { worktree: true })];
    await search.turn('Search.', 'echo found > search.txt');
    await cart.begin();
    await cart.run('git log > log', async () => {
      await search.call('work/merge');
      await cart.call('shell/run', { command: 'echo mine > notes' });
      await expect.poll(() => cart.record().session.untold).toMatchObject([{ isRunning: false }]);
    });
    await cart.end();
    await cart.rewind();
    expect(['log', 'search.txt', 'notes'].map(shop.read)).toEqual([null, 'found\n', 'mine\n']);
  });
});
