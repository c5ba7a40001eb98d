/** A goal is verified for the files on which its checks passed, and for no others. */
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startShop } from '../work/rig.ts';
import { check } from './rig.ts';

async function startVerified() {
  const { add, puppet, shop } = await startShop();
  shop.commit('.gitignore', 'dist\n');
  shop.commit('old.txt', 'old');
  const cart = await add('cart');
  async function playTurn(work: () => void) {
    await expect.poll(() => cart.session().turn).not.toBeNull();
    const { id, message } = cart.session().turn;
    await puppet.emitOn(cart.id, { type: 'turn-started' }, { type: 'delivered', message });
    work();
    const item = { kind: 'text', id: `said-${id}`, subagent: null, status: 'done', text: 'GOAL: done' };
    await puppet.emitOn(
      cart.id,
      { type: 'item', item },
      { type: 'turn-ended', outcome: { status: 'completed' } },
    );
  }
  await cart.call('goal/set', {
    draft: { objective: 'Fix', criteria: [check('test -e done')], unsandboxed: true },
  });
  await playTurn(() => {
    cart.write('done', 'yes', 0o755);
    cart.write('a.txt', 'changed');
    rmSync(join(cart.path, 'old.txt'));
    symlinkSync('done', join(cart.path, 'link'));
  });
  await expect.poll(() => cart.session().goal.state).toBe('verified');
  const isStale = () => cart.session().goal.stale ?? false;
  async function isShownStale() {
    await cart.call('goal/archive', { refresh: true });
    return isStale();
  }
  return { cart, playTurn, isStale, isShownStale };
}

test("the person's edit makes it stale and merging says so; a commit or an ignored file does not", async () => {
  const { cart, isShownStale } = await startVerified();
  cart.write('dist/out', 'built');
  await cart.call('work/commit');
  expect(await isShownStale()).toBe(false);
  cart.write('a.txt', 'edited');
  expect(await isShownStale()).toBe(true);
  expect(cart.session().activity).toContain('(stale)');
  cart.write('a.txt', 'changed');
  expect((await cart.call('work/landing')).unverified).toBeUndefined();
  cart.write('more.txt', '');
  expect(await cart.call('work/merge')).toMatchObject({
    outcome: 'merged',
    unverified: 'Its files have changed since its goal was verified.',
  });
});

test('a later turn makes it stale unasked, and a command that puts the files back makes it fresh', async () => {
  const { cart, playTurn, isStale } = await startVerified();
  await cart.call('message/send', { text: 'One more thing', mode: 'steer' });
  await playTurn(() => cart.write('more.txt', 'more'));
  await expect.poll(isStale).toBe(true);
  await cart.call('shell/run', { command: 'rm more.txt' });
  await expect.poll(isStale).toBe(false);
  expect(cart.session().goal.reason).toBe('All of its criteria passed.');
});
