import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';

test.each(['codex', 'claude', 'opencode'])(
  'a session of %s that has landed shows its work, is forked, and takes a message in a new worktree',
  async (agent) => {
    const world = await createWorld({
      'Write the cart': [[{ run: 'echo cart > cart.txt' }]],
      'Now copy the prices': [[{ run: 'cat cart.txt prices.txt > copy.txt' }]],
    });
    writeFileSync(join(world.root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
    await world.git('init', '--initial-branch', 'main');
    await world.git('commit', '--allow-empty', '--message', 'Start');
    await world.start(
      'cart',
      'Write the cart',
      '--agent',
      agent,
      '--worktree',
      '--access',
      'full',
      '--approvals',
      'never',
    );
    await world.run('wait', 'cart');
    const { cwd } = (await world.record('cart')).session;
    await world.run('land', 'cart', '--squash');
    expect([existsSync(cwd), (await world.record('cart')).session.state]).toEqual([false, 'idle']);

    writeFileSync(join(world.project, 'prices.txt'), 'prices\n');
    await world.git('add', 'prices.txt');
    await world.git('commit', '--message', 'Add prices');
    const { stdout: diff } = await world.reeve(['diff', 'cart']);
    expect([diff.includes('+cart'), diff.includes('prices')]).toEqual([true, false]);
    expect(await world.run('turns', 'cart')).toHaveLength(1);
    for (const command of ['shell', 'rewind'])
      expect((await world.reeve([command, 'cart'])).stderr).toContain('cart has landed on main as ');

    await world.run('fork', 'cart', '--name', 'twin');
    await world.run('send', 'twin', 'Now copy the prices');
    await world.run('wait', 'twin');
    const twin = (await world.record('twin')).session;
    expect([readFileSync(join(twin.cwd, 'copy.txt'), 'utf8'), existsSync(cwd)]).toEqual([
      'cart\nprices\n',
      false,
    ]);

    await world.run('send', 'cart', 'Now copy the prices');
    await world.run('wait', 'cart');
    await world.untilModelHears('You are in a fresh one at the same path, from main as it is now');
    expect(readFileSync(join(cwd, 'copy.txt'), 'utf8')).toBe('cart\nprices\n');
    expect((await world.run('diff', 'cart')).files.map(({ path }) => path)).toEqual(['copy.txt']);
  },
);

test('a rewind calls a landing off, and a session that has landed is handed off and takes a goal', async () => {
  const world = await createWorld({
    'Write the cart': [[{ run: 'echo cart > cart.txt' }]],
    'Spoil it': [[{ run: 'echo spoiled > cart.txt' }]],
  });
  writeFileSync(join(world.root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
  world.configure('[landing]\nsandbox = false\n');
  await world.git('init', '--initial-branch', 'main');
  await world.git('commit', '--allow-empty', '--message', 'Start');
  const unasked = ['--access', 'full', '--approvals', 'never'];
  await world.start('cart', 'Write the cart', '--agent', 'codex', '--worktree', ...unasked);
  await world.run('wait', 'cart');
  await world.run('send', 'cart', 'Spoil it');
  await world.run('wait', 'cart');
  const landing = async () => (await world.record('cart')).session.landing;
  const cancelled = world.reeve(['land', 'cart', '--check', 'sleep 600']);
  await expect.poll(async () => (await landing())?.check).toBeDefined();
  await world.run('rewind', 'cart');
  expect([(await cancelled).stdout, world.file('cart.txt')]).toEqual([
    expect.stringContaining('was rewound'),
    null,
  ]);
  await world.run('land', 'cart');
  expect(world.file('cart.txt')).toBe('cart\n');

  const successor = await world.run('handoff', 'cart', '--agent', 'codex', '--name', 'next', '--yes');
  await world.run('wait', 'next');
  expect(readFileSync(join(successor.cwd, 'cart.txt'), 'utf8')).toBe('cart\n');

  await world.run('goal', 'set', 'cart', 'Keep the cart', '--check', 'test -e cart.txt', '--no-sandbox');
  // The model never says that it is done, so the goal pauses.
  const { goal } = JSON.parse((await world.reeve(['wait', 'cart', '--json'])).stdout);
  expect(goal.criteria).toMatchObject([{ passed: true }]);
});
