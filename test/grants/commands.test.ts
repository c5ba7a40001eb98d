import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exact, prefix, startGranting } from './rig.ts';

const RIDERS = [
  'git status && touch x',
  'git status ; touch x',
  'git status | tee x',
  'git status || touch x',
  'git status & touch x',
  'git status &',
  'git status > x',
  'git status 2>x',
  'git status < x',
  'git status <<EOF\nx\nEOF',
  'git status $(touch x)',
  'git status `touch x`',
  'git status "$(touch x)"',
  'git status <(touch x)',
  'git status\ntouch x',
  'git status\rtouch x',
  'git status # note',
  'git status $HOME',
  "git status $'\\x2d'",
  'git status *',
  'git status ~',
  'git status a=~',
  'git status {a,b}',
  'git status =ls',
  'git status "unclosed',
  'git statusx',
  'git\u00a0status',
  'A=1 git status',
  'time git status',
  '! git status',
  '(git status)',
  './git status',
  'env git status',
  "./bash -c 'git status'",
  "/bin/bash -c 'git status; touch x'",
  'git() { touch x; }; git status',
];

describe.each([exact, prefix])('with a grant for git status (%#)', (cover) => {
  test('nothing rides on it, and no use is spent', async () => {
    const puppet = await startGranting();
    await puppet.grant(cover('git status'));
    for (const command of RIDERS) expect(await puppet.run(command), command).toBe('asked');
    mkdirSync(join(puppet.cwd, 'sub'));
    for (const cwd of ['/', join(puppet.cwd, 'sub')])
      expect(await puppet.run('git status', { cwd })).toBe('asked');
    expect(puppet.usesLeft()).toEqual([100]);
  });

  test('the same words pass however they are written', async () => {
    const puppet = await startGranting();
    await puppet.grant(cover('git status'));
    for (const command of [
      'git status',
      ' git  "status";\n',
      "/bin/bash -lc 'git status'",
      "g'i't st\\atus",
    ]) {
      expect(await puppet.run(command), command).toBe('approve');
    }
  });
});

test('a prefix takes further plain words, and an exact command does not', async () => {
  const puppet = await startGranting();
  await puppet.grant(prefix('git log'));
  await puppet.grant(exact('git status'));
  expect(await puppet.run(`git log HEAD~1 --format='%h $x;' "a b" é`)).toBe('approve');
  expect(await puppet.run('git status --short')).toBe('asked');
});

test('a chain passes if every command in it is granted, at one use each', async () => {
  const puppet = await startGranting();
  await puppet.grant(prefix('npm test'), { uses: 3 });
  await puppet.grant(prefix('tee'));
  expect(await puppet.run('npm test | tee log && npm test')).toBe('approve');
  expect(await puppet.run('npm test; npm test')).toBe('asked');
  expect(puppet.why()).toContain('it has too few uses left');
  expect(puppet.usesLeft()).toEqual([1, 99]);
});

test('a granted cd does not carry a granted command elsewhere', async () => {
  const puppet = await startGranting();
  await puppet.grant(prefix('cd'));
  await puppet.grant(exact('npm test'));
  expect(await puppet.run('cd /elsewhere && npm test')).toBe('asked');
});

test('anything else passes only as that exact text', async () => {
  const puppet = await startGranting();
  await puppet.grant(exact('CI=1 npm test > log'));
  expect(await puppet.run('CI=1 npm test > log')).toBe('approve');
  expect(await puppet.run('CI=1 npm test > log2')).toBe('asked');
});

test('a call of reeve, or a request that asks for more, is never covered', async () => {
  const puppet = await startGranting();
  await puppet.grant(prefix('find'));
  expect(await puppet.run("find . -exec /usr/bin/re'e've unpause ';'")).toBe('asked');
  expect(puppet.why()).toContain('never granted, as it names reeve');
  expect(await puppet.run('find .', { extras: ['networkApprovalContext: {}'] })).toBe('asked');
  expect(await puppet.raise({ kind: 'unknown', method: 'find', raw: '' })).toBe('asked');
  expect(await puppet.raise({ kind: 'permission', permissions: ['find'] })).toBe('asked');
});

test.each([
  'bash',
  '/bin/sh -c',
  'python3.12',
  'node -e',
  'env',
  'env A=1',
  'sudo',
  'sudo -u root',
  'npx',
  'npx --yes',
  'xargs',
  'timeout 10',
  'sudo env bash',
  'npm exec',
  'uv run python',
  'python -m',
  'ssh host',
])('the prefix `%s` is refused, as it would run anything', async (words) => {
  await expect((await startGranting()).grant(prefix(words))).rejects.toThrow(
    /^prefix: .* would run anything/,
  );
});

test.each(['npx -y jest', 'python -m pytest', 'node test/run.js', 'sudo systemctl status', 'npm run'])(
  'the prefix `%s` is taken',
  async (words) => {
    expect(await (await startGranting()).grant(prefix(words))).toMatchObject({ usesLeft: 100 });
  },
);

test('a deny grant wins over allow grants and over the mode, wherever the command hides', async () => {
  const puppet = await startGranting({ enforcement: 'asking' });
  await puppet.emit({ type: 'mode', mode: { access: 'full', approvals: 'ask', addDirs: [] } });
  await puppet.grant(prefix('git'));
  await puppet.grant(prefix('git push'), { deny: true });
  await puppet.call('grant/pause', { paused: true });
  const hidden = [
    'git push',
    'ls && git push origin',
    'sudo /usr/bin/git push',
    'echo $(git push) > x',
    'bash -c "git push -f"',
    'git -C . push',
  ];
  for (const command of hidden) expect(await puppet.run(command), command).toBe('deny');
  expect(await puppet.run('echo git push')).toBe('approve');
});

test.each([
  [prefix('git push --force'), 'git push origin main --force', 'git push origin main'],
  [prefix('rm -r'), `rm ${'file '.repeat(300)}-r`, `rm ${'file '.repeat(300)}-f`],
  [prefix('rm -rf'), "find . -exec rm -fr '{}' +", 'rm -r a'],
  [exact('rm -rf *'), 'ls; sudo rm -rf *', 'rm -rf build'],
  [exact('psql -c "DROP TABLE x"'), 'sudo psql -c "DROP TABLE x" 2>&1', 'psql -c "SELECT 1"'],
])('a denial of %j catches `%s` and not `%s`', async (cover, caught, other) => {
  const puppet = await startGranting();
  await puppet.grant(cover, { deny: true });
  expect([await puppet.run(caught), await puppet.run(other)]).toEqual(['deny', 'asked']);
});

test('a chain names the grant that gave out', async () => {
  const puppet = await startGranting();
  await puppet.grant(exact('npm test'), { uses: 1 });
  await puppet.grant(exact('git status'));
  await puppet.run('npm test');
  await puppet.run('git status && npm test');
  expect(puppet.why()).toContain('the grant for `npm test` did not either, as its uses are spent');
});
