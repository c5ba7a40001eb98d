import { expect, test } from 'vitest';
import { FOREVER, gate } from '../rig/world.ts';
import { createClaudeWorld } from './claude-world.ts';

test('spending counts once across a stop, a kill and /clear, whose new conversation is the one resumed', async () => {
  const world = await createClaudeWorld({ work: [{ acts: [{ say: 'Done' }], contextTokens: 1000 }] });
  await world.run('new', '--name', 'a', '--agent', 'claude');
  await world.untilState('a', 'idle');
  await world.run('stop', 'a');
  const first = await world.say('first work');
  await world.run('stop', 'a');
  await world.say('second work');
  await world.killAgents();
  await expect.poll(() => world.record('a')).toMatchObject({ session: { link: 'closed' } });
  await world.say('third work');
  const before = (await world.record('a')).session.agentSessionId;
  await world.say('/clear');
  expect((await world.record('a')).session.agentSessionId).not.toBe(before);
  await world.run('stop', 'a');
  await world.say('fourth work');
  await world.run('stop', 'a');
  const last = await world.say('fifth work');

  expect(world.heard()).toEqual(['fourth work', 'fifth work']);
  expect(last.tokens.input).toBe(5000);
  expect(last.costUsd).toBeCloseTo(5 * first.costUsd, 6);
});

test('what it did and read while the supervisor was away is taken from its history', async () => {
  const { until, open } = gate();
  const world = await createClaudeWorld({
    work: [
      [{ say: 'Starting.' }, { run: 'until [ -e go ]; do sleep 0.05; done; echo went' }],
      [{ until }, { say: 'Finished.' }],
    ],
  });
  await world.begin('work', '--access', 'full');
  await expect.poll(() => world.running('sleep')).not.toEqual([]);
  await world.run('send', 'a', 'left');
  await world.killSupervisor();
  world.write('project/go', '');
  open();
  await expect.poll(world.processes).toEqual([]);

  await world.run('wait', 'a');
  expect(await world.deliveries('a')).toEqual({ work: 'delivered', left: 'delivered' });
  expect(await world.items('a')).toMatchObject([
    { text: 'work' },
    { text: 'Starting.' },
    { kind: 'command', status: 'done', output: 'went' },
    { text: 'left' },
    { text: 'Finished.', status: 'done' },
  ]);
});

test('a steer that a killed agent had not read is held, and its sub-agent does not come back by itself', async () => {
  const world = await createClaudeWorld({
    work: [[{ delegate: 'chore', name: 'helper' }], [{ say: 'Waiting' }, FOREVER]],
    chore: [[FOREVER]],
    left: [[{ say: 'OK' }]],
  });
  await world.begin('work');
  await expect.poll(() => world.calls).toHaveLength(3);
  await world.run('send', 'a', 'left');
  await world.killAgents();
  await world.untilState('a', 'failed');
  expect(await world.deliveries('a')).toMatchObject({ left: 'held' });
  await world.run('resume', 'a');
  await world.run('wait', 'a');
  expect(world.calls.slice(3).map(({ messages }) => messages.at(-1))).toEqual(['left']);
});

test('while the supervisor is away, not even an allowed command runs in a read-only session', async () => {
  const { until, open } = gate();
  const world = await createClaudeWorld({ work: [[{ until }, { run: 'touch unwatched' }]] });
  world.write('claude/settings.json', { permissions: { allow: ['Bash(touch *)'] } });
  await world.begin('work', '--access', 'read-only');
  await world.untilModelHears('work');
  await world.killSupervisor();
  open();
  await expect.poll(world.processes).toEqual([]);
  expect(world.calls.at(-1).toolResults).toHaveLength(1);
  expect(world.file('unwatched')).toBeNull();
});
