import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../rig/places.ts';
import { FOREVER, gate } from '../rig/world.ts';
import { createClaudeWorld } from './claude-world.ts';

const inBackground = (command: string) => ({ tool: 'Bash', input: { command, run_in_background: true } });

test('steers that come during the last words are answered before any follow-up', async () => {
  const { until, open } = gate();
  const world = await createClaudeWorld({ work: [[{ say: 'Nearly' }, { until }]] });
  await world.begin('work');
  await world.untilModelHears('work');
  await world.run('send', 'a', 'later', '--follow-up');
  for (const text of ['left', 'right']) await world.run('send', 'a', text);
  expect(await world.deliveries('a')).toMatchObject({ left: 'sent', right: 'sent' });
  open();
  await world.run('wait', 'a');
  expect(world.heard()).toEqual(['work', 'left\nright', 'later']);
  expect(Object.values(await world.deliveries('a'))).toEqual(Array(4).fill('delivered'));
});

test('a sub-agent asks after the turn has ended, and its report starts a turn', async () => {
  const { until, open } = gate();
  const world = await createClaudeWorld({
    work: [[{ delegate: 'chore', name: 'helper' }], [{ say: 'Waiting.' }], [{ say: 'It is done.' }]],
    chore: [[{ until }, { run: 'touch by-child' }], { acts: [{ say: 'Done.' }], contextTokens: 300_000 }],
  });
  await world.begin('work');
  await expect.poll(() => world.record('a')).toMatchObject({ session: { turn: null, workingSubagents: 1 } });
  open();
  await world.run('approve', (await world.untilRequest('a')).id);
  const { tokens, context } = await world.run('wait', 'a');
  expect((await world.items('a')).at(-1)).toMatchObject({ text: 'It is done.' });
  expect(tokens.input).toBeGreaterThan(300_000);
  expect(context.used).toBeLessThan(100_000);
});

test('an interrupt ends sub-agents and background commands, and a held steer can be sent again', async () => {
  const world = await createClaudeWorld({
    work: [[inBackground('echo begun; sleep 613'), { delegate: 'chore', name: 'helper' }], [FOREVER]],
    chore: [[{ run: 'sleep 614' }]],
    left: [[{ say: 'OK' }]],
  });
  await world.begin('work', '--access', 'full');
  await expect.poll(() => world.running('sleep 61')).toHaveLength(2);
  await expect
    .poll(() => world.items('a'))
    .toContainEqual(expect.objectContaining({ status: 'running', output: 'begun\n' }));
  await world.run('send', 'a', 'left');
  const callsBefore = world.calls.length;
  await world.run('interrupt', 'a');
  await expect.poll(() => world.running('sleep 61')).toEqual([]);
  await world.untilState('a', 'idle');
  expect((await world.items('a')).filter(({ status }) => status === 'running')).toEqual([]);

  await world.run('resume', 'a');
  await world.run('wait', 'a');
  expect(world.calls.slice(callsBefore).map(({ messages }) => messages.at(-1))).toEqual(['left']);
});

test('shows checklists, exit codes and the files that a tool generates', async () => {
  const world = await createClaudeWorld({
    work: [
      [{ tool: 'TaskCreate', input: { subject: 'Test', description: 'All of it' } }],
      [{ tool: 'TaskUpdate', input: { taskId: '1', status: 'completed' } }],
      [{ run: 'echo oops; exit 3' }],
      [{ tool: 'mcp__art__draw', input: {} }],
    ],
  });
  world.env.CLAUDE_CODE_ENABLE_TASKS = '1';
  const args = [join(ROOT, 'test', 'claude', 'drawing-server.js')];
  world.write('claude/.claude.json', { mcpServers: { art: { command: 'node', args } } });
  await world.begin('work', '--access', 'full');
  await world.run('wait', 'a');
  const { items, files } = await world.run('show', 'a');
  expect(items.slice(1, -1)).toMatchObject([
    { kind: 'plan', steps: [{ text: 'Test', status: 'done' }] },
    { kind: 'command', status: 'failed', exitCode: 3, output: 'oops' },
    { kind: 'tool', text: 'art.draw', status: 'done' },
  ]);
  expect(files).toEqual([expect.stringMatching(/\.png$/), expect.stringMatching(/\.pdf$/)]);
});

test('a retry is shown, and a rate limit that lasts fails the turn', async () => {
  const world = await createClaudeWorld({ work: [[{ fail: 429 }], [{ fail: 429 }]] });
  await world.begin('work');
  await world.untilState('a', 'failed');
  expect(await world.items('a')).toMatchObject([
    { kind: 'message' },
    { text: expect.stringMatching(/^Retrying: The model is rate-limited/) },
    { text: expect.stringMatching(/^The model is rate-limited .* Wait a little/) },
  ]);
});

test('a model that cannot be reached says so', async () => {
  const world = await createClaudeWorld();
  await world.model.close();
  await world.begin('work');
  await world.untilState('a', 'failed');
  expect((await world.record('a')).session.failure).toMatch(/^The model cannot be reached/);
});

test('a compaction can be interrupted, and one that fails says so', async () => {
  const world = await createClaudeWorld();
  await world.begin('hello');
  await world.run('wait', 'a');
  world.compaction = [FOREVER];
  await world.run('compact', 'a');
  await expect.poll(() => world.calls.at(-1).purpose).toBe('compaction');
  expect(await world.run('interrupt', 'a')).toMatchObject({ state: 'idle', activity: 'Interrupted' });
  world.compaction = [{ fail: 400 }];
  await world.run('compact', 'a');
  await world.untilState('a', 'failed');
  expect((await world.record('a')).session.failure).toContain('Scripted failure 400');
});
