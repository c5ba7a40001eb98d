/** `reeve backlog` with the built supervisor. While all is paused, no task starts. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { latestWork } from '../../src/client/backlog.ts';
import { useFakeCodex } from '../rig/fake-agent.ts';
import { createWorld } from '../rig/world.ts';

async function pausedWorld() {
  const world = await createWorld();
  useFakeCodex(world);
  world.configure('[backlog]\nmin_free_memory_mb = 0\n');
  await world.run('pause');
  return {
    ...world,
    write: (name: string, text: string) => writeFileSync(join(world.project, name), text),
    backlog: (line: string) => world.reeve(['backlog', ...line.split(' ')]),
    states: async () => (await world.run('backlog', 'ls')).map(({ id, state }) => `${id} ${state}`),
  };
}

test('a file is refused whole and with the line, shown in its order, and done once however often it is loaded', async () => {
  const world = await pausedWorld();
  mkdirSync(join(world.project, 'plans/app'), { recursive: true });
  const file =
    'cwd = "app"\n[defaults]\nagent = "codex"\nsandbox = false\n[[tasks]]\nid = "b"\nafter = "a"\nprompt = "B"\n[[tasks]]\nid = "a"\nprompt = "A"\n';
  const faults = [
    [`${file}after = ["b"]`, /night.toml:(7|12): tasks\[\d\].after: .*circle/],
    [`${file}after = ["c"]`, /night.toml:12: tasks\[2\].after: there is no task "c"/],
    [file.replace('codex', 'codx'), /night.toml:3: defaults.agent: .*codx/],
  ] as const;
  for (const [text, cause] of faults) {
    world.write('plans/night.toml', text);
    expect(await world.backlog('load plans/night.toml')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(cause),
    });
  }
  world.write('plans/night.toml', file);
  expect((await world.backlog('load plans/night.toml --dry-run')).stdout).toMatch(
    /\na +added.*\nb +added +codex +none +a\n/,
  );
  expect(await world.states()).toEqual([]);

  await world.run('backlog', 'load', 'plans/night.toml');
  await world.run('unpause');
  expect(await world.run('backlog', 'wait', 'plans-night')).toMatchObject([
    { id: 'a', state: 'done', session: expect.any(String), after: [], reason: null },
    { id: 'b', state: 'done', after: ['a'] },
  ]);
  expect(await world.run('backlog', 'load', 'plans/night.toml')).toMatchObject([
    { change: 'started' },
    { change: 'started' },
  ]);
  const cwd = join(world.project, 'plans/app');
  expect(await world.run('ls')).toMatchObject([{ cwd }, { cwd }]);
});

test('a question of trust that would hold a task up is named as it is added, until it is answered', async () => {
  const world = await pausedWorld();
  mkdirSync(join(world.project, '.claude'));
  world.write('.claude/settings.json', '{"permissions": {"deny": ["Bash(rm:*)"]}}');
  world.write('todo.md', '- [ ] Add a cart\n- [ ] Add a FAQ\n');
  const warning =
    /^reeve: The tasks for claude will wait until you say whether it may load the settings of \S+ [^\n]+$/;
  expect((await world.backlog('load todo.md --agent claude')).stderr).toMatch(warning);
  expect((await world.backlog('add Tidy --agent claude')).stderr).toMatch(warning);

  await world.run('new', '--agent', 'claude');
  const [request] = await world.run('inbox');
  await world.run('deny', request.id);
  expect(await world.backlog('add More --agent claude')).toMatchObject({ exitCode: 0, stderr: '' });
});

test('tasks are added, cancelled and retried by name, and one that is ticked counts as done', async () => {
  const world = await pausedWorld();
  world.write(
    'TODO.md',
    '- [ ] Cart <!-- id: cart -->\n  - [ ] Pay <!-- id: pay -->\n- [ ] Old <!-- id: old -->\n',
  );
  await world.run('backlog', 'load', 'TODO.md', '--agent', 'codex');
  expect(
    await world.run('backlog', 'add', 'Mail it', '--id', 'mail', '--after', 'pay', '--agent', 'codex'),
  ).toMatchObject({
    backlog: 'project-todo',
    state: 'waiting',
    after: ['pay'],
  });
  expect((await world.backlog('cancel cart pey')).stderr).toContain(
    'There is no task "pey". Did you mean "pay"?',
  );
  expect((await world.reeve(['completion', 'bash', '--', 'backlog', 'retry', 'ca'])).stdout).toBe('cart');
  await world.run('backlog', 'cancel', 'project-todo/cart');
  expect(await world.states()).toEqual(['cart cancelled', 'pay skipped', 'old waiting', 'mail skipped']);
  expect(await world.run('backlog', 'retry', 'cart')).toMatchObject({ state: 'waiting' });
  expect((await world.backlog('wait')).exitCode).toBe(3);

  world.write('TODO.md', '- [x] Cart <!-- id: cart -->\n  - [ ] Pay <!-- id: pay -->\n');
  expect((await world.backlog('load TODO.md --agent codex')).stdout).toMatch(
    /cart +ticked.*not in the file: old/s,
  );
  expect(await world.states()).toEqual(['cart done', 'pay waiting', 'old waiting', 'mail waiting']);
  expect((await world.backlog('cancel cart')).stdout).toBe('cart has ended already, and stays done.');
});

test("waiting tasks keep their own loader's variables through restarts, and a budget goes with its key", async () => {
  const world = await pausedWorld();
  const task = (id: string) =>
    `[[tasks]]\nid = "${id}"\nagent = "codex"\nsandbox = false\nno_sandbox = true\nprompt = "Go"\ncheck = "echo $SHOP$BLOG > ${id}.txt"\n`;
  const load = (name: string, env: object) => world.reeve(['backlog', 'load', name], { env });
  world.write('shop.toml', `budget_tokens = 1\n${task('shop')}`);
  world.write('blog.toml', task('blog'));
  await load('shop.toml', { SHOP: 'one' });
  await load('blog.toml', { BLOG: 'two' });
  world.write('shop.toml', task('shop'));
  await load('shop.toml', { SHOP: 'one' });
  expect((await world.call('backlog/list', {})).map(({ budget }) => budget)).toEqual([undefined, undefined]);

  await world.run('daemon', 'restart');
  await world.run('daemon', 'restart');
  await world.run('unpause');
  await expect.poll(() => [world.file('shop.txt'), world.file('blog.txt')]).toEqual(['one\n', 'two\n']);
});

test('`wait` gives up at its timeout, and exits with 1 for a task that was cancelled', async () => {
  const world = await pausedWorld();
  await world.run('unpause');
  const never = ['--check', 'sleep 600', '--agent', 'codex', '--no-sandbox'];
  const { id } = await world.run('backlog', 'add', 'Go on', ...never);
  expect((await world.backlog('wait --timeout 50ms')).exitCode).toBe(4);
  await world.run('backlog', 'add', 'And on', '--id', 'other', ...never);
  const waiting = world.backlog('wait');
  let told = '';
  waiting.stderr.on('data', (text) => {
    told += text;
  });
  await expect.poll(() => told).toContain('Waiting for 2 tasks.');
  await world.run('backlog', 'cancel', id);
  await expect.poll(() => told).toContain(`${id}: cancelled. You cancelled it.`);
  await world.run('backlog', 'cancel', 'other');
  expect((await waiting).exitCode).toBe(1);
});

test('a wait that names no backlog leaves out earlier days, but no part of a long backlog', () => {
  const DAY = 86_400_000;
  const failed = (id: string, day: number) => ({ id, state: 'failed', endedAt: day * DAY });
  const backlogs = [
    { id: 'past', tasks: [failed('weeks-ago', 1)] },
    { id: 'long', tasks: [failed('first', 15), failed('last', 20)] },
    { id: 'default', tasks: [failed('stray', 2), failed('tonight', 19.5)] },
  ];
  const idsOn = (day: number) =>
    latestWork(backlogs, day * DAY).flatMap(({ tasks }) => tasks.map(({ id }) => id));
  expect(idsOn(20)).toEqual(['first', 'last', 'tonight']);
  expect(idsOn(29)).toEqual(['first', 'last', 'tonight']);
});

test('a task that is added with a budget works under it', async () => {
  const world = await pausedWorld();
  await world.run('unpause');
  await world.run(...'backlog add Try --id try --budget-turns 7 --agent codex --no-sandbox'.split(' '));
  await expect.poll(async () => (await world.record('try')).session.goal?.budget.turns).toBe(7);
});
