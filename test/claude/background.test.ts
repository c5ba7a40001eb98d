import { expect, test } from 'vitest';
import { FOREVER } from '../rig/world.ts';
import { type ClaudeWorld, createClaudeWorld } from './claude-world.ts';

const cron = (prompt: string, more = {}) => ({
  tool: 'CronCreate',
  input: { cron: '* * * * *', prompt, ...more },
});
const wakeUp = (prompt: string, delaySeconds: number) => ({
  tool: 'ScheduleWakeup',
  input: { prompt, delaySeconds, reason: 'To look again', noop: false },
});
const backgroundOf = async (world: ClaudeWorld, name = 'a') =>
  (await world.record(name)).session.background ?? [];

async function stop(world: ClaudeWorld, text: string, name = 'a') {
  const { id: session, background } = (await world.record(name)).session;
  await world.call('session/stop-background', {
    session,
    task: background.find((task) => task.text === text).id,
  });
  await expect.poll(() => backgroundOf(world, name)).not.toContainEqual(expect.objectContaining({ text }));
}

test('commands, monitors and wake-ups are listed and stopped one by one, and an interrupt ends the rest', async () => {
  const monitor = { command: 'echo seen >&2; sleep 622', description: 'Watch', timeout_ms: 900_000 };
  const world = await createClaudeWorld({
    work: [
      [{ tool: 'Bash', input: { command: 'sleep 621', run_in_background: true } }],
      [{ tool: 'Monitor', input: monitor }, wakeUp('look again', 17 * 60)],
    ],
    more: [[cron('each year', { cron: '0 0 1 7 *' })], [FOREVER]],
  });
  await world.begin('work', '--access', 'full');
  await world.untilState('a', 'idle');
  const tasks = await backgroundOf(world);
  expect(tasks).toMatchObject([
    { kind: 'command', text: 'sleep 621' },
    { kind: 'command', text: monitor.command },
    { kind: 'wake-up', text: 'look again', repeats: false },
  ]);
  expect((tasks[2].at - Date.now()) / 60_000).toBeCloseTo(17.5, -0.4);
  expect(await world.items('a')).toContainEqual(
    expect.objectContaining({ kind: 'command', text: monitor.command, status: 'running' }),
  );

  await stop(world, monitor.command);
  await expect.poll(() => world.running('sleep 62')).toMatchObject([{ command: 'sleep 621 ' }]);
  await world.untilState('a', 'idle');
  await world.run('send', 'a', 'more');
  await expect.poll(() => backgroundOf(world)).toHaveLength(3);
  await world.run('interrupt', 'a');
  await expect.poll(() => backgroundOf(world)).toEqual([]);
  await expect.poll(() => world.running('sleep 62')).toEqual([]);
});

test('a scheduled job fires as a turn with its prompt, and one that was called off never does, even after a restart', async () => {
  const world = await createClaudeWorld({
    work: [[cron('called off'), cron('look again', { recurring: false, durable: true })]],
    'called off': [[{ say: 'Too late' }]],
    'look again': [[{ say: 'Nothing new.' }]],
  });
  // A job fires at the turn of a minute, which must not come before the session has been restarted.
  await expect.poll(() => new Date().getSeconds()).toBeLessThan(35);
  await world.begin('work');
  await world.untilState('a', 'idle');
  const [{ at }] = await backgroundOf(world);
  await stop(world, 'called off');
  await world.run('stop', 'a');
  await world.run('resume', 'a');
  await expect.poll(() => backgroundOf(world)).toMatchObject([{ text: 'look again', repeats: false }]);
  expect(world.made(['.claude/scheduled_tasks.json'])).toEqual([]);

  const patience = { timeout: 120_000, interval: 250 };
  await expect
    .poll(() => world.record('a'), patience)
    .toMatchObject({ session: { activity: 'Nothing new.' } });
  await expect.poll(() => Date.now(), patience).toBeGreaterThan(at + 3000);
  expect(await world.record('a')).toMatchObject({
    session: { activity: 'Nothing new.', background: [] },
  });
  expect((await world.items('a')).slice(-2)).toMatchObject([
    { text: 'Woke up as scheduled: look again' },
    { text: 'Nothing new.' },
  ]);
  expect(world.calls.flatMap(({ messages }) => messages)).not.toContain('called off');
});

test('neither the session nor a sub-agent can move its work into a worktree of its own', async () => {
  const delegate = (more: object) => ({
    tool: 'Agent',
    input: { description: 'apart', prompt: 'chore', run_in_background: false, ...more },
  });
  const world = await createClaudeWorld({
    work: [
      [{ tool: 'EnterWorktree', input: { name: 'away' } }],
      [delegate({ isolation: 'worktree' })],
      [delegate({ subagent_type: 'apart' })],
      [{ run: 'touch made' }],
    ],
    chore: [[{ run: 'touch by-child' }]],
  });
  world.write(
    'claude/agents/apart.md',
    '---\nname: apart\ndescription: Apart\nisolation: worktree\n---\nWork.',
  );
  await world.commit({});
  await world.play('a', 'work', '--access', 'full');
  expect((await world.git('worktree', 'list')).stdout.split('\n')).toHaveLength(1);
  expect((await world.git('status', '--short')).stdout).toBe('?? made');
  expect(world.modelHasRead('Call it again without `isolation`')).toBe(true);
  expect(await world.notices()).toContain('A sub-agent wanted a worktree of its own');
});
