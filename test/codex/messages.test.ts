import { expect, test } from 'vitest';
import { createWorld, FOREVER, gate } from '../rig/world.ts';

test.each(['gpt-5.5', 'gpt-6.3-astra'])('a steer joins the running turn on %s', async (model) => {
  const world = await createWorld({ work: [[{ say: 'Starting' }, FOREVER]] });
  await world.start('a', 'work', '--model', model);
  await world.untilModelHears('work');
  await world.run('send', 'a', 'go left');
  await world.run('wait', 'a');
  expect(world.heard()).toEqual(['work', 'go left']);
  expect((await world.run('show', 'a')).messages[1]).toMatchObject({ mode: 'steer', delivery: 'delivered' });
});

test('a steer counts as delivered only once Codex echoes it', async () => {
  const world = await createWorld({ work: [[{ run: 'true', because: 'why' }]] });
  await world.start('a', 'work');
  const request = await world.untilRequest('a');
  await world.run('send', 'a', 'go left');
  expect(await world.deliveries('a')).toMatchObject({ 'go left': 'sent' });
  await world.run('approve', request.id);
  await world.run('wait', 'a');
  expect(await world.deliveries('a')).toMatchObject({ 'go left': 'delivered' });
});

test('an interrupt holds the steer that it swallowed and the follow-ups, until they are released', async () => {
  const world = await createWorld({ work: [[{ run: 'touch x', because: 'why' }]] });
  await world.start('a', 'work');
  await world.untilRequest('a');
  await world.run('send', 'a', 'later', '--follow-up');
  await world.run('send', 'a', 'go left');
  await world.run('interrupt', 'a');

  expect(await world.run('inbox')).toEqual([]);
  expect(await world.deliveries('a')).toEqual({ work: 'delivered', later: 'held', 'go left': 'held' });
  expect((await world.reeve(['wait', 'a'])).exitCode).toBe(3);
  expect(await world.items('a')).toContainEqual(
    expect.objectContaining({ text: 'touch x', status: 'interrupted' }),
  );

  await world.run('send', 'a', 'instead');
  await world.untilModelHears('instead');
  await world.untilState('a', 'idle');
  expect(world.heard()).toEqual(['work', 'instead']);

  await world.run('resume', 'a');
  await world.run('wait', 'a');
  expect(world.heard()).toEqual(['work', 'instead', 'go left', 'later']);
  expect(world.file('x')).toBeNull();
});

test('follow-ups can be edited, reordered and removed, and go out in order, one turn each', async () => {
  const { until, open } = gate();
  const world = await createWorld({ work: [[{ until }, { say: 'Done' }]] });
  await world.start('a', 'work');
  const ids = [];
  for (const text of ['one', 'two', 'three', 'four'])
    ids.push((await world.run('send', 'a', text, '--follow-up')).id);
  await world.run('queue', 'edit', 'a', ids[0], 'first');
  await world.run('queue', 'rm', 'a', ids[1]);
  const queue = await world.run('queue', 'move', 'a', ids[3], 'up');
  expect(queue.map(({ text }) => text)).toEqual(['first', 'four', 'three']);

  open();
  await world.run('wait', 'a');
  expect(world.calls.map(({ messages }) => messages.at(-1))).toEqual(['work', 'first', 'four', 'three']);
});

test('a promoted follow-up steers the turn without interrupting it', async () => {
  const world = await createWorld({ work: [[{ say: 'Starting' }, FOREVER]] });
  await world.start('a', 'work');
  await world.untilModelHears('work');
  const { id } = await world.run('send', 'a', 'now', '--follow-up');
  await world.run('queue', 'steer', 'a', id);
  await world.run('wait', 'a');
  const items = await world.items('a');
  expect(items).toContainEqual(expect.objectContaining({ kind: 'message', text: 'now', mode: 'steer' }));
  expect(items.filter(({ kind }) => kind === 'notice')).toEqual([]);
});

test('steers sent as turns end are each delivered once, in order', async () => {
  const world = await createWorld();
  const { id } = await world.start('a', 'm0');
  const connection = await world.connect();
  const texts = Array.from({ length: 25 }, (_, index) => `m${index}`);
  for (const text of texts.slice(1)) {
    const callsBefore = world.calls.length;
    await connection.call('message/send', { session: id, text, mode: 'steer' });
    await expect.poll(() => world.calls.length, { interval: 1 }).toBeGreaterThan(callsBefore);
  }
  await world.run('wait', 'a');
  expect(world.heard()).toEqual(texts);
});
