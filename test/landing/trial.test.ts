/** The checks of a landing, and the tree in which they run. */
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { checksFor } from '../../src/supervisor/landing/trial/checks.ts';
import { landingConfigOf } from '../../src/supervisor/landing/trial/config.ts';
import { tryCommit } from '../../src/supervisor/landing/trial/try-commit.ts';
import { startShop } from '../work/rig.ts';

const INSTALLS = 'mkdir deps && cp deps.lock deps/version && echo run >> "$HOME/set-ups"';
const CONFIG = `[worktrees]\ncopy = [".env"]\nsetup = '${INSTALLS}'\n[landing]\nsandbox = false\n`;

async function startTrials(config = CONFIG, folder = '') {
  const rig = await startShop({ config });
  const { shop, add, puppet, home } = rig;
  shop.commit('.gitignore', 'deps\ndist\n.env\n');
  shop.commit('deps.lock', '1');
  shop.commit('web/page.txt', 'page');
  shop.write('.env', 'first');
  const cart = await add('cart', { cwd: join(shop.path, folder) });
  const live = () => puppet.supervisor().runner(cart.id);
  return {
    ...rig,
    cart,
    live,
    /** Runs these on the session's head. */
    attempt: (...commands: string[]) =>
      tryCommit(
        { live: live(), signal: new AbortController().signal },
        { commit: cart.git('rev-parse', 'HEAD'), target: 'main', checks: checksFor(live(), commands) },
      ),
    /** Apart from the worktree's own. */
    setUps: () => readFileSync(join(home, 'set-ups'), 'utf8').split('\n').length - 2,
    trees: async () => (await rig.call('worktree/list', {})).checkTrees,
  };
}

test('a check sees that very commit, set up like a worktree, and its output is in the transcript', async () => {
  const { cart, shop, puppet, attempt } = await startTrials();
  cart.commit('a.txt', 'tried');
  cart.write('a.txt', 'not committed');
  const command = 'cat a.txt deps/version .env; git status --short; git diff --name-only main; exit 7';
  expect(await attempt(command, 'echo never')).toEqual({
    command,
    exitCode: 7,
    evidence: 'tried1firsta.txt\n',
  });
  const { items } = puppet.supervisor().transcripts.page({ session: cart.id, subagent: null });
  expect(items.slice(-2)).toMatchObject([
    { text: expect.stringContaining('outside any sandbox') },
    { text: command, status: 'failed', output: 'tried1firsta.txt\n' },
  ]);
  expect(shop.git('branch', '--format=%(refname:short)')).toBe('main\nreeve/cart');
  expect(shop.git('worktree', 'list').split('\n')).toHaveLength(2);
});

test('nothing that a check leaves reaches the next landing, or the repository', async () => {
  const { shop, attempt, setUps } = await startTrials();
  const before = [shop.state(), shop.git('for-each-ref'), shop.read('.git/config')];
  const mess = [
    'mkdir dist deps/cache && touch dist/old stray deps/cache/old && git init -q nested',
    'git update-index --skip-worktree a.txt && echo spoiled > a.txt && mv web moved && ln -s moved web',
    'git branch -f main HEAD~ && git tag made && git config user.name Other',
  ];
  expect(await attempt(mess.join(' && '))).toBeNull();
  const look = 'find . -name .git -prune -o ! -type d -print | LC_ALL=C sort; head -1 a.txt; git tag; false';
  expect((await attempt(look)).evidence.trim().split('\n')).toEqual([
    ...['./.env', './.gitignore', './a.txt', './deps.lock', './deps/version', './web/page.txt', 'one'],
  ]);
  expect(setUps()).toBe(1);
  expect([shop.state(), shop.git('for-each-ref'), shop.read('.git/config')]).toEqual(before);
});

test('one check may build for the next, but cannot mend the commit for it', async () => {
  const { attempt } = await startTrials();
  const failed = await attempt(
    'mkdir dist; echo built > dist/out; echo mended > a.txt',
    'cat dist/out; grep mended a.txt',
  );
  expect(failed).toMatchObject({ exitCode: 1, evidence: 'built\n' });
});

