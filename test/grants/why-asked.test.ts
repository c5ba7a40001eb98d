import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { judging, NOW, standing } from './judging.ts';
import { exact, HOUR, prefix } from './rig.ts';

function withGrant(cover, more = {}) {
  const dir = temporaryDirectory();
  return { dir, ...judging(dir, [standing(cover, dir, more)]) };
}

test.each([
  [prefix('git status'), 'git push'],
  [prefix('git status'), 'git push > log'],
  [prefix('npm run lint'), 'npm run deploy'],
  [prefix('ls'), 'which ls'],
  [prefix('ls'), 'which ls > log'],
])('a grant of %j is not named for `%s`', (cover, command) => {
  expect(withGrant(cover).run(command)).toEqual({ type: 'ask', why: null });
});

test.each([
  [exact('npm test'), 'npm test -- cart', 'it does not cover `npm test -- cart`'],
  [exact('git push origin a'), 'git push origin b', 'it does not cover `git push origin b`'],
  [prefix('git status'), 'git status && git push', 'no grant covers `git push`'],
  [prefix('npm test'), "/bin/sh -c 'npm test > log'", 'this is more than everyday shell'],
  [prefix('npm test'), 'PATH=bin npm test', '`PATH=bin` may change what runs'],
  [prefix('npm test'), 'cd .. && npm test', 'its `cd` may lead elsewhere'],
])('a grant of %j is named for `%s`', (cover, command, why) => {
  expect(withGrant(cover).why(command)).toContain(`did not apply: ${why}`);
});

test('a grant for another folder or session is named only if it would have covered it all, in this repository', () => {
  const dir = temporaryDirectory();
  mkdirSync(join(dir, 'sub'));
  const whyFor = (command, more) => judging(dir, [standing(exact('ls'), dir, more)]).why(command);
  const [folder, session] = [{ dir: join(dir, 'sub') }, { session: 'other' }].map((scope) => ({
    ...scope,
    repo: undefined,
  }));
  expect(whyFor('ls', folder)).toContain(`it is for ${dir}/sub`);
  expect(whyFor('ls', session)).toContain('it is for another session');
  for (const command of ['ls -l', 'ls && make']) expect(whyFor(command, session)).toBeUndefined();
  const other = temporaryDirectory();
  expect(whyFor('ls', { dir: other, repo: other })).toBeUndefined();
});

test('a grant that has ended is named for some hours, and never for a likeness', () => {
  const expired = (hours) => withGrant(exact('ls'), { always: false, expiresAt: NOW - hours * HOUR });
  const revoked = (hours) => withGrant(exact('ls'), { ended: { how: 'revoked', at: NOW - hours * HOUR } });
  expect(expired(2).why('ls')).toContain('it has expired');
  expect(revoked(2).why('ls')).toContain('it was revoked');
  for (const why of [expired(2).why('ls -l'), expired(24).why('ls'), revoked(24).why('ls')])
    expect(why).toBeUndefined();
});

test('a grant for other files, another tool or another host is not named', () => {
  const { dir, verdictOn } = withGrant({ type: 'edit', glob: 'src/**/*.ts' });
  const edit = (path) => verdictOn({ kind: 'edit', files: [{ path: join(dir, path), movedTo: null }] }).why;
  expect(edit('src/a.css').text).toContain('it does not cover');
  expect(edit('docs/a.md')).toBeNull();

  expect(withGrant({ type: 'tool', tool: 'a' }).verdictOn({ kind: 'tool', tool: 'b' }).why).toBeNull();

  const reach = (domain) =>
    withGrant({ type: 'domain', domain: 'example.com' }).verdictOn({ kind: 'domain', domain }).why;
  expect(reach('api.example.com').text).toContain('it does not cover api.example.com');
  expect(reach('example.org')).toBeNull();
});
