import { chmodSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readGrantFile } from '../../src/config/grant-file.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { createWorld } from '../rig/world.ts';

const entry = (more: string) =>
  `[[grants]]\ncommand = "touch a"\ndir = "~/project"\nfor = "2 hours"\n${more}\n`;

function privateFile(directory: string, content: string): string {
  const path = join(directory, 'grants');
  writeFileSync(path, content, { mode: 0o600 });
  return path;
}

test('loading a file again refills nothing, and what has left it is revoked', async () => {
  const world = await createWorld({ work: [[{ run: 'touch a', because: 'why' }]] });
  const file = privateFile(world.root, entry('uses = 2'));
  const [{ id }] = await world.run('grant', 'load', file);
  await world.start('a', 'work');
  await world.run('wait', 'a');
  await world.run('daemon', 'stop');
  expect(await world.run('grant', 'load', file)).toMatchObject([{ id, usesLeft: 1 }]);

  privateFile(world.root, entry('uses = 5'));
  await world.run('grant', 'load', file);
  expect(await world.run('grant', 'ls', '--all')).toMatchObject([
    { id, state: 'revoked' },
    { state: 'active', usesLeft: 5 },
  ]);
});

test('a file loads whole or not at all', async () => {
  const world = await createWorld();
  const file = privateFile(world.root, entry('uses = 2') + entry('uses = 1\npins = ["missing"]'));
  expect((await world.reeve(['grant', 'load', file])).stderr).toMatch(
    /grants: grant 2: pin: .*missing is not a file.* Nothing was loaded\.$/,
  );
  expect(await world.run('grant', 'ls')).toEqual([]);
});

test('TOML and JSON say the same', () => {
  const read = (content) => readGrantFile(privateFile(temporaryDirectory(), content));
  const fromToml = read('[[grants]]\ntool = "t"\ndir = "/d"\nuses = 1\nexpires = 2030-01-31T18:00:00Z');
  expect(fromToml).toMatchObject([
    { cover: { type: 'tool', tool: 't' }, expiresAt: Date.UTC(2030, 0, 31, 18) },
  ]);
  expect(
    read('{"grants": [{"tool": "t", "dir": "/d", "uses": 1, "expires": "2030-01-31T19:00:00+01:00"}]}'),
  ).toEqual(fromToml);
});

test.each([
  [
    entry('uses = 1') + entry('use = 1'),
    'grants:10: grants[2].use: there is no such key. Did you mean "uses"?',
  ],
  [entry('edit = "*"'), 'grants:1: grants[1]: a grant covers one thing.'],
  [entry('').replace('2 hours', 'soon'), 'for: "soon" is not a duration'],
  [
    entry('expires = 2030-01-31T18:00:00'),
    'grants[1].expires: this must be a real date and time with its zone',
  ],
  ['{"grants": [\n{"tool": "t",}]}', 'grants:2: this is not valid JSON'],
  [`#${'x'.repeat(70_000)}`, 'larger than 64 KiB'],
])('a fault in a file is given with its place: %#', (content, expected) => {
  expect(() => readGrantFile(privateFile(temporaryDirectory(), content))).toThrow(expected);
});

test('a file must be regular and private', () => {
  const directory = temporaryDirectory();
  const file = privateFile(directory, entry('uses = 1'));
  symlinkSync(file, join(directory, 'link'));
  expect(() => readGrantFile(join(directory, 'link'))).toThrow('is not a regular file');
  chmodSync(file, 0o640);
  expect(() => readGrantFile(file)).toThrow('is open to other users');
});

test('grants are tried, added, paused and revoked, and the ledger shows what they did', async () => {
  const touch = [{ run: 'touch a', because: 'why' }];
  const world = await createWorld({ work: [touch, touch, touch] });
  const flags = ['--command', 'touch', '--prefix', '--session', 'a'];
  await world.start('a', 'work');
  await world.run('approve', (await world.untilRequest('a')).id);
  await world.untilRequest('a');
  expect((await world.reeve(['grant', 'try', ...flags])).stdout).toContain(
    'It would have covered 1 of the last 1 request.',
  );
  expect(await world.reeve(['grant', 'add', ...flags, '--uses', '5'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('for: a grant needs an expiry'),
  });

  await world.run('pause');
  const grant = await world.run('grant', 'add', ...flags, '--for', '2h', '--uses', '5');
  expect(grant).toMatchObject({ usesLeft: 5, expiresAt: expect.any(Number) });
  expect((await world.reeve(['inbox'])).stdout).toContain('did not apply: grants are paused.');
  await world.run('unpause');
  const session = await world.run('wait', 'a');
  await world.run('grant', 'revoke', grant.id.slice(0, 6));

  expect(await world.run('grant', 'ls')).toEqual([]);
  const byGrant = {
    request: expect.any(String),
    session: session.id,
    decision: 'approved',
    by: 'grant',
    grants: [grant.id],
    outcome: 'done',
  };
  expect(await world.run('ledger')).toMatchObject([
    { by: 'person', at: expect.any(Number) },
    byGrant,
    byGrant,
  ]);
  expect(await world.run('ledger', '--by', 'person', '--session', 'a', '--since', '1h')).toHaveLength(1);
});
