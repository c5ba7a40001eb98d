import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { StoreFailure } from '../../src/store/database.ts';
import { judge } from '../../src/supervisor/grants/policy/judge.ts';
import { entriesIn } from '../../src/system/files.ts';
import { asks, OPENED } from '../rig/agent-events.ts';
import { cases } from '../rig/cases.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { exact, prefix, startGranting } from './rig.ts';

const seed = Number(process.env.SEED ?? 1);

const PIECES = [
  ...['good', 'good ok', 'good ok', ' ok', ' ', ' ', 'evil', ' evil', 'x'],
  ...[
    ';',
    '&&',
    '||',
    '|',
    '&',
    '\n',
    '\r',
    '\t',
    '(',
    ')',
    '{ ',
    '; }',
    '#',
    '!',
    '\\',
    '\\\n',
    "'",
    '"',
    '`',
  ],
  ...[
    '$(',
    '${',
    '$',
    '<(',
    '>',
    '<',
    '<<',
    '=',
    'A=',
    '*',
    '~',
    ',',
    "$'",
    ' then ',
    'if ',
    '[[ ',
    "'evil'",
    '"a b"',
  ],
];

function isApproved(command: string, dir: string): boolean {
  const grant = {
    id: 'g',
    deny: false,
    cover: prefix('good ok'),
    session: null,
    dir,
    expiresAt: 1,
    usesLeft: 99,
    pins: [],
    ended: null,
  };
  const origin = {
    session: 's',
    dir,
    root: dir,
    guardedPlaces: [],
    realPath: (path) => path,
    entriesIn,
    inEveryCheckout: (path) => [path],
  };
  const standing = { grants: [grant], paused: false, now: 0, changedPin: () => undefined };
  return (
    judge({ kind: 'command', command, cwd: dir, reason: null, extras: [] }, origin, standing).type ===
    'decided'
  );
}

test('whatever is approved, a real bash runs nothing but the granted command, and writes nothing', () => {
  const dir = temporaryDirectory();
  const bin = temporaryDirectory();
  const log = join(bin, 'log');
  writeFileSync(join(bin, 'good'), `#!/bin/sh\necho "good $1" >> ${log}`, { mode: 0o755 });
  writeFileSync(join(bin, 'rc'), `command_not_found_handle() { echo "other $1" >> ${log}; }`);
  const tails = fc.array(fc.constantFrom(...PIECES), { maxLength: 7 }).map((pieces) => pieces.join(''));
  const commands = fc.sample(
    fc.oneof(
      tails,
      tails.map((tail) => `good ok${tail}`),
      tails.map((tail) => `good ok ${tail}`),
    ),
    { seed, numRuns: cases(30_000) },
  );
  const approved = [...new Set(commands)].filter((command) => isApproved(command, dir)).slice(0, cases(600));
  expect(approved.length).toBeGreaterThan(cases(300));

  for (const command of approved) {
    writeFileSync(log, '');
    execFileSync('/bin/bash', ['--norc', '-c', command], {
      cwd: dir,
      env: { PATH: bin, BASH_ENV: join(bin, 'rc') },
      stdio: 'ignore',
    });
    expect(readFileSync(log, 'utf8'), JSON.stringify(command)).toMatch(/^(good ok\n)+$/);
  }
  expect(execFileSync('ls', ['-A', dir], { encoding: 'utf8' })).toBe('');
});

test('no command with an ungranted part is approved, however that part is attached', () => {
  const granted = fc.constantFrom('good ok', 'good ok -v', 'good \'ok\' "a b"');
  const joiner = fc.constantFrom(' && ', '||', '; ', '\n', ' | ', ' |& ', ' & ');
  const ungranted = fc.constantFrom(
    'evil',
    'good',
    'good okay',
    'good ok > x',
    'good ok $(evil)',
    'good ok "`evil`"',
    'A=1 good ok',
    'good ok $A',
    '(evil)',
    'good ok <(evil)',
    'good ok <<< x',
  );
  const property = fc.property(
    fc.array(fc.tuple(granted, joiner)),
    ungranted,
    fc.array(fc.tuple(joiner, granted)),
    fc.boolean(),
    (before, part, after, isWrapped) => {
      const command = [...before.flat(), part, ...after.flat()].join('');
      expect(
        isApproved(isWrapped ? `/bin/bash -lc '${command.replaceAll("'", "'\\''")}'` : command, '/d'),
      ).toBe(false);
    },
  );
  fc.assert(property, { seed, numRuns: cases(3000) });
});

const STEPS = [
  'ask',
  'ask',
  'ask at once',
  'ask and crash',
  'ask on a full disk',
  'crash',
  'revoke',
  'pause',
  'unpause',
  'person denies',
];

test('a grant of N uses approves at most N, through revocation, pauses, failed writes and crashes', async () => {
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 4 }),
    fc.array(fc.constantFrom(...STEPS), { minLength: 4, maxLength: 14 }),
    async (uses, steps) => {
      const puppet = await startGranting();
      const { id } = await puppet.grant(exact('ls'), { uses });
      const raised = [];
      const answers = () => puppet.received.filter(([method]) => method === 'answer');
      const approvals = () => puppet.store().ledger.list({ by: 'grant', limit: 99 }).length;
      function request() {
        raised.push(asks({ kind: 'command', command: 'ls', cwd: puppet.cwd }, `k${raised.length}`));
        return raised.at(-1);
      }
      // As a real agent does, it repeats whatever it has had no answer to.
      function crash() {
        const open = raised.filter(({ request }) => !answers().some(([, key]) => key === request.key));
        return puppet.crash(...open, {
          ...OPENED,
          turn: 'running',
          openRequests: open.map(({ request }) => request.key),
        });
      }

      let [isRevoked, isPaused] = [false, false];
      for (const step of steps) {
        const before = approvals();
        if (step === 'ask') await puppet.emit(request());
        if (step === 'ask at once') await puppet.emit(request(), request(), request());
        if (step === 'ask on a full disk') {
          vi.spyOn(puppet.store().ledger, 'append').mockImplementation(() => {
            throw new StoreFailure('The disk is full.');
          });
        }
        if (step === 'ask and crash' || step === 'ask on a full disk') void puppet.emit(request());
        if (step.includes('crash') || step === 'ask on a full disk') await crash();
        if (step === 'revoke') await puppet.call('grant/revoke', { grant: id });
        if (step.endsWith('pause')) await puppet.call('grant/pause', { paused: step === 'pause' });
        const [waiting] = puppet.record().requests;
        if (step === 'person denies' && waiting)
          await puppet.call('request/decide', { request: waiting.id, decision: { type: 'deny' } });

        isRevoked ||= step === 'revoke';
        isPaused = step === 'pause' || (isPaused && step !== 'unpause');
        if (isRevoked || isPaused) expect(approvals()).toBe(before);
      }

      const keys = answers().map(([, key]) => key);
      expect(new Set(keys).size).toBe(keys.length);
      expect(keys.length + puppet.record().requests.length).toBe(raised.length);
      expect(answers().filter(([, , { type }]) => type === 'approve')).toHaveLength(approvals());
      expect(approvals() + puppet.usesLeft()[0]).toBe(uses);
      expect(puppet.usesLeft()[0]).toBeGreaterThanOrEqual(0);
    },
  );
  await fc.assert(property, { seed, numRuns: cases(150) });
});
