import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { sessionJson } from '../../src/client/json.ts';
import { isReadyToLand, needOf } from '../../src/model/need.ts';
import { eventually, startForge, testWithGh } from './rig.ts';

testWithGh(
  'pushed branches share a call, which backs off at a rate limit and goes on after a crash',
  async () => {
    const { add, forge, pass, puppet, crash, followUps } = await startForge();
    const [cart, login] = [await add('cart'), await add('login')];
    await pass(30);
    expect(forge.calls).toEqual([]);

    for (const session of [cart, login]) {
      session.commit('more.txt', 'more\n');
      session.git('push', 'origin', session.branch);
    }
    const pull = forge.open(cart.branch);
    // Of an earlier session with that name.
    forge.open(login.branch, { state: 'MERGED', closedAt: -1000 });
    await pass(1);
    expect(forge.calls).toEqual(['RepositoryInfo', 'PullRequestsOfBranches']);
    expect(sessionJson(cart.session()).pullRequest).toMatchObject({
      number: 1,
      state: 'open',
      checks: 'none',
    });
    expect(login.session().pullRequest).toBeUndefined();

    forge.refusal = { status: 403, body: { message: 'API rate limit exceeded' } };
    forge.calls.length = 0;
    await pass(15);
    expect(forge.calls).toHaveLength(1);
    await pass(30);
    expect(forge.calls).toHaveLength(2);
    expect(cart.notices()).toContain('rate limit is reached');

    forge.refusal = null;
    pull.failsAt = () => true;
    await cart.call('session/archive', { archived: true });
    await crash();
    await pass(1);
    expect(cart.session().activity).toBe('Pull request #1: open, checks failing');
    expect(needOf(cart.record())).toBe('failure');
    expect(puppet.alerts.at(-1)).toBe('needs-you');
    expect(followUps()).toEqual([]);
  },
);

testWithGh('squashed at the forge, work has landed, and what came after its head is kept', async () => {
  const { add, forge, pass, shop, remote } = await startForge();
  const [cart, login] = [await add('cart'), await add('login')];
  const before = shop.state();
  expect(await cart.land()).toMatchObject({ outcome: 'pull-request' });
  expect(isReadyToLand(cart.session())).toBe(false);
  await login.land({ squash: true });
  login.write('later.txt', 'later\n');
  // A reviewer's suggestion, which this machine has never seen.
  const suggested = remote('commit-tree', `${cart.branch}^{tree}`, '-p', cart.branch, '-m', 'Suggested');
  remote('update-ref', `refs/heads/${cart.branch}`, suggested);
  const [commit] = forge.pulls.map(forge.squash);
  await pass(1);

  await eventually(() => cart.session().archived).toBe(true);
  expect(cart.session().landed).toMatchObject({ commit, target: 'main', pullRequest: forge.pulls[0].url });
  expect(existsSync(cart.path)).toBe(false);
  expect(login.session().landed).toMatchObject({ pullRequest: forge.pulls[1].url });
  expect(login.notices()).toContain('has work that #2 lacked');
  expect(login.read('later.txt')).toBe('later\n');
  expect(shop.state()).toEqual(before);

  forge.calls.length = 0;
  await pass(30);
  expect(forge.calls).toEqual([]);
});

testWithGh(
  'a session that was never pushed rests in the store, and is followed once it is asked for',
  async () => {
    const { add, forge, pass, puppet, crash } = await startForge();
    const cart = await add('cart');
    await eventually(() => cart.session().state).toBe('idle');
    await cart.call('session/stop');
    const isDormant = () =>
      puppet
        .store()
        .records.list()
        .find(({ id }) => id === cart.id).dormantState !== null;
    await eventually(isDormant).toBe(true);

    cart.commit('more.txt', 'more\n');
    cart.git('push', 'origin', cart.branch);
    forge.open(cart.branch);
    await crash();
    expect(cart.record().session.pullRequest).toBeUndefined();
    await pass(1);
    expect(cart.session().pullRequest).toMatchObject({ number: 1 });
    await eventually(isDormant).toBe(false);
  },
);

testWithGh(
  "a renamed branch is followed, and so is a checkout's if it holds the session's work",
  async () => {
    const { add, forge, pass, shop } = await startForge();
    const [cart, login] = [await add('cart'), await add('login', { worktree: false })];
    await pass(1);
    function publish(own, branch: string, file: string) {
      own.commit(file, 'published\n');
      own.git('push', 'origin', branch);
      return forge.open(branch);
    }
    cart.git('branch', '--move', 'feature/cart');
    const renamed = publish(cart, 'feature/cart', 'cart.txt');
    shop.git('switch', '--create', 'unrelated');
    publish(shop, 'unrelated', 'other.txt');
    await pass(1);
    expect([cart.session().pullRequest?.url, login.session().pullRequest]).toEqual([renamed.url, undefined]);

    shop.git('switch', '--create', 'login', 'main');
    const plain = publish(shop, 'login', 'login.txt');
    await pass(1);
    expect(login.session().pullRequest).toMatchObject({ url: plain.url, state: 'open' });

    shop.git('switch', 'main');
    for (const pull of [renamed, plain]) forge.squash(pull);
    await pass(2);
    await eventually(() => cart.session().archived).toBe(true);
    expect([existsSync(cart.path), login.session().landed?.pullRequest]).toEqual([false, plain.url]);
    expect(login.session().landing).toMatchObject({ phase: 'ended', result: { outcome: 'landed' } });
  },
);
