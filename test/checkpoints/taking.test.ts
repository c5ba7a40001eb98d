import { existsSync, fstatSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Checkpoints } from '../../src/checkpoints/checkpoints.ts';
import { contentsOf, openFolder } from './folder.ts';
import { takeUnprivileged } from './unprivileged.ts';

const REPOSITORY =
  'git init -qb main; mkdir src docs; echo a > src/a; echo d > docs/d; git add .; git commit -qm first';

test.each([
  ['a repository', REPOSITORY, '.'],
  ['a subfolder', REPOSITORY, 'src'],
  ['a worktree', `${REPOSITORY}; git worktree add -q ../other`, '../other'],
  ['a sparse checkout', `${REPOSITORY}; git sparse-checkout set --sparse-index src`, '.'],
  ['a folder that its repository ignores', `${REPOSITORY}; echo tmp > .gitignore; mkdir tmp`, 'tmp'],
  ['a folder outside git', 'true', '.'],
])('in %s, a turn is taken back byte for byte, and .git is left alone', async (_, setUp, at) => {
  const { sh, turn, rewind, changed, contents, root } = openFolder(setUp, { at });
  sh(
    'echo old > edited; mkdir -m 700 private; echo key > private/key; chmod 600 private/key; ln -s edited link; mkdir empty',
  );
  const dotGit = join(root, 'project/.git');
  const state = () => [contents(), existsSync(dotGit) && contentsOf(dotGit)];
  const before = state();
  const pair = await turn(
    'echo new > edited; rm -r private link empty; mkdir -p new/deep; echo n > new/deep/file',
  );
  expect(await changed(pair)).toEqual([
    'update edited',
    'delete link',
    'add new/deep/file',
    'delete private/key',
  ]);
  await rewind(pair);
  expect(state()).toEqual(before);
});

test("none of the person's hooks, filters or attributes runs or alters a byte", async () => {
  const { sh, turn, rewind, contents, root } = openFolder(`${REPOSITORY}
    printf '#!/bin/sh\\ntouch "$HOME/ran"\\n' > ../program; chmod +x ../program
    printf '* text eol=lf filter=crypt ident\\nwide working-tree-encoding=UTF-16\\n' > .gitattributes
    printf 'one\\r\\n$Id: x $\\r\\n' > dos; echo odd > wide
    for hook in post-index-change reference-transaction; do cp ../program .git/hooks/$hook; done
    for key in core.fsmonitor filter.crypt.clean filter.crypt.smudge; do git config --global $key "$HOME/program"; done
    git config --global core.autocrlf true`);
  const before = contents();
  await rewind(await turn('rm dos wide'));
  expect(contents()).toEqual(before);
  expect(existsSync(join(root, 'ran'))).toBe(false);
  expect(sh('find ../kept -perm -040 -o -perm -004')).toBe('');
});

test('names may be anything', async () => {
  const { turn, rewind, contents, directory } = openFolder(REPOSITORY);
  const names = ['-rf', ':(top)x', ':!a', 'two\nlines', '*', 'a\\b', '"q"', 'tab\t', 'é', 'git~1', ' '].map(
    (name) => Buffer.from(name),
  );
  // No other system takes a name that is no UTF-8.
  if (process.platform === 'linux') names.push(Buffer.from([0xff, 0xfe]));
  mkdirSync(join(directory, ':odd'));
  for (const name of names) {
    for (const folder of ['', ':odd/'])
      writeFileSync(Buffer.concat([Buffer.from(`${directory}/${folder}`), name]), name);
  }
  const before = contents();
  const { restored } = await rewind(await turn('rm -r ./*'));
  expect(restored).toContain('é');
  expect(contents()).toEqual(before);
});

