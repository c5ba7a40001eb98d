import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createFleet, testWithSshd } from './rig.ts';

testWithSshd(
  "a host's work is reviewed, landed, reported, discarded and restored from the laptop",
  async () => {
    const { laptop, hosts } = await createFleet(['a']);
    const { a } = hosts;
    writeFileSync(join(a.root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
    a.configure('[landing]\nsandbox = false\n');
    await a.git('init', '--initial-branch', 'main');
    await a.git('commit', '--allow-empty', '--message', 'Start');
    async function withFile(name: string) {
      const there = ['--host', 'a', '--cwd', 'project', '--agent', 'codex', '--worktree'];
      const { cwd } = await laptop.run('new', '--name', name, ...there);
      await laptop.run('wait', `a:${name}`);
      writeFileSync(join(cwd, `${name}.txt`), `${name}\n`);
      return cwd;
    }

    await withFile('cart');
    // The model's stock answer is no list of findings.
    const review = await laptop.reeve(['review', 'a:cart', '--agent', 'codex', '--json']);
    expect(JSON.parse(review.stdout), review.stderr).toMatchObject({ outcome: 'could-not-review' });
    await a.untilModelHears('cart.txt');
    const [{ outcome, commit }] = await laptop.run('land', 'a:cart', '--check', 'test -e cart.txt');
    expect([outcome, a.file('cart.txt')]).toEqual(['landed', 'cart\n']);
    expect((await laptop.run('report')).landed).toMatchObject([
      { commit, session: expect.stringMatching(/^a:/) },
    ]);

    const draft = await withFile('draft');
    await laptop.run('rm', 'a:draft');
    const worktrees = (...args: string[]) => laptop.reeve(['worktrees', ...args, '--host', 'a']);
    expect((await worktrees('ls')).stdout).toContain('reeve/draft');
    expect((await worktrees('discard', draft)).stdout).toContain('reeve worktrees restore draft --host a');
    await worktrees('restore', 'draft');
    expect(existsSync(join(draft, 'draft.txt'))).toBe(true);
  },
);
