import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';

test('with no dashboard open, the command gets each alert as JSON on standard input', async () => {
  const world = await createWorld({
    work: [[{ run: 'echo $(touch x)\x1b[2J', because: 'why' }], [{ say: 'All done' }]],
  });
  world.configure('[alerts]\ncommand = "cat >> ~/project/alerts"');
  const { id } = await world.start('a', 'work');
  const request = await world.untilRequest('a');
  await world.run('deny', request.id);

  const about = { session: id, name: 'a', agent: 'codex', cwd: world.project };
  const alerts = () =>
    (world.file('alerts') ?? '')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  await expect.poll(alerts).toEqual([
    {
      ...about,
      event: 'needs-you',
      outcome: null,
      text: 'wants to run echo $(touch x)\\x1b[2J',
      request: request.id,
    },
    { ...about, event: 'finished', outcome: 'good', text: 'All done', request: null },
  ]);
});

test('a command that fails is logged, and harms no session', async () => {
  const world = await createWorld();
  world.configure('[alerts]\ncommand = "exit 7"');
  await world.start('a', 'hello');
  await world.run('wait', 'a');
  await expect
    .poll(async () => (await world.run('daemon', 'logs')).lines.join('\n'))
    .toMatch(/alerts\.command: .*exit code 7/);
});