test('an edit of the same size and time is seen, and so is a mode that git does not keep', async () => {
  const { turn, changed } = openFolder('echo 0 > file; touch -t 202001010000 file');
  for (const digit of [1, 2, 3]) {
    expect(await changed(await turn(`echo ${digit} > file; touch -t 202001010000 file`))).toEqual([
      'update file',
    ]);
    expect(await changed(await turn(`chmod 6${digit}0 file`))).toEqual(['update file']);
  }
});

test('it says what it leaves out, and covers what is tracked though ignored', async () => {
  const { checkpoints, turn, changed } = openFolder(
    `${REPOSITORY}; echo build > .gitignore; echo '*.log' > .git/info/exclude; mkdir -p ../.config/git build
    echo .env > ../.config/git/ignore; touch .env a.log build/out; echo 1 > build/kept; git add -f build/kept
    seq 1000 > big; git init -q nested; touch nested/file; mkfifo pipe`,
    { limits: { maxFileBytes: 1024 } },
  );
  const pair = await turn(
    'for file in .env a.log build/out build/kept big nested/file; do echo more >> $file; done; touch .bashrc; chmod 444 .bashrc',
  );
  expect(await changed(pair)).toEqual(['update build/kept']);
  expect((await checkpoints.gaps([pair.before, pair.after])).notes).toEqual([
    'Ignored files are not covered: .env, a.log, build/out.',
    'Files above 1 KB are not covered: big.',
    'Nested repositories are not covered: nested.',
  ]);
});

test('a file that is only no longer covered, or newly, is neither deleted nor added', async () => {
  const { checkpoints, turn, changed, rewind, sh } = openFolder(
    `${REPOSITORY}; echo .env > .gitignore; echo secret > .env; echo notes > notes; echo 1 > grows; seq 1000 > shrinks`,
    { limits: { maxFileBytes: 1024 } },
  );
  const pair = await turn('echo notes > .gitignore; seq 1000 > grows; echo 1 > shrinks; git init -q docs');
  expect(await changed(pair)).toEqual(['update .gitignore']);
  expect((await checkpoints.diff(pair)).map(({ path }) => path)).toEqual(['.gitignore']);
  expect((await rewind(pair)).restored).toEqual(['.gitignore']);
  expect(sh('cat .env notes shrinks docs/d; tail -n 1 grows')).toBe('secret\nnotes\n1\nd\n1000\n');
});

test('what cannot be read is not covered', async () => {
  const folder = openFolder(REPOSITORY);
  const { checkpoints, take, changed, sh } = folder;
  const before = await take();
  sh('chmod 0 src/a docs');
  const pair = { before, after: await takeUnprivileged(folder) };
  sh('chmod 700 src/a docs');
  expect(await changed(pair)).toEqual([]);
  expect((await checkpoints.gaps([pair.after])).notes).toEqual([
    'Unreadable files are not covered: docs, src/a.',
  ]);
});

test("Reeve's own folders are never covered", async () => {
  const { directory, environment } = openFolder('mkdir home; touch home/store');
  const checkpoints = new Checkpoints(join(directory, 'kept'), environment, [join(directory, 'home')]);
  const take = () => checkpoints.take({ session: 'one', directory });
  const [first, second] = [await take(), await take()];
  expect(second.digest).toBe(first.digest);
  expect((await checkpoints.gaps([second.id])).gaps.map(({ path }) => path)).toEqual(['home', 'kept']);
});

test('it knows the head and the branch, and outlives the repository', async () => {
  const { checkpoints, take, sh, rewind, contents } = openFolder(REPOSITORY);
  const [files, before] = [contents(), await take()];
  expect(await checkpoints.find(before)).toMatchObject({
    head: sh('git rev-parse HEAD').trim(),
    branch: 'main',
  });
  sh('git checkout -q --detach');
  expect(await checkpoints.find(await take())).toMatchObject({ branch: null });
  sh('rm -rf .git src docs');
  await rewind({ before, after: await take() });
  expect(contents()).toEqual(files);
});

