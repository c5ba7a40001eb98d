import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, gate } from '../rig/world.ts';

test('after kill -9 the same request can be approved, the turn finishes, and the follow-up runs once', async () => {
  const world = await createWorld({
    work: [[{ run: 'echo approved >> log', because: 'why' }], [{ say: 'Finished' }]],
    later: [[{ run: 'echo later >> log' }]],
  });
  await world.start('a', 'work');
  const request = await world.untilRequest('a');
  await world.run('send', 'a', 'later', '--follow-up');
  await world.killSupervisor();

  expect(await world.run('inbox')).toEqual([request]);
  await world.run('approve', request.id);
  await world.run('wait', 'a');
  expect(world.file('log')).toBe('approved\nlater\n');
  expect(world.heard()).toEqual(['work', 'later']);
  expect((await world.items('a')).map(({ text }) => text)).toEqual([
    'work',
    'echo approved >> log',
    'Finished',
    'later',
    'echo later >> log',
    'OK',
  ]);
});

test("a waiting edit keeps its diff, a sub-agent's request its place, and a sent steer arrives once", async () => {
  const world = await createWorld({
    work: [[{ delegate: 'the chore', name: 'chore' }], [{ create: 'a.txt', content: 'a\n' }]],
    'the chore': [[{ run: 'touch by-child', because: 'why' }]],
  });
  await world.start('a', 'work', '--access', 'read-only');
  await expect.poll(() => world.run('inbox')).toHaveLength(2);
  await world.run('send', 'a', 'a steer');
  const inbox = await world.run('inbox');
  await world.killSupervisor();

  expect((await world.reeve(['wait', 'a'])).exitCode).toBe(3);
  expect(await world.run('inbox')).toEqual(inbox);
  for (const { id } of inbox) await world.run('approve', id);
  await world.run('wait', 'a');
  expect([world.file('a.txt'), world.file('by-child')]).toEqual(['a\n', '']);
  expect(world.calls.findLast(({ messages }) => messages[0] === 'work').messages).toEqual([
    'work',
    'a steer',
  ]);
});

test('what an agent did and asked while no supervisor ran is caught up', async () => {
  const { until, open } = gate();
  const world = await createWorld({
    finish: [[{ until }, { say: 'Unheard' }]],
    ask: [[{ until }, { create: 'a.txt', content: 'a\n' }]],
  });
  await world.start('a', 'finish');
  await world.start('b', 'ask', '--access', 'read-only');
  await expect.poll(() => world.calls).toHaveLength(2);
  await world.run('send', 'a', 'later', '--follow-up');
  await world.killSupervisor();
  open();

  await world.run('wait', 'a');
  expect((await world.items('a')).map(({ text }) => text)).toEqual(['finish', 'Unheard', 'later', 'OK']);
  expect(await world.untilRequest('b')).toMatchObject({ kind: 'edit', diff: expect.stringContaining('+a') });
});

test('when the agent died too, its request is withdrawn and the queue is held', async () => {
  const world = await createWorld({ work: [[{ run: 'touch x', because: 'why' }]] });
  await world.start('a', 'work');
  const request = await world.untilRequest('a');
  await world.run('send', 'a', 'later', '--follow-up');
  await world.killSupervisor();
  await world.killAgents();

  expect((await world.reeve(['wait', 'a'])).exitCode).toBe(3);
  expect((await world.reeve(['approve', request.id])).stderr).toContain('already withdrawn');
  expect(await world.deliveries('a')).toEqual({ work: 'delivered', later: 'held' });
  expect(world.file('x')).toBeNull();
});

test('a repeated call takes effect once, also across a restart', async () => {
  const world = await createWorld();
  const { id: session } = await world.run('new', '--name', 'a');
  const send = async () =>
    (await world.connect()).call('message/send', { session, text: 'once', mode: 'follow-up' }, 'call-1');
  const first = await send();
  await world.run('wait', 'a');
  await world.killSupervisor();
  await world.run('daemon', 'start');
  expect(await send()).toEqual(first);
  await world.run('wait', 'a');
  expect((await world.run('show', 'a')).messages).toMatchObject([{ id: first.id }]);
});

test('a session resumed from another PATH stays with the server that has its conversation', async () => {
  const world = await createWorld();
  await world.start('bystander', 'hello');
  await world.start('a', 'first');
  await world.run('wait', 'a');
  await world.run('stop', 'a');
  world.env.PATH += ':/opt/venv/bin';
  await world.run('send', 'a', 'second');
  await world.run('wait', 'a');
  expect(world.heard()).toEqual(['first', 'second']);
});

test('work whose directory went away during a crash can still be stopped', async () => {
  const world = await createWorld({ work: [[{ run: 'sleep 606' }]] });
  const sleepers = () => world.processes().filter(({ command }) => command.startsWith('sleep 606'));
  const cwd = join(world.root, 'doomed');
  mkdirSync(cwd);
  await world.start('a', 'work', '--cwd', cwd);
  await expect.poll(sleepers).toHaveLength(1);
  await world.killSupervisor();
  renameSync(cwd, `${cwd}-moved`);
  await world.run('stop', 'a');
  await expect.poll(sleepers).toEqual([]);
});

test('a sub-agent that finished while no supervisor ran is shown as done', async () => {
  const { until, open } = gate();
  const world = await createWorld({
    work: [[{ delegate: 'the chore', name: 'chore' }]],
    'the chore': [[{ until }, { run: 'touch done' }]],
  });
  await world.start('a', 'work');
  await expect.poll(() => world.record('a')).toMatchObject({ session: { turn: null, workingSubagents: 1 } });
  await world.killSupervisor();
  open();
  await expect
    .poll(() => world.calls.at(-1))
    .toMatchObject({ messages: ['the chore'], toolResults: [expect.anything()] });
  await world.run('wait', 'a');
  expect(await world.items('a')).toContainEqual(
    expect.objectContaining({ kind: 'subagent', status: 'done' }),
  );
});
