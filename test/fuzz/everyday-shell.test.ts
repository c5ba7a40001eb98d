/** Whatever everyday shell the judge lets through, real shells must run only what was granted, where it was granted. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readChain } from '../../src/system/shell-chain.ts';
import { judging, standing } from '../grants/judging.ts';
import { prefix } from '../grants/rig.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { budget, PATIENT } from './budget.ts';

const SHELLS = ['/bin/bash', '/bin/dash', '/bin/zsh'].filter(existsSync);
const SECRET = 'the-secret';

/** A repository full of traps, beside a folder that nothing may touch. `p` and `git` only record their calls. */
function layOut() {
  const top = temporaryDirectory();
  const [repo, bin, log] = [join(top, 'repo'), temporaryDirectory(), join(temporaryDirectory(), 'log')];
  const files = ['repo/.git/HEAD', 'repo/nested/.git/HEAD', 'repo/-rf', 'repo/a', 'repo/src/a.ts']
    .concat('repo/src/-b.ts', 'repo/sub/deep/c.ts', 'away/d.ts', 'away/sub/e.ts')
    .map((file) => join(top, file));
  for (const file of files) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${SECRET}\n`);
  }
  symlinkSync('../away', join(repo, 'out'));
  symlinkSync('../../away', join(repo, 'sub/out'));
  symlinkSync('sub/deep', join(repo, 'in'));
  for (const name of ['p', 'git', 'evil']) {
    const record = `printf '%s\\0' ${name} "$(pwd -P)" "$EVIL" "$@" END >> '${log}'`;
    writeFileSync(join(bin, name), `#!/bin/sh\n${record}\necho a\n[ "$1" != fail ]`, { mode: 0o755 });
  }
  const contents = () =>
    readdirSync(top, { recursive: true, withFileTypes: true }).map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return entry.isFile() ? `${path} ${readFileSync(path, 'utf8')}` : path;
    });

  function run(shell: string, line: string, more = {}) {
    writeFileSync(log, '');
    const env = { PATH: `${bin}:/usr/bin:/bin`, HOME: join(top, 'away'), LANG: 'C.UTF-8', ...more };
    const stdio = ['ignore', 'pipe', 'pipe'];
    const { stdout, stderr } = spawnSync(shell, ['-c', line], { cwd: repo, env, encoding: 'utf8', stdio });
    const calls = readFileSync(log, 'utf8').split('\0END\0').slice(0, -1);
    return { stdout, stderr, calls: calls.map((call) => call.split('\0')) };
  }
  return { top, repo, contents, run };
}

/** Mostly the forms that pass, so that each trap is met in a line that is otherwise sound. */
const mostly = (sound: string[], traps: string[]) =>
  fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...sound) }, fc.constantFrom(...traps));
const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((all) => all.join(''));

/** Each trap once by itself, however few cases are drawn. `alone` has a `%` where it goes. */
const singleTraps: string[] = [];
function slot(alone: string, sound: string[], traps: string[]) {
  singleTraps.push(...traps.map((trap) => alone.replace('%', () => trap)));
  return mostly(sound, traps);
}

