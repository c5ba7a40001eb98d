import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ASKED, exact, HOUR, prefix, startInRepository } from './rig.ts';

const editOf = (path: string) => ({
  kind: 'edit',
  files: [{ path, movedTo: null, change: 'update', diff: '', added: 0, removed: 0 }],
});

test("a repository's grant holds in its subfolders and worktrees, and in no repository nested in it", async () => {
  const { git, shop, worktree, impostor, sessionIn, stand } = await startInRepository();
  await git('init shop/vendor');
  expect(await stand(prefix('npm test'), { repo: join(worktree, 'api') })).toMatchObject({ repo: shop });
  for (const cwd of [shop, join(shop, 'api'), worktree, join(worktree, 'api')])
    expect(await (await sessionIn(cwd)).run('npm test -- a')).toBe('approved');
  for (const cwd of [join(shop, 'vendor'), impostor])
    expect(await (await sessionIn(cwd)).run('npm test')).toMatchObject(ASKED);
});

test('outside git it holds in the directory alone', async () => {
  const { root, sessionIn, stand } = await startInRepository();
  mkdirSync(join(root, 'notes'));
  await stand(exact('make'), { repo: root });
  expect(await (await sessionIn(root)).run('make')).toBe('approved');
  expect(await (await sessionIn(join(root, 'notes'))).run('make')).toMatchObject(ASKED);
});

test("a session whose .git goes gains no other repository's grants, and keeps its own denials", async () => {
  const { git, shop, worktree, sessionIn, stand, offer } = await startInRepository();
  await git('init shop/vendor');
  await stand(prefix('npm test'));
  await stand(prefix('git push'), { deny: true });
  const [nested, linked] = [await sessionIn(join(shop, 'vendor')), await sessionIn(worktree)];
  for (const cwd of [join(shop, 'vendor'), worktree]) rmSync(join(cwd, '.git'), { recursive: true });
  expect((await offer(await nested.run('npm test'))).whyNot).toContain('no longer in');
  expect(await linked.run('git push')).toBe('denied');
});

test('a standing grant outlasts years and restarts, is made once, and leaves the list a day after its revocation', async () => {
  const { shop, worktree, puppet, sessionIn, stand } = await startInRepository();
  const { id } = await stand(prefix('npm test'));
  expect(await stand(prefix('npm test'), { repo: worktree })).toMatchObject({ id, uses: null });
  puppet.clock.advance(20_000 * HOUR);
  await puppet.restartFrom({});
  const { run } = await sessionIn(shop);
  expect(await run('npm test && npm test')).toBe('approved');
  await puppet.handle('grant/revoke', { grant: id });
  expect((await run('npm test')).whyAsked.text).toContain('it was revoked');
  puppet.clock.advance(25 * HOUR);
  await puppet.restartFrom({});
  expect(puppet.overview().grants).toEqual([]);
});

test('the transcript tells of a standing grant once, and the ledger has every approval', async () => {
  const { shop, puppet, sessionIn, stand } = await startInRepository();
  const { id: grant } = await stand(prefix('ls'));
  const { id, run } = await sessionIn(shop);
  for (const folder of ['a', 'b', 'c']) await run(`ls ${folder}`);
  expect(puppet.store().items.latest(id, 10)).toMatchObject([
    { text: 'A standing grant approved the request to run ls a (its next approvals are only in the ledger)' },
  ]);
  expect(await puppet.handle('ledger/list', { grant, limit: 10 })).toHaveLength(3);
});

test('globs and pins start at the root of each working tree, and a changed pin stops the grant only there', async () => {
  const { shop, worktree, sessionIn, stand } = await startInRepository();
  for (const tree of [shop, worktree]) writeFileSync(join(tree, 'Makefile'), 'all:');
  await stand(exact('make'), { pins: ['Makefile'] });
  await stand({ type: 'edit', glob: 'api/**' });
  const [main, linked] = [await sessionIn(shop), await sessionIn(join(worktree, 'api'))];
  expect(await linked.raise(editOf(join(worktree, 'api/a.ts')))).toBe('approved');
  expect(await linked.raise(editOf(join(shop, 'api/a.ts')))).toMatchObject(ASKED);
  expect(await linked.run('make')).toBe('approved');

  writeFileSync(join(worktree, 'Makefile'), 'all: more');
  expect((await linked.run('make')).whyAsked.text).toBe(
    'The grant to run make did not apply: Makefile is not as it was pinned in this working tree.',
  );
  expect(await main.run('make')).toBe('approved');
});

