import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, FOREVER, gate, type World } from '../rig/world.ts';

function writeTask(world: World, toml: string): string {
  const path = join(world.root, 'task.toml');
  writeFileSync(path, toml, { mode: 0o600 });
  return path;
}

const TWO_TURNS = 'id = "job"\n[[turns]]\nprompt = "first"\n[[turns]]\nprompt = "second"\n';

test('the answer alone goes to standard output, and a failed turn is exit code 1 with a receipt', async () => {
  const world = await createWorld({
    greet: [[{ run: 'echo working' }], [{ say: 'Hello,\tyou.\x1b]0;title\x07' }]],
    break: [[{ fail: 400 }]],
  });

  const done = await world.reeve(['run', '-'], { input: 'greet\n' });
  expect(done).toMatchObject({ exitCode: 0, stdout: 'Hello,\tyou.' });
  expect(done.stderr).toMatch(/started.*› greet.*\$ echo working.*is done: 1 turn/s);

  expect(await world.reeve(['run', 'break', '--id', 'bad'])).toMatchObject({ exitCode: 1, stdout: '' });
  await world.run('rm', 'break');
  expect(await world.run('receipt', 'bad')).toMatchObject({
    state: 'failed',
    turns: [{ status: 'failed' }],
    messages: [{ from: 'run', sha256: '14ebe56a5008e7c251101e9e1fdbe281ab0a82bd6fa00a5cef746b9ee0dd31d1' }],
  });
  expect((await world.reeve(['receipt', 'bad'])).stdout).toMatch(/^Run bad · failed.*Turns.*sha256:/s);
  expect(await world.run('receipt')).toMatchObject([{ id: 'bad', state: 'failed' }, { state: 'done' }]);
});

test('--wait leaves a request to the inbox, and --stream tells of it', async () => {
  const world = await createWorld({
    ask: [[{ run: 'touch made', because: 'It must.' }], [{ say: 'Made.' }]],
  });
  const running = world.reeve(['run', 'ask', '--wait', '--stream']);
  await world.untilModelHears('ask');
  await world.run('approve', (await world.untilRequest('ask')).id);

  const { stdout, exitCode } = await running;
  const events = stdout.split('\n').map((line) => JSON.parse(line));
  expect(exitCode).toBe(0);
  expect(events[0]).toMatchObject({ type: 'run', how: 'started' });
  expect(events.find(({ type }) => type === 'request').request.command).toBe('touch made');
  expect(events.map(({ item }) => item?.text)).toContain('Made.');
  expect(events.at(-1)).toMatchObject({ type: 'result', answer: 'Made.', decisions: [{ by: 'person' }] });
});

test('the time limit is exit code 4, and holds without a client', async () => {
  const world = await createWorld({ slow: [[FOREVER]] });
  const left = world.reeve(['run', 'slow', '--timeout', '8s', '--id', 'left']);
  await world.untilModelHears('slow');
  left.kill('SIGKILL');

  expect(await world.reeve(['run', 'slow', '--timeout', '8s'])).toMatchObject({ exitCode: 4, stdout: '' });
  await expect
    .poll(() => world.run('receipt', 'left'))
    .toMatchObject({ state: 'timed-out', turns: [{ status: 'interrupted' }] });
});

test('after its client and its supervisor were killed, a task under the same id repeats nothing', async () => {
  const hold = gate();
  const world = await createWorld({ second: [[hold, { say: 'Both.' }]] });
  const args = ['run', '--task', writeTask(world, TWO_TURNS)];
  const killed = world.reeve(args);
  await world.untilModelHears('second');
  killed.kill('SIGKILL');
  await world.killSupervisor();

  const joined = world.reeve(args);
  await new Promise((resolve) => joined.stderr.once('data', resolve));
  await world.killSupervisor();
  hold.open();

  expect(await joined).toMatchObject({
    exitCode: 0,
    stdout: 'Both.',
    stderr: expect.stringContaining('under way'),
  });
  expect(await world.reeve(args)).toMatchObject({ exitCode: 0, stdout: 'Both.' });
  expect(world.calls.map(({ messages }) => messages)).toEqual([['first'], ['first', 'second']]);
});

