import { expect, test } from 'vitest';
import { createWorld, FOREVER } from '../rig/world.ts';

test('an interrupt right after the start stops the turn', async () => {
  const world = await createWorld({ work: [[FOREVER]] });
  // Otherwise the message would still wait for its checkpoint, and be held before Codex has it.
  world.configure('[checkpoints]\nenabled = false\n');
  const { id: session } = await world.run('new', '--name', 'a');
  const connection = await world.connect();
  for (let round = 0; round < 5; round += 1) {
    await Promise.all([
      connection.call('message/send', { session, text: 'work', mode: 'steer' }),
      connection.call('session/interrupt', { session }),
    ]);
    await expect
      .poll(() => world.record('a'))
      .toMatchObject({ session: { state: 'idle', activity: 'Interrupted' } });
  }
});

test.each(['gpt-5.5', 'gpt-6.3-astra'])(
  'an interrupt on %s ends running commands and sub-agents',
  async (model) => {
    const world = await createWorld({
      work: [[{ delegate: 'the chore', name: 'chore' }], [{ run: 'sleep 601' }], [FOREVER]],
      'the chore': [[{ run: 'sleep 602' }], [FOREVER]],
    });
    const sleepers = () => world.processes().filter(({ command }) => command.startsWith('sleep 60'));
    await world.start('a', 'work', '--model', model);
    await expect.poll(sleepers).toHaveLength(2);

    expect(await world.run('interrupt', 'a')).toMatchObject({ state: 'idle' });
    await expect.poll(sleepers).toEqual([]);
    expect(await world.items('a')).toContainEqual(
      expect.objectContaining({ kind: 'subagent', status: 'interrupted' }),
    );
  },
);

test('stop ends the work, and the session resumes with its history', async () => {
  const world = await createWorld({ work: [[{ run: 'sleep 603' }]] });
  const sleepers = () => world.processes().filter(({ command }) => command.startsWith('sleep 603'));
  await world.start('a', 'work');
  await expect.poll(sleepers).toHaveLength(1);
  await world.run('send', 'a', 'later', '--follow-up');

  expect(await world.run('stop', 'a')).toMatchObject({ state: 'stopped' });
  await expect.poll(sleepers).toEqual([]);
  expect(await world.deliveries('a')).toMatchObject({ later: 'held' });

  await world.run('resume', 'a');
  await world.run('wait', 'a');
  expect(world.heard()).toEqual(['work', 'later']);
});

test('a session that never had a turn can be stopped and resumed', async () => {
  const world = await createWorld();
  await world.run('new', '--name', 'a');
  await world.run('daemon', 'stop');
  await world.run('send', 'a', 'hello');
  await world.run('wait', 'a');
  expect(world.heard()).toEqual(['hello']);
});