test('the set-up runs again only when what it needs or what it made has changed', async () => {
  const { cart, shop, attempt, setUps } = await startTrials(`${CONFIG}setup_inputs = ["schema"]`);
  await attempt('true');
  cart.commit('b.txt', 'new');
  expect([await attempt('test -e b.txt'), setUps()]).toEqual([null, 1]);
  cart.commit('deps.lock', '2');
  expect([await attempt('grep 2 deps/version && echo 3 > deps/version'), setUps()]).toEqual([null, 2]);
  expect([await attempt('grep 2 deps/version'), setUps()]).toEqual([null, 3]);
  shop.write('.env', 'second');
  expect([await attempt('grep second .env'), setUps()]).toEqual([null, 4]);
  cart.commit('schema/cart.sql', 'new');
  expect([await attempt('true'), setUps()]).toEqual([null, 5]);
  cart.git('rm', 'deps.lock');
  cart.git('commit', '-m', 'Lose the lock file');
  expect(await attempt('true')).toMatchObject({ command: INSTALLS, exitCode: 1 });
});

test('what a set-up builds from sources is never stale', async () => {
  const setup = 'mkdir dist && cat web/* > dist/all && echo run >> "$HOME/set-ups"';
  const { cart, attempt, setUps } = await startTrials(
    `[worktrees]\nsetup = '${setup}'\n[landing]\nsandbox = false\n`,
  );
  const built = async () => (await attempt('cat dist/all; false')).evidence;
  expect(await built()).toBe('page');
  cart.commit('web/page.txt', 'broken');
  expect(await built()).toBe('broken');
  cart.commit('web/second.md', ' twice');
  expect([await built(), setUps()]).toEqual(['broken twice', 3]);
});

test('the tree is made anew after a kill or a deletion, and goes when long unused', async () => {
  const { attempt, trees, call, puppet, shop } = await startTrials();
  await attempt('true');
  writeFileSync(join(dirname((await trees())[0].path), '.index.lock'), '');
  expect(await attempt('test -e deps/version')).toBeNull();
  rmSync((await trees())[0].path, { recursive: true });
  expect(await attempt('test -e deps/version')).toBeNull();

  const [tree] = await trees();
  expect(tree).toMatchObject({ repository: shop.path, target: 'main' });
  expect((await call('store/reclaim', { dryRun: false })).checkTrees).toEqual([]);
  puppet.clock.advance(15 * 86_400_000);
  expect((await call('store/reclaim', { dryRun: false })).checkTrees).toEqual([tree]);
  expect([await trees(), existsSync(tree.path)]).toEqual([[], false]);
});

test("the checks are the call's, the repository's and the goal's, each once, and the goal's pins guard them", async () => {
  const config = `[landing]\nchecks = ["false"]\nsquash = true\nsandbox = false\n[landing.in."~/my shop"]\nchecks = "test -d web"\npr = true`;
  const { cart, shop, live, attempt, puppet } = await startTrials(config, 'web');
  const criteria = ['test -e page.txt', 'true'].map((text) => ({ type: 'check', text }));
  await cart.call('goal/set', { draft: { objective: 'Fix', criteria, pins: ['page.txt'] } });
  expect(checksFor(live(), ['true']).map(({ command, from }) => [from, command])).toEqual([
    ['call', 'true'],
    ['repository', 'test -d web'],
    ['goal', 'test -e page.txt'],
  ]);
  expect(landingConfigOf(live()).defaults).toEqual({ squash: true, pullRequest: true });
  expect(() => checksFor(live(), ['echo "'])).toThrow('Check its quotes');

  shop.commit('web/page.txt', 'by the person');
  cart.git('merge', 'main');
  expect(await attempt()).toBeNull();
  cart.commit('page.txt', 'by the agent');
  await expect(attempt()).rejects.toThrow('The pinned file web/page.txt has changed');

  writeFileSync(puppet.paths.config, '[landing]\ncheck = "npm test"');
  expect(() => checksFor(live())).toThrow('checks');
});
