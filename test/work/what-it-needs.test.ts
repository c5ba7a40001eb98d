import { existsSync, readdirSync, readlinkSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { findExecutable } from '../../src/system/environment.ts';
import { startShop } from './rig.ts';

const testWithGitCrypt = test.skipIf(!findExecutable('git-crypt', process.env) && !process.env.CI);

async function noticesOf(own): Promise<string[]> {
  const { items } = await own.call('transcript/page', { subagent: null });
  return items.filter(({ kind }) => kind === 'notice').map(({ text }) => text);
}

test("hooks in an ignored folder refuse as in the checkout, and none of the agent's is run", async () => {
  const { shop, add } = await startShop();
  shop.write('.husky/_/.gitignore', '*\n');
  shop.write(
    '.husky/_/pre-commit',
    '#!/bin/sh\n! git grep --cached -q TODO || { echo "no TODO"; exit 1; }\n',
    0o755,
  );
  shop.git('config', 'core.hooksPath', '.husky/_');
  const own = await add('a');
  expect(() => own.commit('b.txt', 'TODO\n')).toThrow('no TODO');

  for (const hook of ['pre-commit', 'post-commit', 'reference-transaction', 'post-index-change'])
    own.write(`.husky/_/${hook}`, `#!/bin/sh\necho ${hook} >> '${shop.path}/../ran'\n`, 0o755);
  await expect(own.call('work/merge')).rejects.toThrow('no TODO');
  own.write('b.txt', 'done\n');
  await own.call('work/merge');
  await own.call('session/remove');
  expect([shop.read('b.txt'), shop.read('../ran')]).toEqual(['done\n', null]);
});

describe('copies', () => {
  test('globs match files and folders, and a name with brackets is itself', async () => {
    const config = '[worktrees]\ncopy = [".env*", "apps/*/certs", "[id].json", "shared"]\n';
    const { shop, add } = await startShop({ config });
    shop.commit('.env.example', 'committed\n');
    shop.write('.env.example', 'changed\n');
    const names = ['.env', '.env.local', 'apps/web/certs/key.pem', '[id].json', '../shared/x'];
    for (const name of [...names, 'apps/.env']) shop.write(name, 'x', 0o600);
    symlinkSync('../shared', join(shop.path, 'shared'));
    const own = await add('a');
    const copied = [...names.slice(0, -1), 'shared/x'];
    expect(copied.filter((name) => own.read(name) !== 'x')).toEqual([]);
    expect([own.read('.env.example'), own.read('apps/.env')]).toEqual(['committed\n', null]);
    expect(statSync(join(own.path, '.env')).mode & 0o777).toBe(0o600);
  });

  test('.worktreeinclude brings ignored files of the checkout, and nothing else', async () => {
    const { shop, add, home } = await startShop();
    shop.commit('.gitignore', '.env*\nlinked\n');
    shop.write('.gitignore', '.env*\nlinked\nnewly-ignored\n');
    const lines = [
      '\ufeff.env*',
      '# Not this',
      '!.env.prod',
      'draft',
      'newly-ignored',
      '../secret',
      'linked',
      'linked/*',
    ];
    shop.write('.worktreeinclude', lines.join('\r\n'));
    for (const name of ['.env', '.env.prod', 'draft', 'newly-ignored', '../secret']) shop.write(name, 'x');
    symlinkSync(home, join(shop.path, 'linked'));
    symlinkSync('.env', join(shop.path, '.env.link'));
    const own = await add('a');
    expect(readdirSync(own.path)).toEqual(['.env', '.env.link', '.git', '.gitignore', 'a.txt']);
    expect(readlinkSync(join(own.path, '.env.link'))).toBe('.env');
  });

  test('nothing is written through a link that the base has', async () => {
    const { shop, add, home } = await startShop({ config: '[worktrees]\ncopy = ["conf/key"]\n' });
    symlinkSync(home, join(shop.path, 'conf'));
    shop.git('add', 'conf');
    shop.git('commit', '--message', 'Link');
    rmSync(join(shop.path, 'conf'));
    shop.write('conf/key', 'x');
    await add('a');
    expect(existsSync(join(home, 'key'))).toBe(false);
  });

  test("after a kill the cut file is copied again, and the person's own change stays", async () => {
    const config = '[worktrees]\ncopy = ["data"]\nsetup = "test -e ~/go || exec sleep 600"\n';
    const { shop, call, puppet, home } = await startShop({ config });
    for (const name of ['data/first', 'data/second']) shop.write(name, 'whole');
    const { id } = await call('session/create', { cwd: shop.path, worktree: true, name: 'a' });
    const session = () => puppet.supervisor().runner(id).record.session;
    await expect.poll(() => session().activity).toContain('Setting up');
    const inTree = (name: string) => relative(shop.path, join(session().cwd, name));
    // As a kill in the middle of the second file leaves it.
    rmSync(join(session().cwd, 'data/second'));
    shop.write(inTree('.reeve-partial-copy'), 'wh');
    shop.write(inTree('data/first'), 'mended');
    shop.write('../go', '');
    await puppet.restartFrom({ HOME: home });
    await expect.poll(() => session().worktree.setup).toBe('done');
    expect(
      ['data/first', 'data/second', '.reeve-partial-copy'].map((name) => shop.read(inTree(name))),
    ).toEqual(['mended', 'whole', null]);
  });
});

test('one notice names what it lacks, with lines for the config that bring it', async () => {
  const { shop, add, puppet } = await startShop();
  shop.commit('.gitignore', '.env\nnode_modules\n*.log\n');
  shop.commit('package-lock.json', '{}');
  shop.commit('web/package.json', '{}');
  shop.git('clone', '.', '../lib');
  shop.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '../lib');
  shop.git('commit', '--message', 'Add lib');
  for (const name of ['.env', 'node_modules/x/index.js', 'web/node_modules/y/index.js', 'debug.log'])
    shop.write(name, '');
  const [notice, ...others] = await noticesOf(await add('a'));
  const [sentence, ...lines] = notice.split('\n');
  expect([sentence, others]).toEqual([
    expect.stringContaining('lacks .env, the submodule lib, node_modules,'),
    [],
  ]);
  expect(parse(lines.join('\n'))).toEqual({
    worktrees: {
      in: { '~/my shop': { copy: ['.env'], setup: 'git submodule update --init --recursive && npm ci' } },
    },
  });

  shop.write(relative(shop.path, puppet.paths.config), `${lines[0]}\n${lines[1]}\nsetup = ""\n`);
  const second = await add('b');
  expect([second.read('.env'), await noticesOf(second)]).toEqual(['', []]);
});

