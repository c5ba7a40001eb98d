import { expect, test } from 'vitest';
import { findSession } from '../../src/client/lookup.ts';
import { parseDuration } from '../../src/config/duration.ts';
import { createWorld, FOREVER } from '../rig/world.ts';

test.each([
  [['lss'], "Unknown command 'lss'"],
  [['send'], "Missing required argument 'session'. See `reeve send --help`."],
  [['new', '--access', 'all'], 'Allowed choices are read-only, workspace, full'],
  [['new', '--agent', 'hal'], 'There is no agent or profile "hal". Use one of: codex'],
  [['new', ' '], 'The message is empty.'],
  [['wait', 'a', '--timeout', 'soon'], '"soon" is not a duration.'],
  [[], 'The dashboard needs a terminal.'],
  [['demo'], 'The dashboard needs a terminal.'],
])('wrong usage exits 2 with one line: reeve %j', async (args, expected) => {
  const { exitCode, stderr } = await (await createWorld()).reeve(args);
  expect(stderr).toContain(expected);
  expect(stderr.split('\n')).toHaveLength(1);
  expect(exitCode).toBe(2);
});

test('what is not there is named, in JSON too', async () => {
  const world = await createWorld();
  const message = 'There is no session "ghost". `reeve ls` lists them.';
  expect(await world.reeve(['show', 'ghost', '--json'])).toMatchObject({
    exitCode: 1,
    stderr: `reeve: ${message}`,
    stdout: JSON.stringify({ error: { code: 'not-found', message } }),
  });
  expect((await world.reeve(['approve', 'ghost'])).stderr).toContain('There is no request "ghost".');
  expect([await world.run('ls'), await world.run('inbox')]).toEqual([[], []]);
});

test('a session is found by id, name or unique prefix', () => {
  const records = [
    ['ab12', 'first'],
    ['ab34', 'ab1'],
  ].map(([id, name]) => ({ session: { id, name } }));
  const idOf = (typed) => findSession({ records }, typed).session.id;
  expect(['ab12', 'first', 'ab3', 'ab1'].map(idOf)).toEqual(['ab12', 'ab12', 'ab34', 'ab34']);
  expect(() => idOf('ab')).toThrow(
    '"ab" is ambiguous: it begins 2 session ids (ab12, ab34). Type more of it.',
  );
  records[0].session.name = 'ab3 notes';
  expect(() => idOf('ab3')).toThrow('it begins the id ab34 and the name ab3 notes');
  expect(() => idOf('')).toThrow('There is no session');
});

test('sessions are named after their first message, can be renamed, and are removed with their files kept', async () => {
  const world = await createWorld({ pass: [[{ create: 'kept.txt', content: 'x' }]] });
  const first = await world.run('new', 'Make the login test pass');
  const second = await world.run('new', 'Make the login test fail');
  expect([first.name, second.name]).toEqual(['make-login-test', 'make-login-test-2']);
  expect((await world.reeve(['rename', second.id, first.name])).stderr).toContain('already named');
  await world.run('rename', second.id, "x'; DROP TABLE sessions; --");
  await world.run('wait', first.id);

  await world.run('rm', first.name);
  await world.run('daemon', 'stop');
  expect(await world.run('ls')).toMatchObject([{ name: "x'; DROP TABLE sessions; --" }]);
  expect(world.file('kept.txt')).toBe('x\n');
});

test('wait gives up with exit code 4', async () => {
  const world = await createWorld({ work: [[FOREVER]] });
  await world.start('a', 'work');
  expect(await world.reeve(['wait', 'a', '--timeout', '100ms'])).toMatchObject({
    exitCode: 4,
    stdout: 'a is still working.',
  });
});

test('durations are read as people write them', () => {
  expect(['30s', '1h30m', '2 Hours', '1.5m', '0s'].map(parseDuration)).toEqual([
    30e3, 5400e3, 7200e3, 90e3, 0,
  ]);
  for (const text of ['', '30', '-5s', '5 fortnights', '1h30'])
    expect(() => parseDuration(text)).toThrow('not a duration');
});

test('show --follow prints items as they finish, until the session is removed', async () => {
  const world = await createWorld({ again: [[{ say: 'Second' }]] });
  await world.start('a', 'hello');
  const follower = world.reeve(['show', 'a', '--follow']);
  let output = '';
  follower.stdout.on('data', (data) => {
    output += data;
  });
  await expect.poll(() => output).toContain('OK');
  await world.run('send', 'a', 'again', '--follow-up');
  await expect.poll(() => output).toBe('› hello\n\nOK\n\n› again\n\nSecond\n\n');
  await world.run('rm', 'a');
  expect((await follower).stderr).toContain('has been removed');
});

test("no control sequence of an agent's is printed, and a request shows them as escapes", async () => {
  const hostile = 'a\x1b[2J\x1b]0;x\x07\x9b1m\u202eb\rc';
  const world = await createWorld({
    work: [[{ say: hostile }, { run: `echo '${hostile}'`, because: hostile }]],
  });
  await world.start('a', 'work');
  await world.untilRequest('a');
  for (const args of [['ls'], ['show', 'a'], ['inbox'], ['wait', 'a'], ['inbox', '--json']]) {
    expect((await world.reeve(args)).stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  }
  expect((await world.reeve(['inbox'])).stdout).toContain(
    "$ echo 'a\\x1b[2J\\x1b]0;x\\x07\\x9b1m\\u202eb\\rc'",
  );
});
