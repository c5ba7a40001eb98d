import { expect, test } from 'vitest';
import { LIMITS } from '../../src/model/limits.ts';
import { useFakeCodex } from '../rig/fake-agent.ts';
import { createWorld } from '../rig/world.ts';

async function withFakeCodex(fault: string) {
  const world = await createWorld();
  useFakeCodex(world);
  const session = await world.start('a', fault);
  const replies = () =>
    (world.file('../replies.jsonl') ?? '')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { world, session, replies };
}

test.each([
  ['malformed', 'malformed'],
  ['oversized', 'larger than 64 MiB'],
])('a record that is %s is skipped with a notice, and the session goes on', async (fault, why) => {
  const { world } = await withFakeCodex(fault);
  await world.run('wait', 'a');
  const items = await world.items('a');
  expect(items).toContainEqual(
    expect.objectContaining({ kind: 'notice', text: expect.stringContaining(why) }),
  );
  expect(items.at(-1)).toMatchObject({ kind: 'text', text: 'after' });
});

test('a request to reach a host, which names no command, can be approved', async () => {
  const { world, replies } = await withFakeCodex('network');
  const request = await world.untilRequest('a');
  expect(request).toMatchObject({
    kind: 'domain',
    domain: 'registry.example',
    summary: 'wants to reach registry.example',
    extras: [],
  });
  await world.run('approve', request.id);
  await world.run('wait', 'a');
  expect(replies()).toEqual([{ id: 'network', result: { decision: 'accept' } }]);
});

test('a request of an unknown kind is shown, and can only be denied', async () => {
  const { world, replies } = await withFakeCodex('invented');
  const request = await world.untilRequest('a');
  expect(request).toMatchObject({
    kind: 'unknown',
    method: 'item/teleport/request',
    raw: expect.stringContaining('Mars'),
  });
  expect((await world.reeve(['approve', request.id])).stderr).toContain('can only be denied');
  expect(replies()).toEqual([]);

  await world.run('deny', request.id);
  await world.run('wait', 'a');
  expect(replies()).toMatchObject([{ id: 'invented', error: { code: -32601 } }]);
});

test('a field that Reeve does not know is shown with its request', async () => {
  const { world } = await withFakeCodex('new field');
  expect(await world.untilRequest('a')).toMatchObject({ kind: 'command', extras: ['asRoot: true'] });
});

test("a grandchild's request reaches the inbox, and a stranger's is left alone", async () => {
  const { world, replies } = await withFakeCodex('relatives');
  const request = await world.untilRequest('a');
  expect(await world.run('inbox')).toMatchObject([{ command: 'echo grandchild', subagent: 'grandchild' }]);
  await world.run('approve', request.id);
  await world.run('wait', 'a');
  expect(replies()).toEqual([{ id: 'grandchild', result: { decision: 'accept' } }]);
});

test('a flood of output reaches clients as head and tail, and stays whole in the store', async () => {
  const { world, session } = await withFakeCodex('flood');
  await world.start('b', 'new field');
  await world.untilRequest('b');
  await world.untilState('a', 'idle');

  const page = await (await world.connect()).call('transcript/page', { session: session.id, subagent: null });
  const { output } = page.items.find(({ kind }) => kind === 'command');
  expect(output.length).toBeLessThanOrEqual(LIMITS.itemPreviewLength);
  expect(output).toMatch(/^line 0 [\s\S]*left out[\s\S]*line 34999 \.+\n$/);
  const whole = (await world.items('a')).find(({ kind }) => kind === 'command');
  expect(whole.output.split('\n')).toHaveLength(35_001);
});

test('an interrupt frees a session whose turn ended in an unreadable record', async () => {
  const { world } = await withFakeCodex('unreadable end');
  await expect.poll(() => world.record('a')).toMatchObject({ session: { turn: { phase: 'running' } } });
  expect(await world.run('interrupt', 'a')).toMatchObject({ state: 'idle' });
});
