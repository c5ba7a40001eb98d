import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { ORDINARY_PREFIXES, ordinaryCommands } from '../rig/ordinary-commands.ts';
import { judging, standing } from './judging.ts';
import { exact, prefix } from './rig.ts';

/** A session in a worktree, with standing grants for its repository. */
function inWorktree(...covers) {
  const [repo, away, tree] = [temporaryDirectory(), temporaryDirectory(), join(temporaryDirectory(), 'tree')];
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd: repo });
  git('init', '-q');
  git('commit', '-q', '--allow-empty', '-m', 'Start');
  git('worktree', 'add', '-q', tree);
  for (const file of [
    'src/a.ts',
    'sub/deep/b.ts',
    'nested/.git/HEAD',
    'bare/HEAD',
    '.claude/a',
    'bin/reeve',
  ]) {
    mkdirSync(dirname(join(tree, file)), { recursive: true });
    writeFileSync(join(tree, file), '');
  }
  symlinkSync(away, join(tree, 'out'));
  symlinkSync('sub/deep', join(tree, 'in'));
  const grants = covers.map((cover) => standing(cover, repo));
  const judge = judging(tree, grants);
  const asked = (lines: string[]) => lines.filter((line) => !judge.passes(line));
  return { ...judge, repo, tree, away, grants, asked };
}

test("with standing grants for their programs, an ordinary session's 25 commands raise one request", () => {
  const { asked, tree } = inWorktree(...ORDINARY_PREFIXES.map(prefix));
  const lines = ordinaryCommands(tree);
  expect(lines).toHaveLength(25);
  expect(asked(lines)).toEqual(['git push origin HEAD']);
});

const after = (start: string, ...ends: string[]) => ends.map((end) => start + end);
const before = (end: string, ...starts: string[]) => starts.map((start) => start + end);
const commit = (body: string, opener = "cat <<'EOF'") => `git commit -m "$(${opener}\n${body}\nEOF\n)"`;

test.each([
  {
    form: 'a redirection',
    passing: after('npm test ', '2>&1', '>/dev/null 2>&1', '2> /dev/null', '</dev/null', '>&2'),
    alike: after('npm test ', '2>1', '>&x', '2>&1 >x', '>/dev/null/../x', '>/dev/nul', '&>/dev/null x', '<x'),
  },
  {
    form: 'a filter',
    passing: after('npm test | ', 'tail -n +2', 'grep -iE "a|b" -A 3 | wc -l', 'sort -rn | uniq -c').concat(
      after('npm test | ', "cut -d ' ' -f 1", 'tr -d a', "sed -n '1,9p'", "jq -r '.a[0].b'"),
    ),
    alike: [
      ...after(
        'npm test | ',
        'tail x',
        'tail -f',
        './tail',
        'grep -r a',
        'grep -f x',
        'grep a x',
        'grep src/*',
      ),
      ...after('npm test | ', 'sort -o x', 'sort --compress-program=x', 'uniq - x', 'tee x', 'sh', 'xargs'),
      ...after('npm test | ', "sed -n '1w x'", 'sed -i 1p', 'jq env', 'jq . x', 'head > x', 'PATH=. head'),
      ...['npm test; head', 'npm test || head', 'head', 'touch x | head', 'npm test | tr a b | ls'],
    ],
  },
  {
    form: 'a variable',
    passing: before(' npm test', 'CI=1', 'CI=true NO_COLOR=1', 'TZ=Europe/Paris', 'NODE_ENV=test'),
    alike: [
      ...before(' npm test', 'PATH=.', 'NODE_OPTIONS=--inspect', 'GIT_DIR=x', 'LD_PRELOAD=x', 'CI=1 HOME=x'),
      ...before(' npm test', 'CI=$(x)', 'CI+=1', 'CI=1;', 'ci=1', 'NODE_ENV=production', 'PAGER=sh', 'TZ=/x'),
    ],
  },
  {
    form: 'a glob',
    passing: after('ls ', 'src/*.ts', './*.md', 'sub/**/*.ts', 'in/?.ts', 'src --hide=*.ts', 'missing/*'),
    alike: [
      ...after('ls ', '*', '*.ts', '-*', "''*", '../*', 'src/../../*', 'src/.*', '/etc/*', 'out/*', './o*/*'),
      ...after('ls ', './**/x', 'src/***/x', 'src/[a]', 'src/*(e:x:)', 'src/{a,b}*', 'bin/ree*'),
      ...['l? src', 'npm t*', 'npm test src/*'],
    ],
  },
  {
    form: 'a cd',
    passing: before(' npm test', 'cd sub &&', 'cd ./sub/deep/;', 'cd in &&', 'cd sub/.. ||', 'cd . &&'),
    alike: [
      ...before(' && npm test', 'cd', 'cd ..', 'cd -', 'cd ~', 'cd out', 'cd in/..', 'cd missing', 'cd su*'),
      ...before(' && npm test', 'cd nested', 'cd bare', 'cd .claude', 'cd src/a.ts', 'cd sub x', 'pushd sub'),
      ...['ls && cd sub && npm test', 'cd sub; cd ..; npm test', 'cd sub | npm test', 'cd sub && touch x'],
    ],
  },
  {
    form: "a commit's message",
    passing: [
      commit('fix(cart): don\'t run `x`\n\nIt costs $5 (or\nmore), said "a".'),
      `git add -A && ${commit('Add a')} && npm test`,
      `git commit -am "$(printf 'a\\n\\nb')"`,
    ],
    alike: [
      ...[commit('$(x)', 'cat <<EOF'), commit('a', "sh <<'EOF'"), commit('a', "cat x <<'EOF'")],
      ...[commit('a\nEOF\nx'), commit('a\nEOF)"; x; "'), commit('a)"; x; "'), commit('E\\\nOF\nx')],
      ...after('git commit -m ', `"$(printf 'a'; x)"`, `"$(printf "$X")"`, "$(printf 'a b')", '"$(cat x)"'),
      ...[`git commit "$(printf 'a')"`, `ls -m "$(printf 'a')"`],
    ],
  },
])('$form passes, and its look-alikes reach the person', ({ passing, alike }) => {
  const { asked } = inWorktree(exact('npm test'), ...['ls', 'git add', 'git commit'].map(prefix));
  expect(asked(passing)).toEqual([]);
  expect(asked(alike)).toEqual(alike);
});

