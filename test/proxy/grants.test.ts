import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';
import { ACCEPT, connectClient, DECLINE, ledgerOf, listen, run } from './client.ts';

const COUNT = 'echo x >> count';

describe.each(['its own server', 'a shared server'])('on %s', (server) => {
  async function open(scenes, grants) {
    const world = await createWorld(scenes);
    const socket = server === 'a shared server' ? (await listen(world)).socket : undefined;
    const client = await connectClient(world, grants, socket);
    return { world, client, thread: await client.startThread() };
  }

  test('a grant of two uses answers two requests, and the third reaches the client', async () => {
    const { world, client, thread } = await open({ go: [run(COUNT), run(COUNT), run(COUNT)] }, [
      { command: COUNT, uses: 2 },
    ]);
    const turn = await client.startTurn(thread, 'go');
    const third = await client.untilRequest();
    expect(world.file('count')).toBe('x\nx\n');

    client.reply(third, ACCEPT);
    await client.untilDone(turn);
    expect(await client.leave()).toMatchObject({ exitCode: 0 });
    expect(world.file('count')).toBe('x\nx\nx\n');
    expect(client.requests()).toHaveLength(1);
    expect(await ledgerOf(world)).toEqual([
      `wants to run ${COUNT}: approved by grant, done`,
      `wants to run ${COUNT}: approved by grant, done`,
      `wants to run ${COUNT}: approved by person, done`,
    ]);
  });

  test("a repository's standing grant answers every request", async () => {
    const standing = { command: COUNT, dir: undefined, for: undefined, repo: 'project', always: true };
    const { world, client, thread } = await open({ go: [run(COUNT), run(COUNT)] }, [standing]);
    await client.untilDone(await client.startTurn(thread, 'go'));
    expect(world.file('count')).toBe('x\nx\n');
    expect(client.requests()).toEqual([]);
  });

  test('edits, denials and questions are decided by their grants, and a pause leaves only the denials', async () => {
    const create = (path: string) => [{ create: path, content: 'text' }];
    const { world, client, thread } = await open(
      {
        go: [
          create('a.md'),
          run('touch never'),
          [{ ask: 'Which colour?', options: ['red', 'blue'] }],
          create('b.js'),
        ],
        paused: [run('touch never'), create('c.md')],
      },
      [
        { edit: '*.md', uses: 5 },
        { command: 'touch', prefix: true, deny: true },
        { question: 'Which colour?', answer: 'blue', uses: 1 },
      ],
    );
    const turn = await client.startTurn(thread, 'go');
    client.reply(await client.untilRequest(), DECLINE);
    await client.untilDone(turn);
    expect(world.calls.at(-1)?.toolResults.join()).toContain('blue');

    await world.run('pause');
    const turnId = await client.startTurn(thread, 'paused');
    await client.untilRequest(1);
    await client.call('turn/interrupt', { threadId: thread, turnId });
    await expect
      .poll(() => ledgerOf(world))
      .toEqual([
        'wants to edit a.md: approved by grant, done',
        'wants to run touch never: denied by grant',
        'asks: Which colour?: answered by grant',
        'wants to edit b.js: denied by person',
        'wants to run touch never: denied by grant',
        'wants to edit c.md: withdrawn by agent',
      ]);
    expect(['a.md', 'b.js', 'c.md', 'never'].map(world.file)).toEqual(['text\n', null, null, null]);
  });
});

test.each(['gpt-5.5', 'gpt-6.3-astra'])(
  'a turn that changes directory takes its sub-agents along, and leaves the old grants behind, on %s',
  async (model) => {
    const world = await createWorld({
      go: [[{ delegate: 'assist', name: 'assistant' }], run('touch old')],
      assist: [run('touch new')],
    });
    const other = join(world.project, 'other');
    mkdirSync(other);
    const client = await connectClient(world, [
      { command: 'touch old', uses: 1 },
      { command: 'touch new', uses: 1, dir: other },
    ]);
    await client.startTurn(await client.startThread({ model }), 'go', { cwd: other });
    await client.untilRequest();
    await expect.poll(() => world.file('other/new')).toBe('');
    expect(client.requests().map(({ params }) => params.command)).toEqual([
      expect.stringContaining('touch old'),
    ]);
  },
);

test('without a supervisor, a covered request goes to the client', async () => {
  const world = await createWorld({ go: [run('touch made')] });
  const client = await connectClient(world, [{ command: 'touch made', uses: 1 }]);
  const thread = await client.startThread();
  await world.run('daemon', 'stop');
  const turn = await client.startTurn(thread, 'go');
  const request = await client.untilRequest();
  expect(world.file('made')).toBeNull();

  client.reply(request, ACCEPT);
  await client.untilDone(turn);
  expect(world.file('made')).toBe('');
  expect((await client.leave()).stderr).toContain('A request could not be put to the grants.');
});

test('a shared server outlives a proxy, whose open edit the next one takes up', async () => {
  const world = await createWorld({ go: [[{ create: 'a.md', content: 'text' }]] });
  const { socket, kill } = await listen(world);
  const first = await connectClient(world, [], socket);
  const threadId = await first.startThread();
  const turn = await first.startTurn(threadId, 'go');
  const request = await first.untilRequest();
  await first.call('thread/resume', { threadId });
  expect(await first.untilRequest(1)).toEqual(request);
  first.proxy.kill('SIGTERM');
  await first.proxy;

  const second = await connectClient(world, [{ edit: '*.md', uses: 5 }], socket);
  await Promise.all([second.call('thread/resume', { threadId }), second.call('thread/resume', { threadId })]);
  await second.untilDone(turn);
  expect(second.requests()).toEqual([]);
  expect(world.file('a.md')).toBe('text\n');

  await kill();
  expect(await second.proxy).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('closed the connection'),
  });
  expect(await ledgerOf(world)).toEqual(['wants to edit a.md: approved by grant, done']);
});

test('a model picks by the message that began the turn, and what it cannot settle reaches the client', async () => {
  const ask = (text: string) => [{ ask: text, options: ['red', 'blue'] }];
  const world = await createWorld({
    '"consent" is true.': [
      ({ messages }) => {
        const isSettled = /"objective": "Paint the logo".*Which colour\?/s.test(messages.join());
        return [{ say: JSON.stringify([{ answer: isSettled ? 'blue' : null, fact: 1, consent: false }]) }];
      },
    ],
    'Paint the logo': [ask('Which colour?'), ask('Which border?')],
  });
  const client = await connectClient(world, [
    { answers: ['red', 'blue'], facts: ['The logo is blue'], uses: 5 },
  ]);
  const turn = await client.startTurn(await client.startThread(), 'Paint the logo');
  const request = await client.untilRequest();
  const [{ id, question }] = request.params.questions;
  expect(question).toBe('Which border?');
  client.reply(request, { answers: { [id]: { answers: ['red'] } } });
  await client.untilDone(turn);

  expect(world.calls.at(-1)?.toolResults.join()).toMatch(/blue.*red/s);
  expect((await client.leave()).stderr).toContain('was not used: no fact settles it');
  expect(await ledgerOf(world)).toEqual([
    'asks: Which colour?: answered by grant',
    'asks: Which border?: answered by person',
  ]);
  expect(await world.run('grant', 'ls')).toMatchObject([{ usesLeft: 4 }]);
  const { days } = await world.call('usage/read', {});
  expect(days[0].tokens.input).toBeGreaterThan(0);
});
