/** Commits and merges beside the person's own git, their hooks and their locks. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { Checkout } from '../../src/git/git.ts';
import { Journal } from '../../src/git/journal.ts';
import { buildMerge, filesMergedBetween } from '../../src/git/merge.ts';
import { moveTarget } from '../../src/git/move-target.ts';
import { startShop } from './rig.ts';

async function withWork() {
  const { shop, add, home } = await startShop();
  const own = await add('a');
  own.commit('new.txt', 'new\n');
  const environment = { PATH: process.env.PATH ?? '', HOME: home };
  const repository = new Checkout(shop.path, environment);
  const journal = new Journal(join(home, 'journal'), environment, () => {});
  const [tip, work] = [shop.git('rev-parse', 'HEAD'), own.git('rev-parse', 'HEAD')];
  const move = (from: string, to: string) => moveTarget(journal, repository, 'main', from, to);
  return { shop, own, home, environment, repository, tip, work, move };
}

test("a held index stops a commit before it is made, and the person's lock stays", async () => {
  const { shop, add } = await startShop();
  const own = await add('a');
  own.write('new.txt', 'new\n');
  const before = own.state();
  shop.write('.git/worktrees/a/index.lock', '');
  await expect(own.call('work/commit')).rejects.toThrow(/Another git holds .*index.lock/);
  expect([own.state(), shop.read('.git/worktrees/a/index.lock')]).toEqual([before, '']);
});

test('a refused commit gives back what was staged, and one that a hook changes is in the index', async () => {
  const { shop, add } = await startShop();
  const own = await add('a');
  own.write('a.txt', 'staged\n');
  own.git('add', 'a.txt');
  own.write('a.txt', 'later\n');
  own.write('intended.txt', 'x\n');
  own.git('add', '--intent-to-add', 'intended.txt');
  const before = own.state();
  shop.write('.git/hooks/pre-commit', '#!/bin/sh\nexit 1\n', 0o755);
  await expect(own.call('work/commit')).rejects.toThrow('git commit failed');
  expect([own.state(), own.git('show', ':a.txt')]).toEqual([before, 'staged']);

  shop.write('.git/hooks/pre-commit', '#!/bin/sh\necho formatted > a.txt; git add a.txt\n');
  await own.call('work/commit');
  expect([own.git('show', 'HEAD:a.txt'), own.git('status', '--porcelain')]).toEqual(['formatted', '']);
});

test('what hooks leave running holds up neither a worktree, a commit nor a merge', async () => {
  const { shop, add, home } = await startShop();
  const script = '#!/bin/sh\nsleep 300 &\necho $! >> "$HOME/my shop/.git/left"\n';
  for (const hook of ['post-checkout', 'post-commit', 'post-merge'])
    shop.write(`.git/hooks/${hook}`, script, 0o755);
  const left = () => shop.read('.git/left')?.trim().split('\n') ?? [];
  onTestFinished(() => {
    for (const pid of left()) process.kill(Number(pid));
  });
  const own = await add('a');
  own.write('new.txt', home);
  await own.call('work/merge');
  expect([shop.read('new.txt'), left().length]).toEqual([home, 3]);
});

test("a target moves only from where it was, keeps what is staged, and is known as Reeve's merge", async () => {
  const { shop, repository, tip, work, move } = await withWork();
  shop.commit('b.txt', 'b\n');
  const later = shop.git('rev-parse', 'HEAD');
  shop.write('a.txt', 'staged\n');
  shop.git('add', 'a.txt');
  shop.write('a.txt', 'changed\n');
  const before = shop.state();
  expect([await move(tip, work), shop.state()]).toEqual(['stale', before]);

  const built = await buildMerge(repository, { tip: later, work, squash: true, message: 'Add it' });
  if (built.outcome !== 'built') throw new Error(built.outcome);
  expect([await move(later, built.commit), await move(later, built.commit)]).toEqual(['moved', 'moved']);
  expect([
    shop.git('log', '-1', '--format=%s by %an on %P'),
    shop.git('status', '--porcelain'),
    shop.git('show', ':a.txt'),
    await filesMergedBetween(repository, tip, built.commit),
  ]).toEqual([`Add it by Test on ${later}`, 'MM a.txt', 'staged', ['new.txt']]);
});

test("a commit of the person's that is under way neither takes in the work nor takes it out", async () => {
  const { shop, home, environment, tip, work, move } = await withWork();
  const hold = join(home, 'hold');
  shop.write(
    '.git/hooks/pre-commit',
    `#!/bin/sh\ntouch "${hold}"\nwhile [ -e "${hold}" ]; do sleep 0.05; done\n`,
    0o755,
  );
  shop.write('a.txt', 'mine\n');
  shop.git('add', 'a.txt');
  const options = { cwd: shop.path, env: environment, extendEnv: false, reject: false };
  const committing = execa('git', ['commit', '--message', 'Mine'], options);
  await expect.poll(() => existsSync(hold)).toBe(true);
  expect(await move(tip, work)).toBe('moved');
  rmSync(hold);
  expect((await committing).stderr).toContain('cannot lock ref');
  shop.git('commit', '--no-verify', '--message', 'Mine');
  expect(shop.git('show', '--name-status', '--format=%P')).toBe(`${work}\n\nM\ta.txt`);
});

test("a hand-back's merge that fails half way is undone", async () => {
  const { shop, own } = await withWork();
  own.commit('a.txt', 'ours\n');
  shop.commit('a.txt', 'theirs\n');
  shop.commit('b.txt', 'b\n');
  shop.commit('z.txt', 'z\n');
  shop.write('.git/info/attributes', 'z.txt filter=fatal\n');
  shop.git('config', 'filter.fatal.smudge', 'false');
  shop.git('config', 'filter.fatal.clean', 'cat');
  shop.git('config', 'filter.fatal.required', 'true');
  const before = own.state();
  await expect(own.call('work/hand-back')).rejects.toThrow('git merge failed');
  expect(own.state()).toEqual(before);
});

test('a merge whose files cannot be written leaves the target where it was, and unlocked', async () => {
  const { shop, own, tip } = await withWork();
  own.commit('a.txt', 'ours\n');
  own.commit('0.txt', 'first\n');
  shop.write('.git/info/attributes', 'a.txt filter=fatal\n');
  shop.git('config', 'filter.fatal.smudge', 'grep -v ours');
  shop.git('config', 'filter.fatal.clean', 'cat');
  shop.git('config', 'filter.fatal.required', 'true');
  await expect(own.call('work/merge')).rejects.toThrow('main could not be moved');
  expect([shop.state(), shop.read('.git/index.lock')]).toEqual([[tip, '', ''], null]);
});

test('the person is told when files of a merge can be neither written nor put back', async () => {
  const { shop, add, puppet } = await startShop();
  const own = await add('a');
  own.commit('a.txt', 'ours\n');
  shop.write('.git/info/attributes', 'a.txt filter=fatal\n');
  shop.git('config', 'filter.fatal.smudge', 'false');
  shop.git('config', 'filter.fatal.clean', 'cat');
  shop.git('config', 'filter.fatal.required', 'true');
  await expect(own.call('work/merge')).rejects.toThrow('main could not be moved');
  await expect
    .poll(() => puppet.supervisor().transcripts.page({ session: own.id, subagent: null }).items.at(-1)?.text)
    .toContain(`A merge in ${shop.path} could be neither finished nor undone`);
});
