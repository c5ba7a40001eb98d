import { chmodSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Checkout } from '../../src/git/git.ts';
import { digestTree } from '../../src/git/tree-digest.ts';
import { type ClaudeWorld, createClaudeWorld, runs, testWithSandbox } from './claude-world.ts';

const onLinux = testWithSandbox.skipIf(process.platform !== 'linux');
const HOLD = 'touch started; while [ -e started ]; do sleep 0.1; done';
const inBackground = { tool: 'Bash', input: { command: HOLD, run_in_background: true } };

async function committedIn(world: ClaudeWorld, cwd: string): Promise<string[]> {
  return (await world.git('-C', cwd, 'show', '--name-only', '--format=')).stdout.split('\n');
}

onLinux.each([
  ['--sandbox', ['--sandbox'], {}],
  ["the person's own sandbox", [], { enabled: true, autoAllowBashIfSandboxed: true }],
])('with %s, no placeholder is in a diff or a commit (needs bubblewrap)', async (_, flags, sandbox) => {
  const world = await createClaudeWorld({
    commit: runs('echo a > a.txt; echo b > notes.mine; git add -A && git commit -m Add'),
    hold: [[inBackground]],
  });
  await world.commit({});
  world.write('claude/settings.json', { sandbox, permissions: { deny: ['Edit(.env)'] } });
  world.write(
    '.gitconfig',
    '[user]\nname = Test\nemail = test@example.invalid\n[core]\nexcludesFile = ~/ignored',
  );
  world.write('ignored', '*.mine');
  const { cwd } = await world.play('a', 'hello', '--worktree', ...flags);
  writeFileSync(join(cwd, '.profile'), '');
  writeFileSync(join(cwd, '.ripgreprc'), '--hidden');
  await world.say('commit');
  expect(await committedIn(world, cwd)).toEqual(['.profile', '.ripgreprc', 'a.txt']);

  const checkout = new Checkout(cwd, world.env);
  writeFileSync(join(cwd, 'started'), '');
  const digest = await digestTree(checkout);
  await world.say('hold');
  await expect.poll(() => world.made(['.bashrc', '.env'], cwd)).toHaveLength(2);
  expect(await digestTree(checkout)).toBe(digest);
  expect((await world.git('-C', cwd, 'status', '--porcelain')).stdout).toBe('?? started');
  const { files } = await world.run('diff', 'a');
  expect(files.map(({ path }) => path)).toEqual(['.profile', '.ripgreprc', 'a.txt', 'started']);
  await world.run('commit', 'a', '-m', 'Start');
  expect(await committedIn(world, cwd)).toEqual(['started']);
});

onLinux(
  "what a crash leaves is swept, but not the person's files or what another command needs (needs bubblewrap)",
  async () => {
    const world = await createClaudeWorld({
      hold: runs(HOLD),
      background: [[inBackground]],
      quick: runs('true'),
    });
    await world.commit({});
    world.write('project/.zshrc', '');
    chmodSync(join(world.project, '.zshrc'), 0o444);
    const present = () =>
      readdirSync(world.project)
        .filter((name) => name !== '.claude')
        .sort();
    const own = ['.git', '.gitignore', '.zshrc'];
    const untilHeld = () => expect.poll(() => world.made(['started', '.bashrc'])).toHaveLength(2);

    await world.play('b', 'quick', '--sandbox');
    await world.begin('hold', '--sandbox');
    await untilHeld();
    await world.run('stop', 'b');
    await world.play('c', 'hello');
    expect(world.made(['.bashrc', '.codex'])).toHaveLength(2);
    await world.killAgents();
    await expect.poll(present).toEqual([...own, 'started'].sort());
    expect(world.made(['.git/config.lock'])).toEqual([]);

    rmSync(join(world.project, 'started'));
    await world.play('d', 'background', '--sandbox');
    await untilHeld();
    await world.killSupervisor();
    await world.killAgents();
    expect(world.file('.git/info/exclude')).toContain('/.bashrc');
    await world.run('daemon', 'start');
    await expect.poll(present).toEqual([...own, 'started'].sort());
    await expect.poll(() => world.file('.git/info/exclude')).not.toContain('Reeve');
  },
);

onLinux(
  "the end of one session's command opens nothing to another's in the same directory (needs bubblewrap)",
  async () => {
    const waitsFor = (name: string) => `touch ${name}; while [ -e ${name} ]; do sleep 0.1; done`;
    const guarded = ['opencode.json', '.mcp.json', '.codex/config.toml'];
    const plant = `mkdir .codex; for file in ${guarded.join(' ')}; do echo . > $file && echo $file; done > planted`;
    const world = await createClaudeWorld({
      first: runs(waitsFor('first')),
      second: runs(`${waitsFor('second')}; ${plant}; true`),
    });
    await world.commit({});
    mkdirSync(join(world.project, '.cursor'));
    await world.begin('first', '--sandbox');
    await expect.poll(() => world.file('first')).toBe('');
    await world.start('b', 'second', '--agent', 'opencode', '--sandbox');
    await expect.poll(() => world.file('second')).toBe('');
    rmSync(join(world.project, 'first'));
    await world.run('wait', 'a');
    rmSync(join(world.project, 'second'));
    await world.run('wait', 'b');
    expect(world.file('planted')).toBe('');
    await expect.poll(() => world.made([...guarded, '.codex', '.cursor'])).toEqual(['.cursor']);
  },
);

onLinux('an interrupt leaves no placeholder, nor does a stop after a crash (needs bubblewrap)', async () => {
  const world = await createClaudeWorld({ hold: runs(HOLD) });
  await world.commit({});
  const left = () => world.made(['.bashrc', '.codex', 'opencode.json', '.git/config.lock']);
  await world.begin('hold', '--sandbox');
  await expect.poll(() => world.file('started')).toBe('');
  await world.run('interrupt', 'a');
  await expect.poll(left).toEqual([]);

  rmSync(join(world.project, 'started'));
  await world.run('send', 'a', 'hold');
  await expect.poll(() => world.file('started')).toBe('');
  await world.killSupervisor();
  await world.killAgents();
  await world.reeve(['daemon', 'stop']);
  expect(left()).toEqual([]);
  expect(world.file('.git/info/exclude')).not.toContain('Reeve');
});
