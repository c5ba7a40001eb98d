import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, FOREVER } from '../rig/world.ts';

test("a check runs in Codex's sandbox, unless the person opts out and is told so", async () => {
  const world = await createWorld({ 'GOAL: continue': [[{ say: 'GOAL: done' }]] });
  await world.run('new', '--agent', 'codex', '--name', 'a', '--access', 'read-only');
  const set = (...flags) =>
    world.reeve(['goal', 'set', 'a', 'Try', '--check', 'touch made', '--budget-turns', '1', ...flags]);

  expect((await set()).stdout).toContain("run in the session's sandbox");
  expect((await world.reeve(['wait', 'a'])).exitCode).toBe(1);
  const goal = await world.run('goal', 'show', 'a');
  expect(goal).toMatchObject({
    state: 'exhausted',
    criteria: [{ evidence: expect.stringContaining('Read-only file system') }],
  });
  expect(existsSync(join(world.project, 'made'))).toBe(false);

  expect((await set('--no-sandbox', '--follows', goal.id)).stdout).toContain('run with your rights');
  await world.run('wait', 'a');
  expect((await world.run('goal', 'show', 'a', '--all')).map(({ state }) => state)).toEqual([
    'exhausted',
    'verified',
  ]);
});

test('budgets of time and of failed turns end a goal on a real agent', async () => {
  const scenes = { 'GOAL: continue': [[{ fail: 400 }]] };
  const world = await createWorld(scenes);
  for (const [name, flags, reason] of [
    ['failing', ['--budget-failures', '1'], 'failed turns'],
    ['slow', ['--for', '1s'], 'time is up'],
  ]) {
    await world.run('new', '--agent', 'codex', '--name', name);
    await world.run('goal', 'set', name, 'Try', ...flags);
    expect((await world.reeve(['wait', name])).exitCode).toBe(1);
    expect(await world.run('goal', 'show', name)).toMatchObject({
      state: 'exhausted',
      reason: expect.stringContaining(reason),
    });
    scenes['GOAL: continue'] = [[FOREVER]];
  }
});

test("Codex's reviewer has neither web search nor the person's MCP servers", async () => {
  const world = await createWorld({
    'GOAL: continue': [[{ say: 'GOAL: done' }]],
    '1. It holds': [[{ say: '{"verdicts": [{"holds": true, "why": "Seen."}]}' }]],
  });
  const config = join(world.env.CODEX_HOME, 'config.toml');
  const server = `[mcp_servers.faraway]\ncommand = "node"\nargs = ["${join(import.meta.dirname, '../rig/mcp-server.js')}"]\n`;
  writeFileSync(config, readFileSync(config, 'utf8').replace('"disabled"', '"live"') + server);
  await world.run('new', '--agent', 'codex', '--name', 'a');
  await world.run('goal', 'set', 'a', 'Try', '--statement', 'It holds');
  await world.run('wait', 'a');
  const offered = world.calls.map(({ body }) =>
    ['web_search', 'faraway'].filter((name) => JSON.stringify(JSON.parse(body).tools).includes(name)),
  );
  expect(offered).toEqual([['web_search', 'faraway'], []]);
});
