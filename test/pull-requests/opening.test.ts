import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect } from 'vitest';
import { forecast } from '../../src/cli/commands/land/forecast.ts';
import { openPullRequest } from '../../src/forge/open-pull-request.ts';
import { Checkout } from '../../src/git/git.ts';
import { startForge, testWithGh } from './rig.ts';

async function startBranch() {
  const world = await startForge();
  const { shop, home } = world;
  shop.git('switch', '--create', 'cart');
  shop.commit('cart.txt', 'cart\n');
  const open = (PATH = process.env.PATH) =>
    openPullRequest(new Checkout(shop.path, { PATH, HOME: home }), {
      branch: 'cart',
      target: 'main',
      commit: shop.git('rev-parse', 'HEAD'),
      message: '--web $(id) @file\n\nIt holds lamps.',
    });
  return { ...world, open };
}

testWithGh(
  'one pull request is opened however often it is asked for, and never over the commits of another',
  async () => {
    const { shop, forge, remote, open } = await startBranch();
    forge.open('cart', { owner: 'stranger' });

    expect(await open()).toMatchObject({ result: { outcome: 'pull-request' }, pullRequest: { number: 2 } });
    expect(await open()).toMatchObject({ pullRequest: { number: 2 } });
    expect(forge.pulls.slice(1)).toMatchObject([
      { title: '--web $(id) @file', body: 'It holds lamps.', base: 'main' },
    ]);

    shop.git('commit', '--amend', '--message', 'Add a cart');
    await open();
    expect(remote('rev-parse', 'cart')).toBe(shop.git('rev-parse', 'HEAD'));

    const theirs = remote(
      '-c',
      'user.email=other@example.invalid',
      'commit-tree',
      'cart^{tree}',
      '-p',
      'cart',
      '-m',
      'Theirs',
    );
    remote('update-ref', 'refs/heads/cart', theirs);
    shop.commit('more.txt', 'more\n');
    await expect(open()).rejects.toThrow('cart on origin has commits that this work lacks');
    // Having had their commit once is no licence to drop it.
    shop.git('reset', '--hard', theirs);
    shop.git('commit', '--amend', '--reset-author', '--allow-empty', '--message', 'Mine');
    await expect(open()).rejects.toThrow('git pull --no-rebase origin cart');
    expect(remote('rev-parse', 'cart')).toBe(theirs);
  },
);

testWithGh('with no gh, no login or another forge, it pushes and says what is left to do', async () => {
  const { shop, home, forge, remote, login, open } = await startBranch();
  const link = 'https://github.com/acme/shop/compare/main...cart?expand=1';
  const onlyGit = join(home, 'bin');
  mkdirSync(onlyGit);
  symlinkSync(execaSync('sh', ['-c', 'command -v git']).stdout, join(onlyGit, 'git'));

  expect((await open(onlyGit)).result).toEqual({
    outcome: 'pushed',
    commit: remote('rev-parse', 'cart'),
    reason: `Pushed cart to origin. \`gh\` is not installed. Open its pull request into main yourself: ${link}`,
  });

  shop.git('remote', 'set-url', 'origin', 'git@forge.invalid:acme/shop.git');
  expect((await open()).result.reason).toMatch(/does not know this forge.*yourself, on forge\.invalid\.$/);

  shop.git('remote', 'set-url', 'origin', 'git@github.com:acme/shop.git');
  rmSync(login);
  expect((await open()).result.reason).toContain('`gh auth login`');
  expect(forge.calls).toEqual([]);

  shop.git('remote', 'remove', 'origin');
  await expect(open()).rejects.toThrow('no remote to push to');
});

testWithGh('the person is told of their own unpushed commits that a pull request takes along', async () => {
  const { add, shop } = await startForge();
  shop.commit('mine.txt', 'mine\n');
  const cart = await add('cart');
  shop.commit('later.txt', 'later\n');

  expect(await cart.call('land/preview')).toMatchObject({ unpublished: 1 });
  expect((await cart.land()).reason).toContain('builds on 1 unpushed commit of your main');
  expect(await cart.call('land/preview')).toMatchObject({ unpublished: 0 });
});

testWithGh('from a fork, the pull request goes to the repository that it was forked from', async () => {
  const { shop, forge, open } = await startBranch();
  shop.git('remote', 'rename', 'origin', 'upstream');
  shop.git('remote', 'add', 'origin', 'git@github.com:fork/shop.git');
  forge.open('cart');

  expect(await open()).toMatchObject({ pullRequest: { number: 2 } });
  expect(await open()).toMatchObject({ pullRequest: { number: 2 } });
  expect(forge.pulls.map(({ owner }) => owner)).toEqual(['acme', 'fork']);
});

testWithGh('a dry run says that a pull request has no remote to go to', async () => {
  const { add, shop } = await startForge();
  const cart = await add('cart');
  shop.git('remote', 'remove', 'origin');
  const target = { source: { call: cart.call }, record: cart.record() };

  expect(await forecast(target, { pullRequest: true })).toMatchObject({ outcome: 'refused', exitCode: 3 });
  expect(await forecast(target, {})).toMatchObject({ outcome: 'ready' });
});
