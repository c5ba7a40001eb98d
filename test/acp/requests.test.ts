import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createFakeWorld } from './fake-world.ts';

async function askedBy(act: string, ...flags: string[]) {
  const world = await createFakeWorld();
  await world.play(act, ...flags);
  return { world, request: await world.untilRequest('a') };
}

test.each([
  ['approve', 'allow_once'],
  ['deny', 'reject_once'],
])('to %s picks the option that counts once', async (decision, optionId) => {
  const { world, request } = await askedBy('command');
  await world.run(decision, request.id);
  await world.run('wait', 'a');
  expect(world.replies()).toMatchObject([{ result: { outcome: { outcome: 'selected', optionId } } }]);
});

test('a request with no option that counts once can only be denied, even with full access', async () => {
  const { world, request } = await askedBy('only always', '--access', 'full');
  expect(request.kind).toBe('unknown');
  expect((await world.reeve(['approve', request.id])).stderr).toContain('can only be denied');
  await world.run('deny', request.id);
  await world.run('wait', 'a');
  expect(world.replies()).toMatchObject([{ result: { outcome: { outcome: 'cancelled' } } }]);
});

test('an unknown method is refused at once, with one notice', async () => {
  const world = await createFakeWorld();
  await world.play('invented');
  await world.run('wait', 'a');
  expect(world.replies()).toMatchObject([{ error: { code: -32601 } }, { error: { code: -32601 } }]);
  expect(await world.texts('notice')).toEqual([expect.stringMatching(/^Refused .* session\/teleport$/)]);
});

test('with full access, a command that cannot be read goes to the person once there is a deny grant', async () => {
  const world = await createFakeWorld();
  await world.play('unreadable', '--access', 'full');
  await world.run('wait', 'a');
  await world.run('grant', 'add', '--deny', '--command', 'rm', '--prefix', '--session', 'a', '--for', '1h');
  await world.run('send', 'a', 'unreadable');
  expect(await world.untilRequest('a')).toMatchObject({
    whyAsked: { text: expect.stringContaining('cannot read this command') },
  });
  expect(world.replies()).toMatchObject([{ result: { outcome: { optionId: 'allow_once' } } }]);
});

test("workspace approves no edit to an agent's settings", async () => {
  const world = await createFakeWorld();
  await world.play('edit settings');
  await expect.poll(world.replies).toMatchObject([{ id: 5 }]);
  expect(await world.run('inbox')).toHaveLength(5);
});

test('a diff of a part of a file has the lines of the whole', async () => {
  const world = await createFakeWorld();
  writeFileSync(join(world.project, 'a.txt'), 'a\nb\nc\n');
  await world.play('fragment', '--approvals', 'strict');
  expect(await world.untilRequest('a')).toMatchObject({ diff: expect.stringContaining('@@ -3,1 +3,1 @@') });
});

test("Cline's list of commands is read as commands, with their output and exit code", async () => {
  const world = await createFakeWorld({ offers: ['name=cline'] });
  await world.play('several commands', '--access', 'full');
  await world.run('wait', 'a');
  expect(await world.items('a')).toContainEqual(
    expect.objectContaining({ text: 'ls\nrm x', output: 'a.txt\nNo such file', exitCode: 1 }),
  );
});

test('output and an exit code that come beside the protocol are shown', async () => {
  const world = await createFakeWorld();
  await world.play('stream output', '--access', 'full');
  await world.run('wait', 'a');
  expect(await world.items('a')).toContainEqual(
    expect.objectContaining({ status: 'failed', output: 'one\ntwo\n', exitCode: 3 }),
  );
});

test('fields that Reeve does not know are shown with their request', async () => {
  const { request } = await askedBy('new fields');
  expect(request).toMatchObject({ command: 'ls', extras: ['asRoot: true', 'ttl: 1', 'host: "prod"'] });
});

test('a command that comes as words is quoted, and shown with its directory', async () => {
  const { world, request } = await askedBy('words');
  expect(request).toMatchObject({ command: `rm 'a b' 'it'\\''s'`, cwd: join(world.project, 'src') });
});

test('a command whose directory comes late is asked about again', async () => {
  const { world } = await askedBy('late directory');
  await expect.poll(() => world.run('inbox')).toMatchObject([{ command: 'touch x', cwd: '/elsewhere' }]);
  await world.run('approve', (await world.untilRequest('a')).id);
  await world.run('wait', 'a');
  expect(world.replies()).toMatchObject([{ result: { outcome: { optionId: 'allow_once' } } }]);
});

test('an edit that touches a file beyond its diff goes to the person', async () => {
  const { request } = await askedBy('hidden file');
  expect(request).toMatchObject({ kind: 'edit', extras: ['touches /elsewhere/b.txt'] });
});

test('a request that the agent takes back leaves the inbox', async () => {
  const world = await createFakeWorld();
  await world.play('taken back');
  await world.untilState('a', 'idle');
  expect(await world.texts('notice')).toEqual(['The agent withdrew the request to run touch x']);
});

test('the same request from a new process is not taken as decided', async () => {
  const { world, request } = await askedBy('command');
  await world.run('approve', request.id);
  await world.run('wait', 'a');
  await world.run('stop', 'a');
  await world.run('send', 'a', 'command');
  expect(await world.untilRequest('a')).toMatchObject({ command: 'touch x' });
  expect(world.replies()).toHaveLength(1);
});

test('a form is answered with values of its own types', async () => {
  const { world, request } = await askedBy('form');
  await world.run('answer', request.id, '3');
  await world.run('wait', 'a');
  expect(world.replies()).toMatchObject([{ result: { action: 'accept', content: { replicas: 3 } } }]);
});

test("an announced sub-agent's request carries its name, and its text stays in its own transcript", async () => {
  const { world, request } = await askedBy('delegate');
  expect(request).toMatchObject({ command: 'touch x', subagent: 'scout' });
  await world.run('approve', request.id);
  await world.run('wait', 'a');
  expect(await world.texts('subagent')).toEqual(['scout']);
  expect(await world.texts('text')).toEqual([]);
});
