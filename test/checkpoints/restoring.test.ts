import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Checkpoints } from '../../src/checkpoints/checkpoints.ts';
import { contentsOf, openFolder } from './folder.ts';
import { killAtWrite } from './kill.ts';

const edit = (from: number, to: string, file = 'file') =>
  `sed 's/^${from}$/${to}/' ${file} > ../edited; cat ../edited > ${file}`;

test('what the person changed between the turns and since stays', async () => {
  const { turn, rewind, sh } = openFolder('seq 20 > file');
  const first = await turn(edit(2, 'agent'));
  sh(edit(6, 'between'));
  const second = await turn(edit(10, 'agent'));
  sh(`${edit(14, 'since')}; chmod 600 file`);
  await rewind(second, first);
  expect(sh("grep '[a-z]' file; wc -l < file | tr -d ' '; find file -perm 600")).toBe(
    'between\nsince\n20\nfile\n',
  );
});

test('each kind of clash is named, and a file that is kept is not touched', async () => {
  const { checkpoints, turn, plan, sh } = openFolder(
    "seq 20 > file; printf 'a\\0' > binary; touch mode place",
  );
  const pair = await turn(
    `${edit(2, 'agent')}; printf 'b\\0' > binary; echo a > added; chmod 600 mode; rm place`,
  );
  sh(
    `${edit(15, 'mine')}; sed s/agent/both/ file > ../new; cat ../new > file; printf 'c\\0' > binary; echo b >> added; chmod 640 mode; mkdir place; touch place/mine`,
  );
  const planned = await plan(pair);
  expect(Object.fromEntries(planned.files.map(({ path, conflict }) => [path, conflict]))).toEqual({
    added: 'existence',
    binary: 'binary',
    file: 'lines',
    mode: 'mode',
    place: 'kind',
    'place/mine': 'kind',
  });
  const { skipped } = await checkpoints.apply(planned, ['added', 'place/mine']);
  expect(skipped).toEqual([{ path: 'place', reason: 'a folder with other files is in its place' }]);
  expect(sh("cat added; grep '[a-z]' file; ls place")).toBe('a\nb\nmine\nmine\n');
});

test('nothing is written through a link, or over what no checkpoint holds', async () => {
  const { checkpoints, turn, plan, sh, contents } = openFolder(
    'mkdir sub ../outside; for name in sub/file saved ignored late; do echo old > $name; done',
  );
  const pair = await turn('rm sub/file ignored late; echo new > saved');
  sh('echo ignored > .gitignore; echo mine > ignored');
  const planned = await plan(pair);
  expect(planned.skipped).toEqual([{ path: 'ignored', reason: 'git ignores it' }]);
  sh('rmdir sub; ln -s ../outside sub; echo mine > saved; echo mine > late');
  const before = contents();
  expect((await checkpoints.apply(planned)).skipped.map(({ path }) => path)).toEqual([
    'late',
    'saved',
    'sub/file',
  ]);
  expect(contents()).toEqual(before);
  expect(sh('ls -A ../outside')).toBe('');
});

test('a restore is undone, also where it made a folder ignored again', async () => {
  const { checkpoints, turn, plan, take, contents } = openFolder(
    'echo out > .gitignore; mkdir out; echo old > out/old',
  );
  const pair = await turn('rm .gitignore; mkdir new; echo new > new/file; chmod 700 out');
  const second = await turn('echo new > out/new; chmod 700 new');
  const before = contents();
  const planned = await plan(second, pair);
  await checkpoints.apply(planned);
  expect(Object.keys(contents())).toEqual(['.gitignore', 'out/', 'out/old']);
  const undoing = await plan({ before: planned.present, after: await take() });
  expect(undoing.files.map(({ conflict }) => conflict)).toEqual([null, null, null]);
  await checkpoints.apply(undoing);
  expect(contents()).toEqual(before);
});

test('a restore is undone, also where the file that it brought back is ignored by now', async () => {
  const { checkpoints, turn, plan, rewind, take, sh } = openFolder('mkdir out; echo old > out/file');
  const pair = await turn('rm -r out');
  sh('echo out > .gitignore');
  const planned = await plan(pair);
  await checkpoints.apply(planned);
  expect(sh('cat out/file')).toBe('old\n');
  await rewind({ before: planned.present, after: await take() });
  expect(sh('ls -A')).toBe('.gitignore\n');
});

test('a file comes back into a folder that the turn made ignored, and an undo deletes it again', async () => {
  const { checkpoints, turn, plan, rewind, take, sh } = openFolder('mkdir out; touch out/gone out/stays');
  const planned = await plan(await turn('rm out/gone; echo out > .gitignore'));
  await checkpoints.apply(planned);
  expect(sh('ls out')).toBe('gone\nstays\n');
  await rewind({ before: planned.present, after: await take() });
  expect(sh('ls out')).toBe('stays\n');
});

test('a restore that is killed at any write is finished by the next call', async () => {
  const { turn, plan, sh, contents, kept, environment } = openFolder(
    'mkdir -m 700 folder; echo 1 > folder/in; echo 2 > file; echo 3 > edited',
  );
  const before = contents();
  const script = 'rm -r folder file; echo 4 > folder; mkdir file; echo 5 > file/in; echo 6 > edited';
  const planned = await plan(await turn(script));
  const apply = () => new Checkpoints(kept, environment).apply(planned);
  let moment = 0;
  for (; await killAtWrite(moment, apply); moment += 1) {
    expect((await apply()).skipped).toEqual([]);
    expect(contents()).toEqual(before);
    sh(script);
  }
  expect(moment).toBeGreaterThan(10);
});

test('one hunk is discarded with its bytes intact, and a moved file at both ends', async () => {
  const { checkpoints, turn, take, sh, contents } = openFolder(
    "{ printf '\\377\\n'; seq 30; printf end; } > file; seq 100 200 > old",
  );
  const before = contents();
  const pair = await turn('{ echo top; seq 30; echo bottom; } > file; mv old new');
  const [file] = await checkpoints.diff(pair);
  const hunks = file?.diff.split(/^(?=@@)/m) ?? [];
  const discard = async (path: string, hunk?: string) =>
    checkpoints.apply(await checkpoints.planDiscard(pair, await take(), path, hunk));
  await discard('file', hunks[1]);
  expect(sh("grep '[a-z]' file")).toBe('top\nend\n');
  await discard('file', hunks[0]);
  await discard('new');
  expect(contents()).toEqual(before);
  await expect(discard('file', '@@ -9,2 +9,2 @@')).rejects.toThrow('no longer in the diff');
});

test('content from elsewhere keeps the mode of the file, and stays inside the directory', async () => {
  const { checkpoints, take, contents } = openFolder('echo new > file; chmod 600 file');
  const plan = async (path: string) =>
    checkpoints.planContents(await take(), [{ path, content: Buffer.from('old') }]);
  const planned = await plan('file');
  await checkpoints.collect();
  await checkpoints.apply(planned);
  expect(contents()).toEqual({ file: '600 old' });
  await expect(plan('../file')).rejects.toThrow('is not a file inside');
});

test('a checkpoint is written into a fresh worktree', async () => {
  const { checkpoints, take, sh, contents, root } = openFolder(
    'git init -q; echo 1 > a; echo 2 > b; git add .; git commit -qm first; rm a; echo 3 > b; echo 4 > c; chmod 600 c',
  );
  const id = await take();
  sh('git worktree add -q ../fresh');
  await checkpoints.writeInto(id, join(root, 'fresh'));
  expect(contentsOf(join(root, 'fresh'))).toEqual(contents());
});
