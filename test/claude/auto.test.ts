import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { type ClaudeWorld, createClaudeWorld, runs, testWithSandbox } from './claude-world.ts';

/** Stands in front of the scripted model as auto mode's classifier, which blocks whatever is called "risky". */
async function addReviewer(world: ClaudeWorld): Promise<void> {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (body.includes('You are a security monitor')) {
      const severity = JSON.stringify(JSON.parse(body).messages).includes('risky') ? 90 : 5;
      const content = [{ type: 'text', text: `<severity>${severity}</severity>` }];
      const usage = { input_tokens: 1, output_tokens: 1 };
      const message = {
        id: 'verdict',
        type: 'message',
        role: 'assistant',
        content,
        usage,
        stop_reason: 'end_turn',
      };
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(message));
    }
    const headers = Object.entries(request.headers).filter(([name]) => name.startsWith('x-claude'));
    const reply = await fetch(world.model.url + request.url, {
      method: 'POST',
      headers: headers as string[][],
      body,
    });
    response.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') });
    Readable.fromWeb(reply.body).pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  world.env.ANTHROPIC_BASE_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  world.env.CLAUDE_CODE_AUTO_MODE_SERVER = '0';
}

test("its reviewer's verdicts are in the ledger, also after a plan, and neither deny grants nor guarded files are its to pass", async () => {
  const world = await createClaudeWorld({
    work: [
      [{ propose: 'Do it' }],
      ...runs('node -p 1', 'touch banned'),
      [{ delegate: 'chore', name: 'helper' }],
    ],
    chore: runs('node -p 2'),
    more: [[{ create: '.codex/config.toml', content: '' }], [{ run: 'node -p "\'risky\'"' }]],
  });
  await addReviewer(world);
  await world.run(
    'grant',
    'add',
    '--deny',
    '--command',
    'touch banned',
    '--dir',
    world.project,
    '--for',
    '1h',
  );
  await world.begin('work', '--approvals', 'auto', '--plan');
  await world.run('approve', (await world.untilRequest('a')).id);
  expect(await world.run('wait', 'a')).toMatchObject({ mode: { approvals: 'auto', plan: false } });
  await world.run('send', 'a', 'more');
  const request = await world.untilRequest('a');
  expect(request).toMatchObject({ kind: 'edit' });
  await world.run('deny', request.id);
  await world.run('wait', 'a');

  const commands = (await world.run('ledger')).filter(({ kind }) => kind === 'command');
  expect(
    commands.map(({ content, decision, by }) => [content.command, content.subagent, decision, by]).sort(),
  ).toEqual([
    ['node -p "\'risky\'"', null, 'denied', 'auto'],
    ['node -p 1', null, 'approved', 'auto'],
    ['node -p 2', 'helper', 'approved', 'auto'],
    ['touch banned', null, 'denied', 'grant'],
  ]);
  expect((await world.items('a')).findLast(({ kind }) => kind === 'command')).toMatchObject({
    status: 'denied',
  });
});

testWithSandbox(
  'the hosts that a confined command lists are requests, and its reviewer decides about leaving (needs bubblewrap)',
  async () => {
    const bash = (input: object) => [{ tool: 'Bash', input }];
    const world = await createClaudeWorld({
      work: [
        () =>
          bash({
            command: `curl -so /dev/null -w 'got %{http_code}' --noproxy '' ${world.model.url}`,
            allowed_domains: ['127.0.0.1'],
          }),
        bash({ command: 'touch ~/left', dangerouslyDisableSandbox: true }),
      ],
    });
    await addReviewer(world);
    await world.begin('work', '--approvals', 'auto', '--sandbox');
    const request = await world.untilRequest('a');
    expect(request).toMatchObject({ kind: 'domain', domain: '127.0.0.1' });
    await world.run('approve', request.id);
    await world.run('wait', 'a');
    expect(world.modelHasRead('got 404')).toBe(true);
    expect(world.made(['left'], world.root)).toEqual(['left']);
    expect(await world.run('ledger')).toContainEqual(
      expect.objectContaining({ by: 'auto', content: expect.objectContaining({ sandbox: 'outside' }) }),
    );
  },
);

test('where its reviewer does not decide, the person is told why and is asked', async () => {
  const world = await createClaudeWorld({ work: runs('node -p 1') });
  const approvals = async () => (await world.record('a')).session.mode.approvals;
  world.write('claude/settings.json', { permissions: { defaultMode: 'auto' } });
  await world.play('a', 'hello');
  await world.run('set', 'a', '--effort', 'low');
  expect((await world.notices()).match(/use --approvals auto/g)).toHaveLength(1);

  await world.run('set', 'a', '--approvals', 'auto', '--model', 'claude-haiku-4-5');
  expect(await approvals()).toBe('ask');
  expect(await world.notices()).toContain('unavailable for this model');

  await world.run('set', 'a', '--model', 'opus');
  expect(await approvals()).toBe('auto');
  await world.run('send', 'a', 'work');
  const request = await world.untilRequest('a');
  expect(await approvals()).toBe('ask');
  expect(await world.notices()).toContain('its check does not run for this account or gateway');
  await world.run('approve', request.id);
  await world.run('wait', 'a');

  await world.run('set', 'a', '--approvals', 'granted');
  expect(await approvals()).toBe('granted');
});