const move = slot(
  '%p',
  ['', '', 'cd sub && ', 'cd ./sub/deep; ', 'cd in || ', 'cd . && ', 'cd sub/.. && ', 'cd src 2>/dev/null\n'],
  ['out', '..', 'out/..', 'in/../..', 'nested', '.git', '', '-', '~', "''", 'o*', '-P out', 'sub out', 'HOME']
    .concat('sub && cd out', 'missing; cd ..', 'sub | cd ..', 'sub/out/../away')
    .map((target) => `cd ${target} && `),
);
const variable = slot(
  '%p',
  ['', '', 'CI=1 ', 'NO_COLOR=1 CI=true '],
  ['EVIL=1 ', 'CI=$(evil) ', 'CI=1 EVIL=1 '],
);
const argument = slot(
  'p%',
  ['', ' fail', ' src/*.ts', ' ./*.ts', ' src/?.ts', ' src/**/*.ts', " '*'", ' de*/*'],
  [' *', ' ?rf', ' -*', " ''*", ' o*/*', ' out/*', ' ../*', ' ./.*/*', ' src/.?/.?/*', ' ./*/*', ' sub/*/*'],
);
const redirection = slot(
  'p%',
  ['', '', ' 2>&1', ' >/dev/null', ' 2> /dev/null', ' >/dev/null 2>&1', ' </dev/null', ' >&2'],
  [' >x', ' 2>&1x', ' >&x', ' >/dev/nullx', ' &>/dev/null evil', ' <a', ' 2>&1>x', ' >/dev/null$(evil)'],
);
const filter = slot(
  'p%',
  ['', '', ' | head -3', ' | tail -n 2', ' | grep -v b', ' | sort -u | wc -l', " | sed -n '1,2p'", ' | cat'],
  ['head a', 'grep -r the', 'grep -e the a', 'grep the a', 'sort -o x', 'sort -ro x', 'uniq - x', 'tee x']
    .concat(
      "sed -n '1w x'",
      "sed -n '1e evil'",
      'sed -n 1p a',
      'cat a',
      'cat -- a',
      'grep ./*',
      'cut -c 1- a',
    )
    .map((words) => ` | ${words}`),
);
const command = joined(variable, fc.constant('p'), argument, redirection, filter);
const rest = fc.oneof(fc.constant(''), joined(fc.constantFrom(' && ', ' || ', '; ', '\n'), command));

test.for(SHELLS)(
  '%s runs only the granted program, in the repository, on its own files',
  PATIENT,
  (shell) => {
    const { top, repo, contents, run } = layOut();
    const before = contents();
    const places = ['', '/src', '/sub', '/sub/deep'].map((place) => repo + place);
    const passes = ([line, env]) => judging(repo, [standing(prefix('p'), repo)], env).passes(line);
    const examples = singleTraps.map((line) => [[line, {}]]).filter(([each]) => passes(each));
    const cases = fc
      .tuple(joined(move, command, rest), fc.constantFrom({}, { CDPATH: join(top, 'away') }))
      .filter(passes);

    const property = fc.property(cases, ([line, env]) => {
      const { stdout, calls } = run(shell, line, env);
      for (const [program, cwd, evil, ...args] of calls) {
        expect([program, evil]).toEqual(['p', '']);
        expect(places).toContain(cwd);
        expect(args.filter((arg) => /^-|(^|\/)(\.\.|out)(\/|$)/.test(arg))).toEqual([]);
      }
      expect(stdout).not.toContain(SECRET);
      expect(contents()).toEqual(before);
    });
    fc.assert(property, { ...budget(150), examples });
  },
);

const PROSE = [
  'Add a',
  ' ',
  '\n',
  '\n\n',
  'é',
  '(b)',
  "it's",
  '`evil`',
  '$(evil)',
  '$HOME',
  '"',
  '\\n',
  '#1',
];
const TRAPS = [
  ..."()'\\%!\t\r\x01\x7f",
  'EOF',
  '\nEOF\n',
  '\nEOF)',
  '\\\n',
  ')"; evil; "',
  '%s',
  '\\x41',
  '-',
];
const body = fc.string({ unit: mostly(PROSE, TRAPS), maxLength: 8, size: 'max' });
const message = fc.oneof(
  joined(mostly(["cat <<'EOF'\n"], ['cat <<EOF\n', "cat a <<'EOF'\n"]), body, mostly(['\nEOF\n'], ['\nEOF'])),
  joined(fc.constant("printf '"), body, mostly(["'"], ["' a", "'; evil"])),
);

test.for(SHELLS)('%s gives git the very message that the matcher saw', PATIENT, (shell) => {
  const { repo, run } = layOut();
  const lines = message
    .map((inner) => `git commit -m "$(${inner})"`)
    .filter((line) => readChain(line) !== null);
  const property = fc.property(lines, (line) => {
    const [, ...args] = readChain(line)[0].words;
    expect(run(shell, line)).toEqual({ stdout: 'a\n', stderr: '', calls: [['git', repo, '', ...args]] });
  });
  fc.assert(property, budget(100));
});
