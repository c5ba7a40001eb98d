import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createClaudeWorld } from './claude-world.ts';

test('a profile reaches the model, and a refused fast tier gives way to the default', async () => {
  const world = await createClaudeWorld({ work: [[{ fail: 429 }], [{ say: 'Done slowly.' }]] });
  const profile = (instructions: string, window: number) => `[profiles.claude]
agent = "claude"
home = "~/second"
model = "fable"
tier = "fast"
context_window = ${window}
instructions = "${instructions}"
forbid_tools = ["Bash"]`;
  world.write('second/settings.json', {});
  world.configure(profile('Speak like a reeve', 150_000));
  await world.begin('work');
  expect(await world.run('wait', 'a')).toMatchObject({ context: { size: 150_000 } });
  expect(world.calls.map(({ body }) => JSON.parse(body).speed)).toEqual(['fast', undefined]);
  expect(world.calls[0].body).toContain('Speak like a reeve');
  expect(world.calls[0].body).not.toContain('"name":"Bash"');
  expect(existsSync(join(world.root, 'second', 'projects'))).toBe(true);
  expect(JSON.stringify(await world.items('a'))).toContain('The fast tier was refused');

  world.configure(profile('Speak like a sailor', 5000));
  await world.say('again');
  expect(world.calls.at(-1).body).toContain('Speak like a sailor');
  expect(JSON.stringify(await world.items('a'))).toContain('refused a context window of 5000');
});

test('a skill is listed as a command, and called by its name', async () => {
  const world = await createClaudeWorld();
  world.write('claude/skills/tidy/SKILL.md', '---\ndescription: Tidies up\n---\nSweep the floor twice.\n');
  const { id: session } = await world.begin('/tidy');
  await world.run('wait', 'a');
  expect(world.calls.at(-1).body).toContain('Sweep the floor twice.');
  expect(await world.deliveries('a')).toEqual({ '/tidy': 'delivered' });
  const connection = await world.connect();
  expect(
    await connection.call('session/commands', { session }).finally(() => connection.close()),
  ).toContainEqual({
    name: 'tidy',
    description: expect.stringContaining('Tidies up'),
  });
});

test("without a `claude` on the PATH, the SDK's own is used, and a missing login is reported", async () => {
  const world = await createClaudeWorld();
  world.env.PATH = '/nowhere';
  world.env.ANTHROPIC_API_KEY = '';
  const { stdout, stderr } = await world.reeve(['new', 'hello', '--name', 'a', '--agent', 'claude']);
  expect(stdout + stderr).toContain('Claude Code is not logged in');
  const connection = await world.connect();
  expect(
    await connection.call('agent/list', { only: 'claude' }).finally(() => connection.close()),
  ).toMatchObject([{ status: 'logged-out', executable: expect.stringContaining('claude-agent-sdk-') }]);
});

test("a subscription's usage limit is shown", async () => {
  const world = await createClaudeWorld({ work: [{ acts: [{ say: 'Done' }], limitPercent: 41 }] });
  world.env.ANTHROPIC_API_KEY = '';
  world.env.CLAUDE_CODE_OAUTH_TOKEN = 'made-up';
  await world.begin('work');
  await world.run('wait', 'a');
  const connection = await world.connect();
  const { rateLimits } = await connection.call('overview/read', {}).finally(() => connection.close());
  expect(rateLimits).toMatchObject([{ usedPercent: 41 }]);
});
