import { expect, test } from 'vitest';
import { startPuppet } from '../rig/puppet.ts';
import { createWorld } from '../rig/world.ts';

test('search finds messages, answers and output in all sessions, and forgets a removed one', async () => {
  const world = await createWorld({
    'the Clock': [[{ run: 'echo "skewed $((6 * 7))"' }], [{ say: 'A clockSkew fault' }]],
  });
  const { id } = await world.start('a', 'fix the Clock');
  await world.run('wait', 'a');
  await world.start('b', 'another clock');
  await world.run('wait', 'b');

  expect(await world.run('search', 'CLOCK')).toMatchObject([
    { name: 'b', kind: 'message', text: 'another clock' },
    { session: id, kind: 'text', text: 'A clockSkew fault' },
    { session: id, kind: 'message' },
  ]);
  expect(await world.run('search', '42', 'skew')).toMatchObject([{ kind: 'command', text: 'skewed 42' }]);
  await world.run('rm', 'a');
  expect(await world.run('search', 'clock')).toMatchObject([{ name: 'b' }]);
});

test.each([
  '"quoted"',
  'a AND b',
  'NEAR(x y)',
  "it's",
  'col:umn*',
  '-1%_',
  '漢字',
  'É',
  'nul\0here',
  '\ud83d lone',
])('a query is text, never syntax: %j', async (query) => {
  const puppet = await startPuppet();
  const says = (id, text) => ({
    type: 'item',
    item: { kind: 'text', id, subagent: null, status: 'done', text },
  });
  await puppet.emit(says('hit', `before ${query.toLowerCase()} after`), says('miss', 'other'));
  const hits = await puppet.call('item/search', { query, limit: 10 });
  expect(hits.map(({ seq }) => seq)).toEqual([puppet.items()[0].seq]);
});

test('a replaced item is found by its new text only, and a search goes on from an earlier hit', async () => {
  const puppet = await startPuppet();
  const says = (id, text) => ({
    type: 'item',
    item: { kind: 'text', id, subagent: null, status: 'done', text },
  });
  await puppet.emit(says('a', 'stale'), says('a', 'fresh one'), says('b', 'fresh two'));
  expect(await puppet.call('item/search', { query: 'stale', limit: 10 })).toEqual([]);
  const transcript = { session: puppet.session, subagent: null };
  const [newest] = await puppet.call('item/search', { query: 'fresh', transcript, limit: 1 });
  const older = await puppet.call('item/search', {
    query: 'fresh',
    transcript,
    before: newest.seq,
    limit: 9,
  });
  expect([newest, ...older].map(({ excerpt }) => excerpt)).toEqual(['fresh two', 'fresh one']);
});
