import { expect, test } from 'vitest';
import { howToLogIn } from '../../src/agents/claude/failures.ts';
import { FOREVER } from '../rig/world.ts';
import { createClaudeWorld } from './claude-world.ts';

test('a subscriber is told when an exported key is billed instead, and when work runs into paid overage', async () => {
  const world = await createClaudeWorld({
    work: [{ acts: [{ say: 'Done' }], limitPercent: 100, isOverage: true }],
  });
  const login = {
    accessToken: 'made-up',
    expiresAt: 4e12,
    scopes: ['user:inference'],
    subscriptionType: 'max',
  };
  world.write('claude/.credentials.json', { claudeAiOauth: login });
  world.write('claude/.claude.json', { oauthAccount: { emailAddress: 'pat@example.invalid' } });
  const byKey = {
    payer: 'API key in ANTHROPIC_API_KEY',
    warning: expect.stringContaining('not your subscription'),
  };
  expect((await world.play('a', 'hello')).billing).toEqual(byKey);
  expect(await world.call('agent/list', { only: 'claude' })).toMatchObject([{ billing: byKey }]);

  delete world.env.ANTHROPIC_API_KEY;
  expect(await world.play('b', 'work')).toMatchObject({
    state: 'idle',
    billing: { payer: 'Claude Max subscription (pat@example.invalid)' },
  });
  expect((await world.call('overview/read', {})).rateLimits).toMatchObject([
    { usedPercent: 100, isOverage: true },
  ]);
  expect(await world.notices('b')).toContain('billed as extra usage');
});

test('a refusal is given its cause and the right next step, and never as JSON', async () => {
  const always = <Reply>(reply: Reply) => Array<Reply>(12).fill(reply);
  const refused = (message: string) => always([{ fail: 400, errorType: 'invalid_request_error', message }]);
  const cases = {
    credit: [
      refused('Your credit balance is too low to access the Anthropic API.'),
      'spend-limit',
      'add credit',
    ],
    capped: [refused('You have reached your specified API usage limits.'), 'spend-limit', 'Raise the limit'],
    policy: [always({ acts: [{ say: 'No' }], stopReason: 'refusal' }), 'policy', 'Reword it'],
    long: [always({ acts: [{ say: 'And' }], stopReason: 'max_tokens' }), 'output-limit', 'smaller steps'],
    odd: [refused('Something odd'), 'other', 'Something odd'],
    model: [always([{ fail: 404, errorType: 'not_found_error' }]), 'unknown-model', '--model'],
  } as const;
  const world = await createClaudeWorld(
    Object.fromEntries(Object.entries(cases).map(([name, [scene]]) => [name, scene])),
  );
  for (const [name, [, cause, words]] of Object.entries(cases)) {
    await world.start(name, name, '--agent', 'claude');
    await world.untilState(name, 'failed');
    const { failure, lastTurn } = (await world.record(name)).session;
    expect({ failure, cause: lastTurn.cause }).toEqual({ failure: expect.stringContaining(words), cause });
    expect(failure).not.toMatch(/[{}]/);
  }
  expect(await world.notices('model')).toContain('Switched to');
});

test("progress notes are shown whole and are never the answer, and a running turn's tokens are counted", async () => {
  const note = 'The parser is fixed.\n\nNext come the tests.';
  const world = await createClaudeWorld({
    work: [
      [{ think: note }, { run: 'ls' }],
      [{ say: 'All done.' }, { think: 'Signing off.' }],
    ],
    long: [{ acts: [{ run: 'ls' }], contextTokens: 500_000 }, [FOREVER]],
  });
  const { lastTurn, tokens } = await world.play('a', 'work');
  expect((await world.reeve(['show', 'a'])).stdout).toContain(`\n${note}`);
  expect((await world.items('a')).find(({ id }) => id === lastTurn.answer)).toMatchObject({
    text: 'All done.',
  });

  await world.run('send', 'a', 'long');
  const spent = { input: tokens.input + 500_000, output: tokens.output + 20 };
  await expect.poll(() => world.record('a')).toMatchObject({ session: { state: 'working', tokens: spent } });
});

test('on macOS the advice to log in names the keychain and the way round it', () => {
  expect(howToLogIn('darwin')).toMatch(/keychain.*claude setup-token/);
  expect(howToLogIn('linux')).not.toContain('keychain');
});