test('a directory that is too large is refused until it has been cured', async () => {
  const { take, sh } = openFolder('mkdir out; touch out/1 out/2 out/3 out/4', { limits: { maxFiles: 4 } });
  await expect(take()).rejects.toThrow('The directory holds more than 4 files.');
  sh('echo out > .gitignore');
  await expect(take()).resolves.toMatch(/^one\//);
});

test('locks that a kill left, and a damaged index, are no obstacle', async () => {
  const { take, turn, changed, sh } = openFolder(REPOSITORY);
  await take();
  sh('for index in ../kept/stores/*/directories/*/[0-9a-f]*; do touch $index.lock; done');
  expect(await changed(await turn('echo b > src/a'))).toEqual(['update src/a']);
  sh('for index in ../kept/stores/*/directories/*/[0-9a-f]*; do echo damaged > $index; done');
  expect(await changed(await turn('echo c > src/a'))).toEqual(['update src/a']);
});

test("dropping a session's checkpoints frees their room, while another session goes on", async () => {
  const { checkpoints, turn, rewind, contents, sh } = openFolder(
    `${REPOSITORY}; mkdir many; for n in $(seq 300); do echo $n > many/$n; done`,
  );
  const before = contents();
  const gone = await turn('head -c 500000 /dev/urandom > noise', 'two');
  sh('rm noise');
  await checkpoints.drop('two');
  const size = await checkpoints.size();
  const [pair] = await Promise.all([turn('rm -r many'), checkpoints.collect()]);
  await checkpoints.collect();
  expect(await checkpoints.size()).toBeLessThan(size - 400_000);
  await expect(checkpoints.diff(gone)).rejects.toThrow('no longer kept');
  await rewind(pair);
  expect(contents()).toEqual(before);
  await checkpoints.drop('one');
  await checkpoints.collect();
  expect(sh('find ../kept -type f')).toBe('');
});

test.each(['.gitignore', 'src/.gitignore', 'src/.gitattributes'])(
  'a pipe as %s is named at once',
  async (pipe) => {
    const { take, sh } = openFolder(REPOSITORY);
    await take();
    sh(`mkfifo ${pipe}; echo new > src/b`);
    await expect(take()).rejects.toThrow(`${pipe} is a named pipe`);
    sh(`rm ${pipe}`);
    await expect(take()).resolves.toMatch(/^one\//);
  },
);

test('a second worktree, most of which the store has, is kept whole', async () => {
  const { checkpoints, take, sh, root } = openFolder(
    `mkdir many; for n in $(seq 300); do echo $n > many/$n; done; ${REPOSITORY}
    git worktree add -q ../other; echo own > ../other/many/7; ln -s nowhere ../other/link`,
  );
  await take();
  const directory = join(root, 'other');
  const takeOther = async () => (await checkpoints.take({ session: 'two', directory })).id;
  const [files, before] = [contentsOf(directory), await takeOther()];
  sh('rm -r many link', directory);
  const after = await takeOther();
  await checkpoints.apply(await checkpoints.plan([{ before, after }], after));
  expect(contentsOf(directory)).toEqual(files);
});

test('the way back is safe from a loss of power before a file is deleted', async () => {
  const { checkpoints, turn, plan, kept, directory } = openFolder('true');
  const planned = await plan(await turn('echo work > made'));
  const handle = await open(directory);
  await handle.close();
  const flushed: number[] = [];
  const sync = vi.spyOn(Object.getPrototypeOf(handle), 'sync').mockImplementation(async function () {
    if (existsSync(join(directory, 'made'))) flushed.push(fstatSync(this.fd).ino);
  });
  onTestFinished(() => sync.mockRestore());
  await checkpoints.apply(planned);
  const { id, store, manifest } = await checkpoints.find(planned.present);
  const needed = [`sessions/${id}`, `stores/${store}/manifests/${manifest}`];
  expect(flushed).toEqual(expect.arrayContaining(needed.map((path) => statSync(join(kept, path)).ino)));
});
