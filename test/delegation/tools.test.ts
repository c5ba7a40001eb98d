/** The tools' server between an MCP client and the real API server, whose handlers only record what they are asked. */
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { expect, onTestFinished, test } from 'vitest';
import { isDelegationCall } from '../../src/agents/delegation-calls.ts';
import { serve } from '../../src/api/server.ts';
import { Subscriptions } from '../../src/api/subscriptions.ts';
import { createDirectories, resolvePaths } from '../../src/config/paths.ts';
import { createServer } from '../../src/delegation-tools/server.ts';
import { SupervisorCalls } from '../../src/delegation-tools/supervisor-calls.ts';
import { Problem } from '../../src/model/problem.ts';
import { NOTHING_SPENT } from '../../src/model/spending.ts';
import { systemClock } from '../../src/system/clock.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

const PARENT = { session: 'lead', proof: 'made-up' };
const CART = {
  id: 'cart',
  title: 'Add a cart',
  agent: 'codex',
  state: 'working',
  reason: null,
  spent: NOTHING_SPENT,
  branch: 'reeve/cart',
  activity: 'Running\nnpm test',
};

async function withTools() {
  const environment = { REEVE_HOME: temporaryDirectory(), REEVE_AGENT: '1' };
  const paths = resolvePaths(environment);
  createDirectories(paths);
  const asked: [string, object][] = [];
  /** By call id, as the store keeps them. */
  const results = new Map<string, object>();
  let skipped = 0;
  let dying: Promise<unknown> | undefined;

  /** With `diesBeforeAnswering`, a change is saved and its answer is lost. */
  async function startSupervisor({ diesBeforeAnswering = false } = {}) {
    // The last one must have let go of the socket.
    await dying;
    const change = (method: string, result: object) => (params, caller) => {
      if (params.child === 'stranger') throw new Problem('usage', 'You have no child named stranger.');
      asked.push([method, params]);
      results.set(caller.callId, result);
      if (!diesBeforeAnswering) return result;
      dying = server.close(true);
      return dying.then(() => result);
    };
    const server = await serve({
      socket: paths.socket,
      handlers: {
        'child/start': change('start', CART),
        'child/send': change('send', {}),
        'child/cancel': change('cancel', {}),
        'child/list': () => ({ children: [CART], parallel: 2, left: 49, agents: ['codex', 'claude'] }),
      },
      subscriptions: new Subscriptions(),
      earlierResult: (callId) => results.get(callId),
      isOwnMark: () => false,
    });
    if (!diesBeforeAnswering) onTestFinished(() => server.close());
  }

  const clock = { ...systemClock, now: () => systemClock.now() + skipped };
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'agent', version: '1' });
  await createServer(new SupervisorCalls(environment, clock), PARENT).connect(far);
  await client.connect(near);
  onTestFinished(() => client.close());
  return {
    asked,
    startSupervisor,
    skipAMinute: () => {
      skipped += 60_000;
    },
    async call(name: string, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      return `${isError ? 'Error: ' : ''}${content[0].text}`;
    },
  };
}

test('a model delegates, looks, sends and cancels, and is told each time that results come by themselves', async () => {
  const { call, asked, startSupervisor } = await withTools();
  await startSupervisor();
  const answers = [
    await call('delegate', { prompt: 'Add a cart', agent: 'codex' }),
    await call('list_children'),
    await call('send_to_child', { child: 'cart', text: 'In red' }),
  ];
  for (const answer of answers) expect(answer).toContain('end your turn');
  expect(answers[1]).toContain('cart (codex): working, on reeve/cart. Running npm test\n');
  expect(answers[1]).toContain('Agents and profiles: codex, claude.');
  expect(await call('cancel_child', { child: 'cart' })).toBe('Cancelled cart.');
  expect(asked).toEqual([
    ['start', { ...PARENT, prompt: 'Add a cart', agent: 'codex' }],
    ['send', { ...PARENT, child: 'cart', text: 'In red' }],
    ['cancel', { ...PARENT, child: 'cart' }],
  ]);
});

test('bad input and refusals reach the model in words, and it cannot name a session or ask for access', async () => {
  const { call, asked, startSupervisor } = await withTools();
  await startSupervisor();
  expect(await call('delegate', { prompt: ' ' })).toMatch(/^Error: .*The text is empty/s);
  expect(await call('delegate', { prompt: 'Go', access: 'full' })).toMatch(/^Error: .*access/s);
  expect(await call('cancel_child', { child: 'cart', session: 'other' })).toMatch(/^Error: .*session/s);
  expect(await call('cancel_child', { child: 'stranger' })).toBe('Error: You have no child named stranger.');
  expect(asked).toEqual([]);
});

test('a call that a restart cuts off is answered by the next supervisor, and delegates once', async () => {
  const { call, asked, startSupervisor } = await withTools();
  await startSupervisor({ diesBeforeAnswering: true });
  const answer = call('delegate', { prompt: 'Add a cart' });
  await expect.poll(() => asked).toHaveLength(1);
  await startSupervisor();
  expect(await answer).toContain('Delegated. cart');
  expect(asked).toHaveLength(1);
});

test('a call that the model repeats after the supervisor stayed away takes effect once, and a later one anew', async () => {
  const { call, asked, startSupervisor, skipAMinute } = await withTools();
  const send = () => call('send_to_child', { child: 'cart', text: 'Go on' });
  await startSupervisor({ diesBeforeAnswering: true });
  const answer = send();
  await expect.poll(() => asked).toHaveLength(1);
  skipAMinute();
  expect(await answer).toMatch(/^Error: .*reeve daemon start/);

  await startSupervisor();
  expect(await send()).toContain('Sent to cart');
  expect(asked).toHaveLength(1);
  await send();
  expect(asked).toHaveLength(2);
});

test("only Reeve's own server goes unasked, and not where the person's rule says to ask", () => {
  const call = { kind: 'tool' as const, tool: 'reeve.delegate', input: '{}', reason: null, extras: [] };
  expect(isDelegationCall({ delegates: true }, call)).toBe(true);
  expect(isDelegationCall({}, call)).toBe(false);
  expect(isDelegationCall({ delegates: true }, { ...call, tool: 'ops.delegate' })).toBe(false);
  expect(isDelegationCall({ delegates: true }, { ...call, extras: ['Your settings say to ask.'] })).toBe(
    false,
  );
});
