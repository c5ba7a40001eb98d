import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../rig/places.ts';
import { createWorld, gate } from '../rig/world.ts';

describe.each(['gpt-5.5', 'gpt-6.3-astra'])('on %s', (model) => {
  test('an approved command runs, once', async () => {
    const world = await createWorld({ work: [[{ run: 'echo ran >> log', because: 'It needs to' }]] });
    await world.start('a', 'work', '--model', model);
    const request = await world.untilRequest('a');
    expect(request).toMatchObject({
      kind: 'command',
      command: 'echo ran >> log',
      cwd: world.project,
      reason: 'It needs to',
      summary: 'wants to run echo ran >> log',
      extras: [],
    });
    expect((await world.reeve(['wait', 'a'])).exitCode).toBe(3);
    expect(world.file('log')).toBeNull();

    await world.run('approve', request.id.slice(0, 4));
    await world.run('wait', 'a');
    expect(await world.reeve(['deny', request.id])).toMatchObject({
      exitCode: 1,
      stderr: 'reeve: That request was already approved, so nothing was done.',
    });
    expect(world.file('log')).toBe('ran\n');
  });

  test('the reason for a denial is in the very next call to the model', async () => {
    const world = await createWorld({ work: [[{ run: 'touch x', because: 'why' }]] });
    await world.start('a', 'work', '--model', model);
    await world.run('deny', (await world.untilRequest('a')).id, '--reason', 'Use pnpm');
    await world.run('wait', 'a');
    expect(world.calls[1].messages).toEqual(['work', 'I denied that: Use pnpm']);
    expect(await world.items('a')).toContainEqual(
      expect.objectContaining({ kind: 'command', status: 'denied' }),
    );
    expect(world.file('x')).toBeNull();
  });

  test("a sub-agent's request appears under its root session, and under no other", async () => {
    const world = await createWorld({
      work: [[{ delegate: 'the chore', name: 'chore' }]],
      'the chore': [[{ run: 'touch by-child', because: 'why' }]],
    });
    await world.start('bystander', 'hello');
    const { id } = await world.start('a', 'work', '--model', model);
    const request = await world.untilRequest('a');
    expect(await world.run('inbox')).toMatchObject([{ session: id, subagent: expect.any(String) }]);

    await world.run('approve', request.id);
    await world.run('wait', 'a');
    expect(world.file('by-child')).toBe('');
    const subagent = (await world.items('a')).find(({ kind }) => kind === 'subagent');
    expect(subagent).toMatchObject({ text: request.subagent, status: 'done' });
    const page = await (await world.connect()).call('transcript/page', {
      session: id,
      subagent: subagent.id,
    });
    expect(page.items).toContainEqual(expect.objectContaining({ kind: 'command', text: 'touch by-child' }));
  });
});

test('an edit is shown with its diff before it is made', async () => {
  const world = await createWorld({ work: [[{ create: 'a.txt', content: 'hello\n' }]] });
  await world.start('a', 'work', '--access', 'read-only');
  const request = await world.untilRequest('a');
  expect(request).toMatchObject({
    kind: 'edit',
    summary: 'wants to edit a.txt',
    diff: `--- /dev/null\n+++ ${world.project}/a.txt\n@@ -0,0 +1,1 @@\n+hello\n`,
  });
  expect(world.file('a.txt')).toBeNull();
  await world.run('approve', request.id);
  await world.run('wait', 'a');
  expect(world.file('a.txt')).toBe('hello\n');
});

test('permissions are granted for the turn, or not at all', async () => {
  const ask = [
    {
      tool: 'request_permissions',
      input: { reason: 'To fetch', permissions: { network: { enabled: true } } },
    },
  ];
  const world = await createWorld({ work: [ask, ask] });
  await world.start('a', 'work');
  const first = await world.untilRequest('a');
  expect(first).toMatchObject({
    kind: 'permission',
    permissions: ['use the network, for this turn'],
    extras: [],
  });
  await world.run('deny', first.id);
  await world.run('approve', (await world.untilRequest('a')).id);
  await world.run('wait', 'a');
  expect(world.calls.at(-1).toolResults.map((result) => JSON.parse(result))).toMatchObject([
    { permissions: { network: null } },
    { permissions: { network: { enabled: true } }, scope: 'turn' },
  ]);
});

