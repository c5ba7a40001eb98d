import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { parseParams } from '../../src/api/methods.ts';
import { createWorld } from '../rig/world.ts';

const many = (count, entry) => Array.from({ length: count }, () => entry);
const cover = { type: 'command', command: 'make' };

test.each([
  [
    'message/send',
    { session: 'a', text: 'Look', mode: 'steer', images: many(21, { name: 'a.png', base64: '' }) },
    'There are more than 20 images. Give fewer.',
  ],
  ['grant/add', { cover, pins: many(51, 'Makefile') }, 'There are more than 50 pins. Give fewer.'],
  [
    'grant/add',
    { cover: { ...cover, command: 'x'.repeat(20_001) } },
    'A text for "command" is longer than 20,000 characters. Shorten it.',
  ],
])('%s past a limit names the limit and the next step', (method, params, message) => {
  expect(() => parseParams(method, params)).toThrow(message);
});

test('a text from an input that never ends is refused', async () => {
  const world = await createWorld();
  const endless = new Readable({ read: () => endless.push('word '.repeat(10_000)) });
  const { exitCode, stderr } = await world.reeve(['new', '-'], { input: endless });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('longer than 1 MiB')]);
});

test('tasks that together are too much for one call are refused, and the connection stays open', async () => {
  const world = await createWorld();
  await world.run('daemon', 'start');
  const connection = await world.connect();
  onTestFinished(() => connection.close());
  const turns = [{ prompt: 'x'.repeat(1_000_000), plan: false }];
  const tasks = many(17, { after: [], land: 'none', run: { cwd: '/', settings: {}, grants: [], turns } });
  await expect(connection.call('backlog/load', { backlog: { id: 'night' }, tasks })).rejects.toThrow(
    'more than the 16 MiB that Reeve takes at once. Split it.',
  );
  expect(await connection.call('backlog/list', {})).toEqual([]);
});