test("it has the checkout's sparse patterns and per-worktree config", async () => {
  const { shop, add } = await startShop();
  shop.commit('web/b.txt', 'b\n');
  shop.commit('api/c.txt', 'c\n');
  shop.git('sparse-checkout', 'set', 'web');
  shop.git('config', '--worktree', 'user.name', 'Only here');
  const own = await add('a');
  expect([own.read('web/b.txt'), own.read('api/c.txt'), own.git('config', 'user.name')]).toEqual([
    'b\n',
    null,
    'Only here',
  ]);
});

testWithGitCrypt(
  'in an unlocked git-crypt repository, it reads secrets and commits them encrypted',
  async () => {
    const { shop, add } = await startShop();
    shop.git('crypt', 'init');
    shop.commit('.gitattributes', 'secret filter=git-crypt diff=git-crypt\n');
    shop.commit('secret', 'old\n');
    const own = await add('a');
    expect([own.read('secret'), own.git('status', '--porcelain')]).toEqual(['old\n', '']);
    own.write('secret', 'new\n');
    await own.call('work/merge');
    expect([shop.read('secret'), shop.git('cat-file', 'blob', 'main:secret')]).toEqual([
      'new\n',
      expect.stringContaining('GITCRYPT'),
    ]);
    expect((await own.call('session/remove')).worktree.keptBecause).toBeNull();
  },
);

testWithGitCrypt("a landing's checks read secrets that are unlocked only in a linked worktree", async () => {
  const { shop, add } = await startShop({ config: '[landing]\nsandbox = false\n' });
  shop.git('crypt', 'init');
  shop.commit('.gitattributes', 'secret filter=git-crypt diff=git-crypt\n');
  shop.commit('secret', 'old\n');
  const linked = await add('linked');
  renameSync(join(shop.path, '.git/git-crypt'), join(shop.path, '../keys'));
  const own = await add('a', { cwd: linked.path });
  own.write('b.txt', 'b\n');
  await own.call('land/start', { wishes: { checks: ['grep old secret && git diff --exit-code HEAD'] } });
  expect(await own.call('land/wait')).toMatchObject({ outcome: 'landed' });
});

test.each([
  ['in .bare, which .git points at', 'top/.bare', true],
  ['beside its worktrees', 'top/shop.git', false],
  ['around its worktrees', 'top', false],
])(
  'the top folder of a bare repository %s stands for the worktree of its branch',
  async (_, bare, points) => {
    const { shop, add, home } = await startShop({
      config: '[worktrees.in."~/top"]\nsetup = "touch built"\n',
    });
    const top = join(home, 'top');
    shop.git('clone', '--bare', '.', join(home, bare));
    if (points) shop.write('../top/.git', 'gitdir: ./.bare\n');
    const addTree = (...args: string[]) => shop.git('-C', join(home, bare), 'worktree', 'add', ...args);
    addTree(join(top, 'other'), '-b', 'other');
    await expect(add('a', { cwd: top })).rejects.toThrow(`Start in one of its worktrees: ${top}/other`);

    addTree(join(top, 'main'), 'main');
    const own = await add('a', { cwd: top });
    await own.call('work/merge');
    expect([own.session().worktree.target, shop.read('../top/main/built')]).toEqual(['main', '']);
  },
);

test('a base is where it begins, and names the target where a branch stands for it', async () => {
  const { shop, add } = await startShop();
  shop.git('tag', 'v1');
  shop.git('switch', '--create', 'release');
  shop.commit('b.txt', 'release\n');
  shop.git('switch', 'main');
  shop.commit('c.txt', 'main\n');
  for (const name of ['release', 'theirs']) shop.git('update-ref', `refs/remotes/origin/${name}`, 'release');
  for (const [base, target] of [
    ['release', 'release'],
    ['origin/release', 'release'],
    ['v1', 'main'],
    ['origin/theirs', null],
  ]) {
    const own = await add(`from ${base}`, { base, worktree: undefined });
    expect([
      own.git('rev-parse', 'HEAD'),
      own.session().worktree.target,
      (await own.call('work/diff')).files,
    ]).toEqual([shop.git('rev-parse', base), target, []]);
  }
  for (const base of ['absent', '--all'])
    await expect(add('x', { base })).rejects.toThrow(`has no branch, tag or commit "${base}"`);
  await expect(add('x', { base: 'v1', worktree: false })).rejects.toThrow('ask for a worktree');
});
