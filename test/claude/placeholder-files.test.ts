import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { treeOf } from '../../src/git/commit.ts';
import { diffOf } from '../../src/git/diff.ts';
import { Checkout } from '../../src/git/git.ts';
import { removeWorktree } from '../../src/git/worktrees.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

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
  const worktree = { path, branch: 'work', target: 'main' } as Parameters<typeof removeWorktree>[1];
  expect(await removeWorktree(root, worktree)).toMatchObject({ keptBecause: null });
  expect(existsSync(path)).toBe(false);
});
