import { expect, test } from 'vitest';
import { createClaudeWorld } from './claude-world.ts';

test("it compacts at the profile's threshold, and an effort that it lacks fails only that message", async () => {
  const filled = (contextTokens: number) => [{ acts: [{ say: 'OK' }], contextTokens }];
  const world = await createClaudeWorld({ below: filled(50_000), above: filled(70_000) });
  world.configure('[profiles.claude]\nagent = "claude"\ncompact_tokens = 60000\neffort = "high"');
  const compactions = () => world.calls.filter(({ purpose }) => purpose === 'compaction').length;
  await world.play('a', 'below');
  await world.run('send', 'a', 'above', '--effort', 'low');
  await world.run('wait', 'a');
  expect(compactions()).toBe(0);
  await world.say('again');
  expect(compactions()).toBeGreaterThan(0);
  const turns = world.calls.filter(({ purpose }) => purpose === 'turn');
  expect(turns.map(({ body }) => JSON.parse(body).output_config.effort)).toEqual(['high', 'low', 'high']);

  const { stderr } = await world.reeve(['send', 'a', 'never', '--effort', 'huge']);
  expect(stderr).toContain('has no effort "huge"');
  expect((await world.record('a')).session).toMatchObject({ failure: null, mode: { effort: 'high' } });
});
