import { chmodSync, chownSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SYSTEM_PATH } from '../rig/places.ts';
import { PROCESS_TABLES, useProcessTable } from '../rig/without-proc.ts';
import { createWorld } from '../rig/world.ts';
import { type Client, connectClient, ledgerOf, listen, run, writeGrants } from './client.ts';

const LINGER = 'echo $REEVE_AGENT > mark; setsid sleep 600 > /dev/null 2>&1 & sleep 0.1';

const ENDINGS: [string, (client: Client) => unknown][] = [
  ['its input ends', ({ proxy }) => proxy.stdin.end()],
  ['it gets a signal', ({ proxy }) => proxy.kill('SIGTERM')],
  [
    'its output is closed',
    ({ proxy }) => {
      proxy.stdout.destroy();
      proxy.stdin.write('{"id":"last","method":"thread/loaded/list","params":{}}\n');
    },
  ],
];
const CASES = PROCESS_TABLES.flatMap((table) => ENDINGS.map(([how, leave]) => [how, table, leave] as const));

test.each(CASES)('when %s, the proxy ends Codex and all that it started, %s', async (_, table, leave) => {
  const world = await createWorld({ go: [run(LINGER), run('touch open')] });
  useProcessTable(world, table);
  const client = await connectClient(world, [{ command: LINGER, uses: 1 }]);
  const started = () => world.processes().filter(({ command }) => /app-server|sleep 600/.test(command));
  await client.startTurn(await client.startThread(), 'go');
  await client.untilRequest();
  expect(world.file('mark')).toBe('1\n');
  expect(started()).toContainEqual(expect.objectContaining({ command: 'sleep 600 ' }));

  leave(client);
  expect(await client.proxy).toMatchObject({ exitCode: 0 });
  await expect.poll(started).toEqual([]);
  expect((await ledgerOf(world)).at(-1)).toBe('wants to run touch open: withdrawn by agent');
});

test.each(['its own server', 'a shared server'])('bad lines harm nothing on %s', async (server) => {
  const world = await createWorld({ 'a\u2028b': [[{ say: 'c\u2028d' }]] });
  const socket = server === 'a shared server' ? (await listen(world)).socket : undefined;
  const client = await connectClient(world, [], socket);
  const malformed = ['not json', '', '[]', '{"id":7}', Buffer.of(0xff, 0xfe)];
  for (const line of [...malformed, Buffer.alloc(20 * 2 ** 20, 'x'), Buffer.alloc(65 * 2 ** 20, 'x')]) {
    client.proxy.stdin.write(line);
    client.proxy.stdin.write('\n');
  }
  const done = await client.untilDone(await client.startTurn(await client.startThread(), 'a\u2028b'));
  expect(done.params.turn.items).toMatchObject([{ text: 'c\u2028d' }]);
  const { stderr } = await client.leave();
  expect(stderr).toContain('was not UTF-8');
  expect(stderr).toContain('was larger than 64 MiB');
});

test('a bad file, a missing Codex or a bad socket is one line of error, and nothing starts', async () => {
  const world = await createWorld();
  const grants = writeGrants(world, []);
  async function expectRefusal(cause: string, flags: string[], env = {}) {
    const { exitCode, stdout, stderr } = await world.reeve(['proxy', '--grants', grants, ...flags], { env });
    expect({ exitCode, stdout, lines: stderr.split('\n') }).toEqual({
      exitCode: 1,
      stdout: '',
      lines: [expect.stringContaining(cause)],
    });
  }
  await expectRefusal('Codex is not on the PATH', ['--json'], { PATH: SYSTEM_PATH });
  await expectRefusal('does not exist', ['--socket', join(world.root, 'none')]);
  await expectRefusal('is not a socket', ['--socket', grants]);
  chmodSync(grants, 0o644);
  await expectRefusal('is open to other users', []);
  expect(world.processes()).toEqual([]);
});

test('a grant that the supervisor refuses keeps Codex from starting', async () => {
  const world = await createWorld();
  const refused = await world.reeve(['proxy', '--grants', writeGrants(world, [{ command: 'ls' }])]);
  expect(refused).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining('grant 1: uses:'),
  });
});

test.runIf(process.getuid?.() === 0)("another user's socket is refused", async () => {
  const world = await createWorld();
  const { socket } = await listen(world);
  chownSync(realpathSync(socket), 65_534, 65_534);
  const refused = await world.reeve(['proxy', '--grants', writeGrants(world, []), '--socket', socket]);
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('belongs to another user') });
});