test('a glob is not the word that looks like it', () => {
  const { asked } = inWorktree(exact("ls 'src/*'"), prefix("cat 'src/*'"));
  expect(asked(["ls 'src/*'", 'ls src/*', 'cat src/*'])).toEqual(['ls src/*', 'cat src/*']);
});

test("a request from a subfolder passes as a cd does, and never in the repository's other trees", () => {
  const { passes, repo, tree, away } = inWorktree(exact('npm test'));
  expect(passes('npm test', join(tree, 'sub'))).toBe(true);
  expect(passes('cd .. && npm test', join(tree, 'sub'))).toBe(true);
  for (const place of [repo, away, join(tree, 'out'), join(tree, 'nested')])
    expect([passes('npm test', place), passes(`cd ${place} && npm test`)], place).toEqual([false, false]);
});

test.each([
  ['a directory', (tree) => ({ repo: undefined, dir: tree }), 'it is not for the whole repository'],
  [
    'a session',
    (tree) => ({ repo: undefined, dir: tree, session: 's' }),
    'it is not for the whole repository',
  ],
  ['a repository, with pins', () => ({ pins: [{ path: '/pinned', sha256: '' }] }), 'its pins guard nothing'],
])('a grant for %s stays in its very directory', (_, scope, reason) => {
  const { repo, tree } = inWorktree();
  const covers = [exact('npm test'), exact('make > log'), exact('cd sub && make')];
  const { passes, why } = judging(
    tree,
    covers.map((cover) => standing(cover, repo, scope(tree))),
  );
  const sub = join(tree, 'sub');
  expect([passes(`cd ${tree} && npm test`), passes('cd .. && npm test', sub)]).toEqual([true, true]);
  expect(passes('cd sub && make')).toBe(true);
  expect(why('cd sub && npm test')).toContain(reason);
  // The last would run there if its `cd` failed.
  for (const line of ['npm test', 'make > log', 'cd ..; npm test']) expect(why(line, sub)).toContain(reason);
});

test('with CDPATH set, only a path that is not looked up in it passes', () => {
  const { tree, away, grants } = inWorktree(exact('npm test'));
  const { passes } = judging(tree, grants, { CDPATH: away });
  expect([passes('cd sub && npm test'), passes('cd ./sub && npm test')]).toEqual([false, true]);
});

test('everyday shell hides nothing from a deny grant', () => {
  const { repo, tree, grants } = inWorktree(prefix('cat'), prefix('npm test'));
  const { run } = judging(tree, [
    ...grants,
    ...[prefix('cat src/a.ts'), prefix('tail')].map((cover) => standing(cover, repo, { deny: true })),
    standing(prefix('npm test'), repo, { deny: true, repo: undefined, dir: join(repo, 'sub') }),
  ]);
  for (const line of ['cat src/*.ts', 'CI=1 cat src/a.ts 2>&1', 'npm test | tail', 'cd in && npm test'])
    expect(run(line).decision.type, line).toBe('deny');
  expect(run('npm test', join(tree, 'sub')).decision.type).toBe('deny');
  for (const line of ['cat src/*.md', 'cd src && npm test']) expect(run(line).decision.type).toBe('approve');
});