test('a question takes an option, its number or free text, and cannot be approved', async () => {
  const ask = [{ ask: 'Which format?', options: ['Markdown', 'HTML'] }];
  const world = await createWorld({ work: [ask, ask, ask, ask] });
  await world.start('a', 'work');
  const request = await world.untilRequest('a');
  expect(request).toMatchObject({ kind: 'question', questions: [{ text: 'Which format?' }], extras: [] });
  expect(await world.reeve(['approve', request.id])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Answer it'),
  });

  for (const answer of [['markdown'], ['2'], ['plain', 'text']]) {
    await world.run('answer', (await world.untilRequest('a')).id, ...answer);
  }
  await world.run('deny', (await world.untilRequest('a')).id);
  await world.run('wait', 'a');
  const answers = world.calls.at(-1).toolResults.map((result) => JSON.parse(result).answers.choice?.answers);
  expect(answers).toEqual([['Markdown'], ['HTML'], ['plain text'], undefined]);
});

describe('a question that arrives as a message holds the follow-ups', () => {
  test.each([
    ['an answer', (id) => ['answer', id, 'blue'], ['Which colour? → blue', 'later']],
    ['a dismissal', (id) => ['deny', id], ['later']],
    ['the next message', () => ['send', 'a', 'green'], ['green', 'later']],
  ])('until %s', async (_, command, expected) => {
    const { until, open } = gate();
    const world = await createWorld({
      work: [[{ until }, { askAside: 'Which colour?', options: ['red', 'blue'] }]],
    });
    await world.start('a', 'work', '--model', 'gpt-6.3-astra');
    await world.run('send', 'a', 'later', '--follow-up');
    open();
    const request = await world.untilRequest('a');
    await expect.poll(() => world.record('a')).toMatchObject({ session: { turn: null, state: 'needs-you' } });
    expect(await world.deliveries('a')).toMatchObject({ later: 'queued' });

    await world.run(...command(request.id));
    await world.run('wait', 'a');
    expect(world.heard()).toEqual(['work', ...expected]);
  });
});

test('an MCP tool is approved, and its form filled in with typed values', async () => {
  const world = await createWorld({
    work: [[{ tool: 'deploy', namespace: 'mcp__ops', input: { target: 'web' } }]],
  });
  const server = JSON.stringify(join(ROOT, 'test', 'rig', 'mcp-server.js'));
  appendFileSync(
    join(world.env.CODEX_HOME, 'config.toml'),
    `[mcp_servers.ops]\ncommand = "node"\nargs = [${server}]\nrequired = true\n`,
  );
  await world.start('a', 'work');

  const approval = await world.untilRequest('a');
  expect(approval).toMatchObject({
    kind: 'tool',
    tool: 'ops.deploy',
    input: expect.stringContaining('"target": "web"'),
    extras: [],
  });
  await world.run('approve', approval.id);

  const form = await world.untilRequest('a');
  expect(form).toMatchObject({ kind: 'form', title: 'ops: Where to?' });
  const answersWith = (replicas) =>
    form.questions.map(({ id }) => ({ region: 'Europe', replicas, canary: '' })[id]);
  expect((await world.reeve(['answer', form.id, ...answersWith('many')])).stderr).toContain(
    'takes a whole number',
  );
  await world.run('answer', form.id, ...answersWith('3'));
  await world.run('wait', 'a');

  const call = (await world.items('a')).find(({ kind }) => kind === 'tool');
  expect(call).toMatchObject({ text: 'ops.deploy', status: 'done' });
  expect(JSON.parse(call.output)).toEqual({ action: 'accept', content: { region: 'eu-1', replicas: 3 } });
});

test('of two clients that answer at once, exactly one decides', async () => {
  const world = await createWorld({ work: [[{ run: 'echo ran >> log', because: 'why' }]] });
  await world.start('a', 'work');
  const { id } = await world.untilRequest('a');
  const clients = await Promise.all([world.connect(), world.connect()]);
  const stale = clients[0].call('request/decide', {
    request: id,
    digest: 'other',
    decision: { type: 'approve' },
  });
  await expect(stale).rejects.toThrow('has changed since it was shown');

  const results = await Promise.allSettled(
    clients.map((client) => client.call('request/decide', { request: id, decision: { type: 'approve' } })),
  );
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  await world.run('wait', 'a');
  expect(world.file('log')).toBe('ran\n');
});