test('a turn that went down with the supervisor fails the run, and only that turn is taken up again', async () => {
  const scenes = { second: [[FOREVER]] };
  const world = await createWorld(scenes);
  const args = ['run', '--agent', 'claude', '--task', writeTask(world, TWO_TURNS), '--json'];
  const cut = world.reeve(args);
  await world.untilModelHears('second');
  await expect.poll(async () => (await world.record('first')).outbox).toEqual([]);
  await world.killSupervisor();
  expect(JSON.parse((await cut).stdout)).toMatchObject({ exitCode: 1, state: 'failed' });

  scenes.second = [[{ say: 'Both.' }]];
  expect(await world.run(...args)).toMatchObject({ answer: 'Both.', messages: { length: 3 } });
  expect(world.heard().at(-1)).toMatch(/Look at what is done already.*second$/s);
});

test('stopping the supervisor ends a run with a receipt', async () => {
  const world = await createWorld({ slow: [[FOREVER]] });
  const running = world.reeve(['run', 'slow', '--id', 'job', '--json']);
  await world.untilModelHears('slow');
  await world.run('daemon', 'stop');

  const { exitCode, stdout } = await running;
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ state: 'interrupted', reason: 'The supervisor was stopped.' });
  expect(await world.run('receipt', 'job')).toMatchObject({
    state: 'interrupted',
    turns: [{ status: 'interrupted' }],
  });
});

test('a goal is checked before any turn, pursued after them, and followed by the structured answer', async () => {
  const world = await createWorld({
    '"number"}}': [[{ say: '{"value":[1,2]}' }]],
    prepare: [[{ say: 'Ready.' }], [{ run: 'touch built' }], [{ say: 'Built.\nGOAL: done' }]],
  });
  writeFileSync(join(world.root, 'list.json'), '{"type":"array","items":{"type":"number"}}');
  const task = (goal: string) =>
    writeTask(
      world,
      `schema = "list.json"\n[[turns]]\nprompt = "prepare"\n[goal]\nobjective = "Build"\n${goal}`,
    );

  for (const [goal, fault] of [
    ['check = "no-such-program"', 'goal: check: there is no command `no-such-program`'],
    ['budget_turns = 0', 'goal: budget_turns: give a whole number'],
  ]) {
    const refused = await world.reeve(['run', '--task', task(goal)]);
    expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(fault) });
  }
  expect([world.calls, await world.run('ls')]).toEqual([[], []]);

  expect(await world.run('run', '--task', task('check = "test -f built"'))).toMatchObject({
    output: [1, 2],
    goal: { state: 'verified' },
    stages: [{ kind: 'execute' }, { kind: 'goal' }, { kind: 'answer' }],
  });
  const exhausted = await world.reeve(['run', '--task', task('check = "false"\nbudget_turns = 1')]);
  expect(exhausted).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Its goal is exhausted') });
});

test('a run outlasts the retry of an answer that ran away, also for a schema with no strict form', async () => {
  const world = await createWorld({
    '"number"}}': [
      ({ messages }) =>
        messages.length > 1 ? [{ say: '{"a":1}' }] : [{ say: ['{', ' '.repeat(3000)] }, FOREVER],
    ],
  });
  writeFileSync(
    join(world.project, 'map.json'),
    '{"type":"object","additionalProperties":{"type":"number"}}',
  );

  expect(await world.run('run', 'count', '--schema', 'map.json', '--access', 'read-only')).toMatchObject({
    output: { a: 1 },
    turns: [{ cause: 'watchdog' }, { status: 'completed' }],
  });
  expect(JSON.parse(world.calls[0].body).text?.format).toBeUndefined();
});

test('the question whether to trust a directory is exit code 3, before any turn', async () => {
  const world = await createWorld();
  mkdirSync(join(world.project, '.claude'));
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hooked' }] }] };
  writeFileSync(join(world.project, '.claude', 'settings.json'), JSON.stringify({ hooks }));

  for (const attempt of ['first', 'second']) {
    const { exitCode, stderr } = await world.reeve(['run', 'hello', '--agent', 'claude', '--id', 'job']);
    expect([exitCode, world.calls, world.file('hooked')], attempt).toEqual([3, [], null]);
    expect(stderr).toContain(`trust ${world.project}`);
  }
});
