import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../../src/client/index.ts';
import { createWorld, FOREVER, gate } from '../rig/world.ts';

test('several sessions are waited for, listed, archived and removed at once', async () => {
  const held = gate();
  const world = await createWorld({ hang: [[FOREVER]], slow: [[held, { say: 'The walrus is fed.' }]] });
  const names = async (...flags: string[]) => (await world.run('ls', ...flags)).map(({ name }) => name);
  const blog = join(world.root, 'blog');
  mkdirSync(blog);
  mkdirSync(join(world.project, 'src'));
  await world.git('init');
  await world.start('busy', 'hang');
  await world.start('cart', 'slow');
  await world.run('new', '--name', 'post', '--cwd', blog);

  expect(await world.reeve(['wait', '--any', 'busy', 'cart', '--timeout', '100ms'])).toMatchObject({
    exitCode: 4,
    stdout: 'Still at work: busy, cart.',
  });
  const first = world.run('wait', '--any', 'busy', 'cart', '--timeout', '1h');
  held.open();
  expect(await first).toMatchObject({ name: 'cart', repo: world.project, archived: false, pinned: false });
  expect(await world.reeve(['wait', 'cart', 'busy', '--timeout', '100ms'])).toMatchObject({
    exitCode: 4,
    stdout: 'cart is idle.\nbusy is still working.',
  });
  expect((await world.reeve(['wait', '--any', '--timeout', '100ms'])).stdout).toBe('Still at work: busy.');

  expect((await world.reeve(['ls'])).stdout).toMatch(/REPOSITORY.* project .* project .* blog /s);
  expect((await world.reeve(['ls', '--repo', '.'])).stdout).not.toContain('REPOSITORY');
  expect(await names('--repo', 'src')).toEqual(['busy', 'cart']);
  expect(await names('--repo', 'src', '--state', 'idle')).toEqual(['cart']);
  expect((await world.reeve(['ls', '--repo', 'nowhere'])).stderr).toContain('There is no directory');

  const partly = await world.reeve(['archive', 'busy', 'cart', 'post', '--json']);
  expect(partly).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('busy is still at work') });
  expect(JSON.parse(partly.stdout)).toMatchObject([
    { name: 'busy', error: { code: 'conflict' } },
    { name: 'cart', archived: true },
    { name: 'post', archived: true },
  ]);
  expect([await names(), await names('--archived')]).toEqual([['busy'], ['cart', 'post']]);
  const offered = (...words: string[]) => world.reeve(['completion', 'bash', '--', ...words]);
  expect((await offered('stop', '')).stdout).toBe('busy');
  expect((await offered('unarchive', 'cart', '')).stdout).toBe('post');
  expect(await world.run('status')).toMatchObject({ working: 1, idle: 0 });
  expect(await world.run('search', 'walrus')).toMatchObject([{ name: 'cart' }]);
  expect((await world.reeve(['unarchive', 'post'])).stdout).toBe('Brought back post.');
  await world.run('send', 'cart', 'hello');
  expect(await world.run('wait', 'cart')).toMatchObject({ archived: false });

  const client = await connect({ env: world.env });
  await client.archive('post');
  expect(await client.sessions({ archived: true })).toMatchObject([{ name: 'post' }]);
  await client.unarchive('post');
  expect(await client.sessions()).toHaveLength(3);
  client.close();

  expect(await world.reeve(['rm', 'cart', 'pots'])).toMatchObject({ exitCode: 1, stdout: '' });
  expect((await world.reeve(['stop', 'busy', 'cart', 'busy'])).stdout).toBe('Stopped busy.\nStopped cart.');
  expect((await world.reeve(['wait', 'post', 'cart'])).exitCode).toBe(1);
  expect((await world.reeve(['wait', '--any'])).stderr).toContain('No session is at work');
  await world.run('rm', 'busy', 'cart');
  expect(await names()).toEqual(['post']);
});
