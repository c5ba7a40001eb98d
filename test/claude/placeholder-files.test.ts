import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { treeOf } from '../../src/git/commit.ts';
import { diffOf } from '../../src/git/diff.ts';
import { Checkout } from '../../src/git/git.ts';
import { Journal } from '../../src/git/journal.ts';
import { removeWorktree } from '../../src/git/removal/remove.ts';
import { HiddenPlaceholders } from '../../src/sandbox/hidden-placeholders.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

const journal = () => new Journal(temporaryDirectory(onTestFinished), {}, () => {});

async function createRepository(): Promise<Checkout> {
  const home = temporaryDirectory(onTestFinished);
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid');
  const outside = new Checkout(home, { HOME: home, PATH: process.env.PATH });
  await outside.read('init', '--initial-branch', 'main', 'project');
  return outside.at(join(home, 'project'));
}

function makeReadOnly(root: string, ...names: string[]): void {
  for (const path of names.map((name) => join(root, name))) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '', { mode: 0o444 });
  }
}

test("a subfolder's placeholders are no work, also before the first commit, while another empty, read-only file is", async () => {
  const root = await createRepository();
  makeReadOnly(root.path, 'frozen', 'app/.bashrc', 'app/.claude/skills', 'app/secrets/denied');
  expect(await root.uncommitted()).toEqual(['frozen']);
  expect(await diffOf(root, { base: null }, true)).toMatchObject([{ path: 'frozen' }]);
  expect(await root.changedBetween(await root.emptyTree(), await treeOf(root))).toEqual(['frozen']);
});

test('placeholders do not keep a worktree from being removed', async () => {
  const root = await createRepository();
  await root.read('commit', '--allow-empty', '--message', 'Start');
  const path = join(dirname(root.path), 'work');
  await root.read('worktree', 'add', path);
  makeReadOnly(path, '.bashrc', '.mcp.json', '.env');
  const worktree = { path, branch: 'work', target: 'main' } as Parameters<typeof removeWorktree>[2];
  expect(await removeWorktree(journal(), root, worktree)).toMatchObject({ keptBecause: null });
  expect(existsSync(path)).toBe(false);
});

const onLinux = test.runIf(process.platform === 'linux');

function hide(root: Checkout, session: string, ...names: string[]): HiddenPlaceholders {
  const hidden = new HiddenPlaceholders(join(dirname(root.path), 'files'), session);
  hidden.add(
    [root.path],
    names.map((name) => join(root.path, name)),
  );
  return hidden;
}

onLinux(
  "a real file with a hidden name is in another worktree's diff and commit, and keeps that worktree",
  async () => {
    const root = await createRepository();
    await root.read('commit', '--allow-empty', '--message', 'Start');
    const work = root.at(join(dirname(root.path), 'work'));
    await root.read('worktree', 'add', work.path);
    hide(root, 'a', 'diffed', 'committed', 'kept');
    writeFileSync(join(work.path, 'kept'), '{}');
    const worktree = { path: work.path, branch: 'work', target: 'main' } as Parameters<
      typeof removeWorktree
    >[2];
    expect((await removeWorktree(journal(), root, worktree)).keptBecause).toContain(
      'uncommitted changes to 1 file',
    );
    writeFileSync(join(work.path, 'diffed'), '{}');
    expect(await diffOf(work, { base: 'HEAD' }, false)).toMatchObject([{ path: 'diffed' }, { path: 'kept' }]);
    writeFileSync(join(work.path, 'committed'), '{}');
    expect(await work.changedBetween('HEAD', await treeOf(work))).toEqual(['committed', 'diffed', 'kept']);
  },
);

onLinux(
  "hiding lasts until the last session is done, and leaves the person's excludes byte for byte",
  async () => {
    const root = await createRepository();
    const file = join(root.path, '.git/info/exclude');
    const own = Buffer.from('caf\xe9\r\n*.mine', 'latin1');
    writeFileSync(file, own);
    const name = 'größe [1]/opencode.json';
    const [first, second] = [hide(root, 'a', name), hide(root, 'b', name)];
    makeReadOnly(root.path, name);
    first.clear();
    expect(await root.read('status', '--porcelain')).toBe('');
    second.clear();
    expect(readFileSync(file)).toEqual(own);
  },
);

onLinux.each(['info', 'info/exclude'])('hiding writes through no link at .git/%s', async (name) => {
  const root = await createRepository();
  const outside = join(dirname(root.path), 'outside');
  mkdirSync(join(outside, 'info'), { recursive: true });
  writeFileSync(join(outside, 'info/exclude'), 'own');
  rmSync(join(root.path, '.git', name), { recursive: true });
  symlinkSync(join(outside, name), join(root.path, '.git', name));
  hide(root, 'a', 'opencode.json');
  expect(readFileSync(join(root.path, '.git/info/exclude'), 'utf8')).toBe('own');
});
