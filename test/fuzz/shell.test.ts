/** What the matcher calls a chain of plain commands, real shells must read as just those words. */
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dangerOf } from '../../src/system/shell-danger.ts';
import { firstProgram, looseCommands, parses, plainCommands } from '../../src/system/shell-syntax.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { budget, PATIENT } from './budget.ts';

const SHELLS = ['/bin/bash', '/bin/dash', '/bin/zsh'].filter(existsSync);
const ORDINARY = [
  ...'ab1é漢-_.,:=+%@~  ',
  "'a b'",
  '"a b"',
  "''",
  '""',
  '\\ ',
  '; p ',
  ' && p ',
  ' | p ',
  '\np ',
];
const SPECIAL = [
  ...'\'"\\\'"\\`$!#&|;()<>{}[]*?^\n\r\t\v\f\u00a0\u2028\ufeff\x01\x7f',
  ...['\\\n', "$'", '$(', '${', '$a', '=~', ':~', ' =p', '{a,b}', ' 2>', ' #', '\\"', "\\'", '\\\\'],
];
const piece = fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...ORDINARY) }, fc.constantFrom(...SPECIAL));
const text = fc.string({ unit: piece, maxLength: 8, size: 'max' });
const quoted = fc.tuple(fc.constantFrom('', '', "'", '"'), text).map(([quote, body]) => quote + body + quote);
const script = fc
  .tuple(
    fc.oneof({ weight: 3, arbitrary: fc.constant('') }, fc.constantFrom(...' \n\r\v\u00a0\ufeff'), piece),
    quoted,
    quoted,
  )
  .map(([before, first, second]) => `${before}p ${first}${second}`);

const wrapped = (shell: string) =>
  fc.oneof(
    script.map((inner) => `${shell} -c '${inner.replaceAll("'", "'\\''")}'`),
    script.map((inner) => `${shell} -c "${inner.replace(/["\\$`]/g, '\\$&')}"`),
    script.map((inner) => `${shell} -c "${inner}"`),
    script.map((inner) => `${shell} -c ${inner.replace(/[^\w\n]/g, '\\$&')}`),
    script.map((inner) => `${shell} -c ${inner.replace(/[^\w*?[\]~]/g, '\\$&')}`),
    fc.constantFrom('*', '?', '[ab]').map((pattern) => `${shell} -c "p '"${pattern}"'"`),
    script.map((inner) => `${shell} -c 'p '${inner.slice(2)}`),
  );

test.for(SHELLS)('%s runs the very words that the matcher saw, and nothing else', PATIENT, (shell) => {
  const [cwd, bin] = [temporaryDirectory(), temporaryDirectory()];
  const log = join(bin, 'log');
  // One write for each command, as those of a pipeline run at once.
  writeFileSync(join(bin, 'p'), `#!/bin/sh\nprintf '%s\\0' p "$@" END >> '${log}'`, { mode: 0o755 });
  // Any pattern has something to match.
  const files = ['a', 'b', "p 'a'"];
  for (const name of files) writeFileSync(join(cwd, name), '');
  const isOnlyP = (line: string) =>
    !line.includes('||') && plainCommands(line)?.every(([program]) => program === 'p') === true;

  const property = fc.property(fc.oneof(script, wrapped(shell)).filter(isOnlyP), (line) => {
    rmSync(log, { force: true });
    const env = { PATH: bin, HOME: bin, LANG: 'C.UTF-8', a: 'expanded' };
    const { stderr } = spawnSync(shell, ['-c', line], {
      cwd,
      env,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    expect(stderr).toBe('');
    const ran = readFileSync(log, 'utf8').split('\0END\0').slice(0, -1);
    expect(ran.sort()).toEqual(
      plainCommands(line)
        .map((words) => words.join('\0'))
        .sort(),
    );
    expect(readdirSync(cwd)).toEqual(files);
  });
  fc.assert(property, budget(80));
});

test('no command line makes the matcher throw, however deeply it nests', PATIENT, () => {
  const opener = fc.constantFrom(
    '(',
    '$(',
    '{ ',
    '${a:-',
    '"$(',
    '$((',
    '[[ ( ',
    'if ',
    '! ',
    'p|',
    '<(',
    '`',
    '{a,',
    'find -exec ',
    'eval ',
  );
  const deep = fc.tuple(opener, fc.nat(4000)).map(([open, length]) => open.repeat(length / open.length));
  const lines = fc.oneof(
    { weight: 150, arbitrary: fc.string({ unit: fc.oneof(piece, opener), maxLength: 20, size: 'max' }) },
    fc.tuple(fc.constantFrom('', 'p ', '/bin/sh -c '), deep, text).map((parts) => parts.join('')),
  );
  const property = fc.property(lines, (line) => {
    const [[program] = []] = plainCommands(line) ?? [];
    const [isSound, first] = [parses(line), firstProgram(line)];
    expect(looseCommands(line).flat()).not.toContain('');
    expect(dangerOf(line)).toBeUndefined();
    if (program === undefined || line.startsWith('/bin/sh')) return;
    expect([isSound, first]).toEqual([true, program]);
  });
  fc.assert(property, budget(1500));
});

test.each(['\u00a0./test.sh', '\r./test.sh', '\ufeff./test.sh', "cat ''=ls", `/bin/sh -c "ls '"*"'"`])(
  '%j is not plain, as a shell would run something else',
  (line) => expect(plainCommands(line)).toBeNull(),
);
