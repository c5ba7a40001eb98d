import { expect, test } from 'vitest';
import { describeCover } from '../../src/model/grant.ts';
import { asks, STARTED } from '../rig/agent-events.ts';
import { ASKED, exact, prefix, startInRepository } from './rig.ts';

const OFFERS = {
  'npm test -- login': ['run npm test …'],
  'npm run lint && npm run build:web -- -v': ['run npm run lint …', 'run npm run build:web …'],
  'git status -s': ['run git status …'],
  'cargo test a': ['run cargo test …'],
  'pytest -x': ['run pytest …'],
  'python3 -m pytest tests': ['run python3 -m pytest …'],
  'npx vitest run': ['run npx vitest …'],
  'git add -A': ['run git add … and git commit …'],
  'git add -A && git commit -m "Add lib"': ['run git add … and git commit …'],
  'npm install': ['run npm install'],
  'npm run': ['run npm run'],
  'yarn run node a.js': ['run yarn run node a.js'],
  'git -C api status': ['run git -C api status'],
  'git push origin HEAD': ['run git push origin HEAD'],
  'find . -name "*.ts"': ["run find . -name '*.ts'"],
  'sed -n 1,20p a.ts': ['run sed -n 1,20p a.ts'],
  'rm a.txt': ['run rm a.txt'],
  'rg --pre ./x a': ['run rg --pre ./x a'],
  'node build.js': ['run node build.js'],
  'cat list | xargs touch': ['run cat list | xargs touch'],
  'echo $(date) > log': ['run echo $(date) > log'],
  'cd api && node build.js 2>&1 | tail': ['run node build.js'],
  'node --version': ['run node --version'],
  'node --test': ['run node --test'],
  'echo "select 1" | psql shop': ['run echo "select 1" | psql shop'],
  'npm test -C /srv/other': ['run npm test -C /srv/other'],
  'cat x | bash': 'it runs whatever code it is handed',
  'cat x | bash > log': 'it runs whatever code it is handed',
  'npm test && rm -r build': 'this command deletes files for good',
  'touch a; touch b; touch c; touch d; touch e; touch f': 'that would take more than 5 grants',
  'reeve ls': 'it names reeve',
  [`touch ${'a'.repeat(300)}`]: 'only its exact text could be granted, which is too long to come again',
};

test('the offer is as narrow as is useful, and what it grants answers the same request next time', async () => {
  const { shop, puppet, sessionIn, offer } = await startInRepository();
  const { run } = await sessionIn(shop);
  for (const [line, expected] of Object.entries(OFFERS)) {
    const request = await run(line);
    const { covers, whyNot } = await offer(request);
    expect(whyNot ?? covers.map(describeCover), line).toEqual(expected);
    if (whyNot) continue;
    const made = await puppet.handle('grant/always', { request: request.id, digest: request.digest, covers });
    expect(await run(line), line).toBe('approved');
    for (const { id } of made) await puppet.handle('grant/revoke', { grant: id });
  }
});

test('it leaves out what is granted already, and names a host or a tool', async () => {
  const { shop, sessionIn, stand, offer } = await startInRepository();
  await stand(prefix('npm test'));
  const { run, raise } = await sessionIn(shop);
  expect((await offer(await run('npm test && make'))).covers).toEqual([exact('make')]);
  const offered = async (content) => (await offer(await raise(content))).covers;
  expect(await offered({ kind: 'domain', domain: 'Example.com' })).toEqual([
    { type: 'domain', domain: 'example.com' },
  ]);
  expect(await offered({ kind: 'tool', tool: 'db.query', input: '{}' })).toEqual([
    { type: 'tool', tool: 'db.query' },
  ]);
  expect(await offered({ kind: 'command', command: 'ls', cwd: shop, extras: ['network'] })).toEqual([]);
  expect(await offered({ kind: 'permission', permissions: ['all'] })).toEqual([]);
});

test("it counts the person's approvals, those in a worktree that is gone too, and answers what waits", async () => {
  const { git, shop, worktree, impostor, puppet, sessionIn, offer } = await startInRepository();
  const [main, linked, stranger] = [
    await sessionIn(shop),
    await sessionIn(worktree),
    await sessionIn(impostor),
  ];
  await linked.decide(
    'approve',
    'npm test',
    `cd ${worktree} && npm test 2>&1 | tail`,
    'npm test && make',
    'npm run lint',
  );
  await stranger.decide('approve', 'npm test');
  await git('-C shop worktree remove --force ../worktree');
  await main.decide('approve', 'npm test a');
  const [request, alike] = [await main.run('npm test'), await (await sessionIn(shop)).run('npm test b')];
  const elsewhere = await stranger.run('npm test');

  const covers = [prefix('npm test')];
  expect(await offer(request)).toEqual({ covers, repo: shop, approvedBefore: 3, waiting: [alike.id] });
  const made = await puppet.handle('grant/always', { request: request.id, digest: request.digest, covers });
  expect(made).toEqual(puppet.overview().grants);
  expect(await puppet.handle('ledger/list', { limit: 2 })).toMatchObject([
    { request: { id: alike.id }, by: 'grant' },
    { request: { id: request.id }, by: 'person', decision: 'approved' },
  ]);
  expect(puppet.supervisor().inbox()).toMatchObject([{ id: elsewhere.id }]);
});

