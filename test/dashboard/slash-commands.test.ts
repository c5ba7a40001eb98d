import { describe, expect, test } from 'vitest';
import type { AgentCommand } from '../../src/model/agent.ts';
import type { Session } from '../../src/model/session.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { record, WORKING } from './rig/samples.ts';

const { capabilities, mode } = record('one').session;

function slowList() {
  let resolve = (_: AgentCommand[]) => {};
  const promise = new Promise<AgentCommand[]>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** The composer is open, on an agent that has these commands of its own. */
async function composing(own: string[] = [], fields: Partial<Session> = {}, size?: [number, number]) {
  const dashboard = await openDashboard([record('one', fields)], {
    size,
    prepare({ handlers }) {
      handlers['session/commands'] = () => own.map((name) => ({ name, description: `Its own ${name}` }));
      handlers['directory/complete'] = ({ typed }) => ['/tmp/'].filter((path) => path.startsWith(typed));
      handlers['work/branch'] = () => ({ branch: 'fix-login' });
    },
  });
  await dashboard.press('s');
  return {
    ...dashboard,
    sent: () => dashboard.source.paramsOf('message/send').map(({ text }) => text),
    async enter(text: string) {
      await dashboard.type(`${text}\n`);
      await dashboard.wait();
    },
  };
}

test("the menu has Reeve's commands before the agent has answered, and then the agent's beside them", async () => {
  const { source, type, wait, screen } = await composing();
  const list = slowList();
  source.handlers['session/commands'] = () => list.promise;
  await type('/rev');
  expect(screen()).toContain('▸ /review [BRANCH]  Have it review its changes');
  list.resolve([{ name: 'review', description: 'Its own review' }]);
  await wait();
  expect(screen()).toMatch(/▸ \/review .*\n +\/agent:review {5}Its own review/);
});

test.each([
  ['/compact', 'session/compact', {}],
  ['/clear', 'session/clear', {}],
  ['/model big-one', 'session/set', { settings: { model: 'big-one' } }],
  ['/effort high', 'session/set', { settings: { effort: 'high' } }],
  ['/effort high Why?', 'message/send', { text: 'Why?', mode: 'follow-up', effort: 'high' }],
  ['/plan', 'session/set', { settings: { plan: true } }],
  ['/review', 'session/review', { target: { type: 'uncommitted' } }],
  ['/review main', 'session/review', { target: { type: 'branch', base: 'main' } }],
  ['/review HEAD~1', 'session/review', { target: { type: 'commit', commit: 'HEAD~1' } }],
] as const)("%s is Reeve's, although the agent has one too", async (text, method, params) => {
  const { source, enter, screen } = await composing([
    'compact',
    'clear',
    'model',
    'effort',
    'plan',
    'review',
  ]);
  await enter(text);
  expect(source.deeds()).toEqual([method]);
  expect(source.paramsOf(method)).toEqual([{ session: 'one', ...params }]);
  expect(screen()).toContain('› Type a message');
});

test.each(['/model', '/diff', '/status', '/mcp'])(
  '%s opens a page, and Esc comes back to the composer',
  async (text) => {
    const { source, enter, press, screen } = await composing();
    source.handlers['session/mcp'] = () => [];
    await enter(text);
    expect(screen()).not.toContain('Type a message');
    await press('escape');
    expect(screen()).toContain('› Type a message');
    expect(source.deeds()).toEqual([]);
  },
);

test('/plan TEXT turns plan mode on, and sends the text for a turn of its own', async () => {
  const { source, enter } = await composing([], WORKING);
  await enter('/plan a new cart');
  expect(source.deeds()).toEqual(['session/set', 'message/send']);
  expect(source.paramsOf('message/send')).toEqual([
    { session: 'one', text: 'a new cart', mode: 'follow-up' },
  ]);
});

test('/plan TEXT sends nothing if plan mode is refused', async () => {
  const { source, enter, sent, screen } = await composing();
  source.fail('session/set', 'Not now.');
  await enter('/plan a new cart');
  expect(sent()).toEqual([]);
  expect(screen()).toMatch(/› \/plan a new cart[\s\S]*Not now\./);
});

test.each([
  ['/clear and start over', {}, '/clear takes no text'],
  ['/review the error handling', {}, '/review takes one word'],
  ['/compact keep the API', {}, 'takes no instructions'],
  ['/compact', { capabilities: { ...capabilities, compact: false } }, 'cannot be asked to compact'],
  ['/plan a cart', { capabilities: { ...capabilities, plan: false } }, 'has no plan mode'],
  ['/plan', { mode: { ...mode, plan: true } }, 'in plan mode already'],
  ['/agent:review', {}, 'names no /review of its own'],
])('%s does nothing, says why, and stays a draft', async (text, fields, reason) => {
  const { source, enter, screen } = await composing([], fields);
  await enter(text);
  expect(source.deeds()).toEqual([]);
  expect(screen()).toContain(reason);
  expect(source.drafts).toEqual({ one: text });
});

test.each([
  ['/agent:review the cart', '/review the cart'],
  ['/compact keep the API', '/compact keep the API'],
  ['/deploy now', '/deploy now'],
  ['/etc/hosts is wrong', '/etc/hosts is wrong'],
  ['/api/users returns 500', '/api/users returns 500'],
  ['/tmp', '/tmp'],
  ['/notes.txt is gone', '/notes.txt is gone'],
])('%s goes to the agent unasked', async (text, received) => {
  const { enter, sent } = await composing(['review', 'compact', 'deploy', 'team-map']);
  await enter(text);
  expect(sent()).toEqual([received]);
});

test("an agent's command waits for its list, and no later message overtakes it", async () => {
  const { source, enter, press, wait, sent, screen } = await composing();
  const list = slowList();
  source.handlers['session/commands'] = () => list.promise;
  await enter('/deploy');
  await enter('then test');
  expect(screen()).toContain('still on its way');
  list.resolve([{ name: 'deploy', description: '' }]);
  await wait();
  await press('enter');
  expect(sent()).toEqual(['/deploy', 'then test']);
});

describe('an unknown command', () => {
  test('asks first, names the nearest, and goes as it is on y', async () => {
    const { enter, press, sent, screen } = await composing();
    await enter('/compcat');
    expect(screen()).toContain('There is no command /compcat. Did you mean /compact?');
    await press('enter');
    expect(sent()).toEqual([]);
    await press('y');
    expect(sent()).toEqual(['/compcat']);
  });

  test('stays a draft on Esc', async () => {
    const { enter, press, sent, screen } = await composing(['deploy']);
    await enter('/delpoy now');
    expect(screen()).toContain('Did you mean /deploy?');
    await press('escape');
    expect(sent()).toEqual([]);
    expect(screen()).toContain('› /delpoy now');
  });

  test('is not called unknown while the agent cannot say', async () => {
    const { enter, screen } = await composing([], { link: 'stopped', state: 'stopped' });
    await enter('/deploy');
    expect(screen()).toContain('the agent is not running to say');
  });
});

test('/clear during a turn says what it ends, and waits for y', async () => {
  const { source, enter, press, screen } = await composing([], WORKING);
  await enter('/clear');
  expect(screen()).toContain('The turn ends now. The transcript and the files stay.');
  expect(source.deeds()).toEqual([]);
  await press('y');
  expect(source.deeds()).toEqual(['session/clear']);
  expect(source.drafts).toEqual({});
});

test.each([
  [80, 24],
  [45, 30],
])('/status at %ix%i', async (...size) => {
  const { source, enter, screen } = await composing(
    [],
    {
      context: { used: 50_000, size: 200_000 },
      tokens: { input: 90_000, output: 2000 },
      costUsd: 1.5,
      billing: { payer: 'Max subscription' },
    },
    size,
  );
  source.change({ type: 'rate-limit', rateLimit: { agent: 'codex', usedPercent: 42, resetsAt: null } });
  await enter('/status');
  for (const fact of [
    mode.model,
    'can edit here',
    'fix-login',
    '(25%)',
    '$1.50',
    'Max subscription',
    '42% used',
  ])
    expect(screen()).toContain(fact);
});

test('/mcp shows each server, and follows one that is starting', async () => {
  const { source, enter, wait, screen } = await composing([], {
    capabilities: { ...capabilities, mcpFailures: true },
  });
  const broken = { name: 'db', state: 'failed', cause: 'no \x1b[2Jtoken' } as const;
  source.handlers['session/mcp'] = () => [broken, { name: 'docs', state: 'starting' }];
  await enter('/mcp');
  expect(screen()).toMatch(/db +failed · no .*token\n docs +starting/);
  source.handlers['session/mcp'] = () => [broken, { name: 'docs', state: 'connected', tools: 3 }];
  await wait();
  expect(screen()).toMatch(/docs +connected · 3 tools/);
});

test('a supervisor that is too old for /clear or /mcp says so', async () => {
  const { source, enter, press, screen } = await composing();
  for (const method of ['session/clear', 'session/mcp'] as const)
    source.fail(method, 'The supervisor is too old.');
  await enter('/mcp');
  expect(screen()).toContain('The supervisor is too old.');
  await press('escape');
  await enter('/clear');
  expect(screen()).toMatch(/› \/clear[\s\S]*too old/);
});

test('/model warns of a name that the agent does not list', async () => {
  const { enter, screen } = await composing();
  await enter('/model small');
  expect(screen()).toContain('Set: model small.');
  await enter('/model smal');
  expect(screen()).toContain('Set, but the agent lists no model smal. Did you mean small?');
});

test('a command that is refused late does not take the next message for its second line', async () => {
  const { source, enter, type, wait, press } = await composing();
  let refuse = (_: Error) => {};
  source.handlers['shell/run'] = () =>
    new Promise((_, reject) => {
      refuse = reject;
    });
  await enter('!ls');
  await type('make clean is broken');
  await wait();
  expect(source.drafts).toEqual({ one: ' !ls\nmake clean is broken' });
  refuse(new Error('Not yet.'));
  await wait();
  await press('enter');
  expect(source.deeds()).toEqual(['shell/run', 'message/send']);
});

test('/clear says that it calls off going on after a usage limit', async () => {
  const { source, enter, screen } = await composing([], { watch: { limit: { resetsAt: 1, resumes: true } } });
  await enter('/clear');
  expect([source.deeds(), screen()]).toEqual([[], expect.stringContaining('no longer goes on')]);
});
