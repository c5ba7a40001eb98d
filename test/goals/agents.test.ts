import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, FOREVER } from '../rig/world.ts';

test("a check runs in Codex's sandbox, unless the person opts out and is told so", async () => {
  const world = await createWorld({ 'GOAL: continue': [[{ say: 'GOAL: done' }]] });
  await world.run('new', '--agent', 'codex', '--name', 'a', '--access', 'read-only');
  const set = (...flags) =>
    world.reeve([
      'goal',
      'set',
      'a',
      'Try',
      '--check',
      `node -e 'fs.writeFileSync("made", "")'`,
      '--budget-turns',
      '1',
      ...flags,
    ]);

  expect((await set()).stdout).toContain("run in the session's sandbox");
  expect((await world.reeve(['wait', 'a'])).exitCode).toBe(1);
  const goal = await world.run('goal', 'show', 'a');
  expect(goal).toMatchObject({
    state: 'exhausted',
    criteria: [{ evidence: expect.stringContaining('read-only file system') }],
  });
  expect(existsSync(join(world.project, 'made'))).toBe(false);

  expect((await set('--no-sandbox', '--follows', goal.id)).stdout).toContain('run with your rights');
  await world.run('wait', 'a');
  expect((await world.run('goal', 'show', 'a', '--all')).map(({ state }) => state)).toEqual([
    'exhausted',
    'verified',
  ]);
});

test.each(['codex', 'claude', 'opencode'])(
  '%s is interrupted at its first report past the budget of tokens',
  async (agent) => {
    const world = await createWorld({ 'GOAL: continue': [[{ run: 'true' }], [FOREVER]] });
    await world.run('new', '--agent', agent, '--name', 'a', '--access', 'full');
    await world.run('goal', 'set', 'a', 'Try', '--budget-tokens', '1');
    expect((await world.reeve(['wait', 'a'])).stdout).toContain('1 tokens is spent');
    expect((await world.record('a')).session.lastTurn.status).toBe('interrupted');
  },
);

test('a budget of failed turns ends a goal', async () => {
  const world = await createWorld({ 'GOAL: continue': [[{ fail: 400 }]] });
  await world.run('new', '--agent', 'codex', '--name', 'a');
  await world.run('goal', 'set', 'a', 'Try', '--budget-failures', '1');
  expect((await world.reeve(['wait', 'a'])).exitCode).toBe(1);
  expect(await world.run('goal', 'show', 'a')).toMatchObject({ state: 'exhausted', used: { failures: 1 } });
});

test("Codex's reviewer has neither web search nor the person's MCP servers", async () => {
  const world = await createWorld({
    'GOAL: continue': [[{ say: 'GOAL: done' }]],
    '1. It holds': [[{ say: '{"verdicts": [{"holds": true, "why": "Seen."}]}' }]],
  });
  const config = join(world.env.CODEX_HOME, 'config.toml');
  const start = [
    '-c',
    'echo started >> "$0"; exec node "$1"',
    join(world.project, 'starts'),
    join(import.meta.dirname, '../rig/mcp-server.js'),
  ];
  const server = `[mcp_servers.faraway]\ncommand = "sh"\nargs = ${JSON.stringify(start)}\n`;
  writeFileSync(config, readFileSync(config, 'utf8').replace('"disabled"', '"live"') + server);
  await world.run('new', '--agent', 'codex', '--name', 'a');
  await world.run('goal', 'set', 'a', 'Try', '--statement', 'It holds');
  await world.run('wait', 'a');
  const searches = world.calls.map(({ body }) =>
    JSON.stringify(JSON.parse(body).tools).includes('web_search'),
  );
  expect([searches, world.file('starts')]).toEqual([[true, false], 'started\n']);
});
