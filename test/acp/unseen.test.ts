import { expect, test } from 'vitest';
import { createFakeWorld } from './fake-world.ts';

test('a stop at the most tokens is a failure with that cause', async () => {
  const world = await createFakeWorld();
  await world.play('run out of tokens');
  await world.untilState('a', 'failed');
  expect((await world.record('a')).session).toMatchObject({
    lastTurn: { cause: 'output-limit' },
    billing: { payer: 'an account that fake does not name' },
  });
});

test('the account that an agent names is shown as billed, in a session and in a check', async () => {
  const world = await createFakeWorld({ offers: ['accounts'] });
  await world.play('one');
  await world.run('wait', 'a');
  const billing = { payer: 'Pro plan (pat@example.com)' };
  expect((await world.record('a')).session).toMatchObject({ billing });
  expect(await world.call('agent/list', { only: 'fake' })).toMatchObject([{ billing }]);
});

test('an MCP server is named if its program is missing, or if the agent tells of it as it starts', async () => {
  const config =
    '[profiles.tooled]\nagent = "fake"\nmcp.gone = { command = "no-such-server" }\nmcp.there = { command = "sh" }';
  const world = await createFakeWorld({ offers: ['broken-mcp'], config });
  await world.start('a', 'one', '--agent', 'tooled');
  await world.run('wait', 'a');
  expect(await world.texts('notice')).toEqual([
    expect.stringContaining('The MCP server gone did not start (there is no program no-such-server)'),
    'The MCP server db exited',
  ]);
  expect(await world.call('session/mcp', { session: (await world.record('a')).session.id })).toEqual([
    { name: 'gone', state: 'failed', cause: 'there is no program no-such-server' },
    { name: 'there', state: 'unreported' },
  ]);
});

test('a command that ran unasked is pointed out, short of full access', async () => {
  const world = await createFakeWorld();
  await world.play('run unasked', '--access', 'full');
  await world.run('wait', 'a');
  expect(await world.texts('notice')).toEqual([]);
  await world.run('set', 'a', '--access', 'read-only');
  await world.run('send', 'a', 'run unasked');
  await world.run('wait', 'a');
  expect(await world.texts('notice')).toEqual([expect.stringContaining('without asking')]);
});