test('nothing is done if the request or the offer is not what was shown', async () => {
  const { shop, puppet, sessionIn, stand } = await startInRepository();
  const { run, open } = await sessionIn(shop);
  const { id, digest } = await run('npm test && make');
  const shown = { request: id, digest, covers: [prefix('npm test'), exact('make')] };
  const always = (change) => puppet.handle('grant/always', { ...shown, ...change });
  for (const change of [
    { digest: 'other' },
    { covers: [prefix('npm')] },
    { notAfter: -1 },
    { request: 'gone' },
  ])
    await expect(always(change)).rejects.toMatchObject({ code: 'conflict' });
  await stand(exact('make'));
  await expect(always({})).rejects.toThrow('The offer has changed');
  await puppet.handle('grant/pause', { paused: true });
  await expect(always({ covers: [] })).rejects.toThrow('as grants are paused');
  expect(open()).toMatchObject([ASKED]);
  expect(puppet.overview().grants).toHaveLength(1);
});

test('suggestions are what was approved again and again, and never denied, dangerous or granted', async () => {
  const { shop, worktree, impostor, puppet, sessionIn, stand } = await startInRepository();
  const twice = (...lines: string[]) => [...lines, ...lines];
  await (await sessionIn(impostor)).decide('approve', ...twice('make'));
  const { decide } = await sessionIn(worktree);
  await decide('approve', 'npm test', 'npm test a', 'npm test b', 'ls', 'git add .', 'git commit -m A');
  await decide(
    'approve',
    ...twice('cargo test', 'rm -r build', 'pytest', 'make all', 'npm run a && npm run b'),
  );
  await decide('deny', 'cargo test --release');
  await stand(prefix('pytest'));
  await stand(prefix('make'), { deny: true });

  const suggested = await puppet.handle('grant/suggest', { repo: worktree });
  expect(suggested[0]).toEqual({ cover: prefix('npm test'), repo: shop, saved: 3 });
  expect(
    suggested
      .slice(1)
      .map(({ cover, saved }) => `${saved} ${cover.command}`)
      .sort(),
  ).toEqual(['2 git add && git commit', '2 npm run a && npm run b']);
  for (const { cover } of suggested) await stand(cover);
  expect(await puppet.handle('grant/suggest', {})).toEqual([
    { cover: exact('make'), repo: impostor, saved: 2 },
  ]);
});

test('what runs in a subfolder is proposed for the repository, which alone covers it', async () => {
  const { shop, puppet, sessionIn } = await startInRepository();
  const { raise, open } = await sessionIn(shop);
  const { id } = await raise({ kind: 'command', command: 'make', cwd: `${shop}/api` });
  await puppet.handle('grant/add', await puppet.handle('grant/propose', { request: id }));
  expect(open()).toEqual([]);
});

test('a host that is asked for can be proposed as a grant', async () => {
  const { shop, puppet, sessionIn } = await startInRepository();
  const { raise, open } = await sessionIn(shop);
  const { id } = await raise({ kind: 'domain', domain: 'example.com' });
  await puppet.handle('grant/add', await puppet.handle('grant/propose', { request: id }));
  expect(open()).toEqual([]);
});

test('the sessions go on while a long ledger is counted, and each approval counts once', async () => {
  const { shop, puppet, sessionIn, offer } = await startInRepository();
  const { decide, run } = await sessionIn(shop);
  await decide('approve', 'npm test');
  const store = puppet.store();
  const [entry] = store.ledger.list({ limit: 1 });
  store.transaction('crash', () => {
    for (let index = 1; index < 1200; index++) {
      const request = { ...entry.request, id: `past${index}`, command: `npm test case${index}` };
      store.ledger.append({ ...entry, request });
    }
  });
  const request = await run('npm test');
  let turns = 0;
  let ticker = setImmediate(function tick() {
    turns += 1;
    ticker = setImmediate(tick);
  });
  const offers = await Promise.all([offer(request), offer(request)]);
  clearImmediate(ticker);
  expect(offers.map(({ approvedBefore }) => approvedBefore)).toEqual([1200, 1200]);
  expect(turns).toBeGreaterThan(20);
});

test("the offer reads a line as the session's own shell would", async () => {
  const { root, shop, puppet, offer } = await startInRepository();
  const environment = { HOME: root, CDPATH: root };
  const { id } = await puppet.handle('session/create', { cwd: shop }, { environment });
  const command = 'cd api && npm test';
  await puppet.emitOn(id, STARTED, asks({ kind: 'command', command, cwd: shop }, 'k'));
  expect((await offer(puppet.supervisor().inbox()[0])).covers).toEqual([exact(command)]);
});