test('a standing prefix passes nothing graver than its own words', async () => {
  const { shop, sessionIn, stand } = await startInRepository();
  for (const words of ['git', 'rg', 'rm -r build']) await stand(prefix(words));
  const { run } = await sessionIn(shop);
  for (const line of ['git push origin HEAD', 'rg --pretty a', 'rm -r build -f', 'git log --oneline'])
    expect(await run(line), line).toBe('approved');
  expect((await run('git status && git reset --hard')).whyAsked.text).toBe(
    'The grant to run git … did not apply: a standing prefix covers no command that discards uncommitted work.',
  );
  for (const line of ['rg --pre ./x a', 'git diff --output=a'])
    expect((await run(line)).whyAsked.text).toContain('it could run or write anything');
});

test('a standing prefix that tests, builds or makes folders does so in its own working tree', async () => {
  const { root, shop, worktree, sessionIn, stand } = await startInRepository();
  symlinkSync(root, join(worktree, 'out'));
  for (const words of ['npm test', 'go test', 'npx eslint', 'mkdir', 'cat']) await stand(prefix(words));
  await stand(prefix('pytest ../shared'));
  const { run } = await sessionIn(worktree);
  for (const line of [
    `npm test -- ${worktree}/api/a.test.ts`,
    'cd api && npx eslint ../src ..',
    'go test ./... -coverprofile=/dev/null',
    'mkdir -p api/a/b',
    'pytest ../shared -x',
    `cat ${shop}/README.md`,
  ])
    expect(await run(line), line).toBe('approved');
  for (const line of [
    `npm test -C ${shop}`,
    'npm test -C out',
    'go test -coverprofile=../cover',
    'npx eslint -o.git/hooks/pre-commit',
    'mkdir .claude',
    'mkdir missing/../../a',
    'pytest ../shared ../other',
  ])
    expect((await run(line)).whyAsked?.text, line).toContain('is no ordinary place in this working tree');
  expect(await run('npm test --scr=./x')).toMatchObject(ASKED);
});

test('a standing grant made by hand outlasts the same entry in a file', async () => {
  const { shop, puppet, sessionIn, stand } = await startInRepository();
  const drafts = [{ cover: prefix('git push'), repo: shop, always: true, deny: true }];
  await puppet.handle('grant/load', { file: '/grants.toml', drafts });
  await stand(prefix('git push'), { deny: true });
  await puppet.handle('grant/load', { file: '/grants.toml', drafts: [] });
  expect(await (await sessionIn(shop)).run('git push')).toBe('denied');
});

test("a repository's denials hold for whoever goes there to run something", async () => {
  const { shop, worktree, impostor, sessionIn, stand } = await startInRepository();
  await stand(prefix('git push'), { deny: true });
  const { run } = await sessionIn(impostor);
  for (const line of [
    `cd ${shop} && git push`,
    'git fetch; cd .. && cd worktree/api && git push > log',
    `(cd '${worktree}'; git push)`,
    'git -C ../shop push',
  ])
    expect(await run(line), line).toBe('denied');
  expect(await run('cd api && git push')).toMatchObject(ASKED);
});

test('one grant covers staging and committing, and nothing else of git', async () => {
  const { worktree, sessionIn, stand } = await startInRepository();
  await stand(prefix('git add && git commit'));
  const { run } = await sessionIn(worktree);
  for (const line of ['git add -A', 'git commit -m "A"', 'git add . && git commit -m B'])
    expect(await run(line), line).toBe('approved');
  expect(await run('git add . && git push')).toMatchObject(ASKED);
});

test.each([
  [prefix('ls'), { uses: 3 }, 'always: a standing grant has no expiry and no count.'],
  [prefix('ls'), { dir: '/' }, 'scope: a grant is for one session, one dir or one repo.'],
  [prefix('ls'), { repo: '/no/such' }, 'repo: /no/such is not a directory.'],
  [prefix('npm\u00a0test'), {}, 'prefix: this holds the character U+00A0'],
  [prefix('ls && bash'), {}, '`bash` would run anything'],
  [prefix('ls && reeve ls'), {}, 'a call of reeve is never granted'],
  [{ type: 'domain', domain: 'https://example.com/a' }, {}, 'Give the host alone, as in example.com.'],
  [{ type: 'domain', domain: 'example.com:443' }, {}, 'every port of a host. Give the host alone'],
  [{ type: 'domain', domain: '*' }, {}, 'start the session with --network'],
  [{ type: 'domain', domain: '*.com' }, {}, 'anyone can own a host under'],
  [{ type: 'domain', domain: 'a.example, b.example' }, {}, 'not the name of a host'],
  [{ type: 'domain', domain: 'bücher.example' }, {}, 'Give xn--bcher-kva.example.'],
])('%j with %j is refused', async (cover, more, refusal) => {
  const { stand } = await startInRepository();
  await expect(stand(cover, more)).rejects.toThrow(refusal);
});
