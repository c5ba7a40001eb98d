import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createFakeWorld } from './fake-world.ts';

type FakeWorld = Awaited<ReturnType<typeof createFakeWorld>>;

async function talkAcrossRestart(world: FakeWorld) {
  await world.play('one');
  await world.run('wait', 'a');
  await world.run('stop', 'a');
  await world.run('send', 'a', 'two');
  await world.run('wait', 'a');
}

async function failureOf(world: FakeWorld) {
  await world.untilState('a', 'failed');
  return (await world.record('a')).session.failure;
}

test('history that the agent replays on loading is not shown twice', async () => {
  const world = await createFakeWorld({ offers: ['load'] });
  await talkAcrossRestart(world);
  expect(world.paramsOf('session/load')).toMatchObject([{ sessionId: 'root' }]);
  expect(await world.texts('text')).toEqual(['OK', 'OK']);
});

test('an agent that cannot resume starts afresh, and says so', async () => {
  const world = await createFakeWorld();
  await talkAcrossRestart(world);
  expect(await world.texts('notice')).toEqual([expect.stringContaining('remembers nothing above this line')]);
});

test('each process gets a server password of its own', async () => {
  const world = await createFakeWorld();
  await talkAcrossRestart(world);
  expect(new Set(world.passwords().filter((password) => password.length >= 32)).size).toBe(2);
  expect(world.file('../kilo-password')).toHaveLength(2 * 36);
});

test("the person's own server password stands", async () => {
  const world = await createFakeWorld({ config: 'env = { OPENCODE_SERVER_PASSWORD = "mine" }' });
  await world.play('one');
  await world.run('wait', 'a');
  expect(world.passwords()).toEqual(['mine']);
});

test('plans, generated files and notices are shown', async () => {
  const world = await createFakeWorld();
  await world.play('show work');
  await world.run('wait', 'a');
  expect((await world.items('a')).slice(1)).toMatchObject([
    { kind: 'plan', steps: [{ text: 'Draw', status: 'running' }] },
    { kind: 'tool', text: 'draw', status: 'done', paths: ['/out/chart.png'] },
    { kind: 'notice', level: 'warning', text: 'Low on ink' },
  ]);
});

test("effort and plan mode come from the agent's own lists, and approving the plan leaves plan mode", async () => {
  const world = await createFakeWorld();
  await world.play('think it over', '--effort', 'high', '--plan');
  const plan = await world.untilRequest('a');
  expect(plan).toMatchObject({ kind: 'plan', plan: 'OK' });
  expect((await world.record('a')).session.mode).toMatchObject({ effort: 'high', plan: true });
  await world.run('approve', plan.id);
  await world.run('wait', 'a');
  expect(world.paramsOf('session/set_mode').map(({ modeId }) => modeId)).toEqual(['plan', 'code']);
});

test('an effort that the agent lacks is refused with those that it has', async () => {
  const world = await createFakeWorld();
  await world.reeve(['new', 'one', '--name', 'a', '--agent', 'fake', '--effort', 'max']);
  expect(await failureOf(world)).toBe('fake has no effort "max". Choose one of: low, high.');
  expect(world.paramsOf('session/prompt')).toEqual([]);
});

test.each([
  ['the system prompt', ['system-prompt'], 'session/new'],
  ['the first message', [], 'session/prompt'],
])("a profile's instructions go once, in %s", async (_, offers, method) => {
  const config = '[profiles.terse]\nagent = "fake"\ninstructions = "Be brief."';
  const world = await createFakeWorld({ offers, config });
  await world.start('a', 'one', '--agent', 'terse');
  await world.run('send', 'a', 'two', '--follow-up');
  await world.run('wait', 'a');
  expect(JSON.stringify(world.paramsOf(method)[0])).toContain('Be brief.');
  expect(world.file('../received.jsonl')?.match(/Be brief/g)).toHaveLength(1);
});

test('a message with an image fails whole if the agent takes none', async () => {
  const world = await createFakeWorld();
  await world.play('one');
  await world.run('wait', 'a');
  writeFileSync(join(world.project, 'a.png'), Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'));
  await world.reeve(['send', 'a', 'look', '--image', 'a.png']);
  expect(await failureOf(world)).toContain('takes no images');
  expect(await world.deliveries('a')).toEqual({ one: 'delivered', look: 'failed' });
});

test.each([
  ['log out', 'Run `fake login`', 'held'],
  ['fail with details', 'The turn failed (The disk is full)', 'uncertain'],
  ['fail at once', 'The model is rate-limited', 'uncertain'],
])(
  'a turn that ends in "%s" says why, and its message is not taken as delivered',
  async (act, why, delivery) => {
    const world = await createFakeWorld();
    await world.play(act);
    expect(await failureOf(world)).toContain(why);
    expect(await world.deliveries('a')).toEqual({ [act]: delivery });
  },
);

test('a cancel that the agent missed is repeated', async () => {
  const world = await createFakeWorld();
  await world.play('miss a cancel');
  await expect.poll(() => world.texts('text')).toEqual(['Working']);
  expect(await world.run('interrupt', 'a')).toMatchObject({ state: 'idle' });
  expect(await world.texts('notice')).toEqual(['Interrupted.']);
});

test('an agent that ignores an interrupt is ended', async () => {
  const world = await createFakeWorld();
  await world.play('hang');
  await expect.poll(() => world.texts('text')).toEqual(['Working']);
  await world.reeve(['interrupt', 'a']);
  expect(await failureOf(world)).toContain('did not stop when asked');
  await expect
    .poll(() => world.processes().filter(({ command }) => command.includes('fake-acp')))
    .toEqual([]);
});

test('an agent that dies takes with it a child that holds its output open', async () => {
  const world = await createFakeWorld();
  await world.play('die');
  expect(await failureOf(world)).toContain('fake ended unexpectedly');
  expect(world.processes().filter(({ command }) => command.includes('sleep 1000'))).toEqual([]);
});

test.each([
  ['is no ACP agent', { command: ['sh', '-c', 'echo "unknown flag" >&2'] }, '(unknown flag)'],
  ['speaks another version', { offers: ['future'] }, 'version 99 of ACP'],
])('a program that %s fails its session with the cause', async (_, setup, cause) => {
  const world = await createFakeWorld(setup);
  await world.reeve(['new', 'one', '--name', 'a', '--agent', 'fake']);
  expect(await failureOf(world)).toContain(cause);
});
