import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { type Paths, resolvePaths } from '../../src/config/paths.ts';
import { openDashboard } from '../rig/dashboard.ts';
import { useFakeCodex } from '../rig/fake-agent.ts';
import { keyBehind, startSshAgent, testWithSshAgent } from '../rig/ssh-agent.ts';
import { createWorld, gate, type World } from '../rig/world.ts';
import { pidsOf, supervisorPid, suspend } from './rig.ts';

const remove = (path: string) => rmSync(path, { recursive: true, maxRetries: 3 });
const lengthen = (world: World) =>
  Object.assign(world.env, { REEVE_HOME: join(world.root, 'long'.repeat(25)) });

async function startCommand(world: World, ...flags: string[]) {
  await world.start('a', 'work', ...flags);
  await expect.poll(() => pidsOf(world, /^sleep 604/)).toHaveLength(1);
}

test.each([
  ['in the home', () => {}],
  ['of a long home', lengthen],
])('without the sockets %s it listens again, and Codex takes old and new sessions', async (_, prepare) => {
  const reply = gate();
  const world = await createWorld({ slow: [[reply, { say: 'Finished' }]] });
  prepare(world);
  const { sockets } = resolvePaths(world.env);
  await world.start('a', 'slow');
  await world.untilModelHears('slow');
  const [pid, codex] = [await supervisorPid(world), pidsOf(world, /app-server/)];

  for (let round = 0; round < 2; round += 1) {
    remove(sockets);
    expect(await world.run('daemon', 'status')).toMatchObject({ running: true, pid });
  }
  remove(sockets);
  expect(await world.run('status')).toMatchObject({ running: true, working: 1 });
  await world.start('b', 'hello');
  await world.run('wait', 'b');
  // The next supervisor has to find Codex by its socket.
  await world.killSupervisor();
  await world.run('ls');
  reply.open();
  await world.run('wait', 'a');
  expect(await world.items('a')).toContainEqual(expect.objectContaining({ text: 'Finished' }));
  expect(pidsOf(world, /app-server/)).toEqual(codex);

  remove(sockets);
  expect((await world.reeve(['daemon', 'stop'])).stdout).toContain('Stopped');
  expect(world.processes()).toEqual([]);
});

test('a Codex whose socket cannot be made again keeps its sessions, and new ones get another', async () => {
  const world = await createWorld();
  useFakeCodex(world);
  await world.start('a', 'hello');
  await world.run('wait', 'a');
  const first = pidsOf(world, /app-server/);
  remove(resolvePaths(world.env).sockets);
  await world.start('b', 'hello');
  await world.run('wait', 'b');
  expect(pidsOf(world, /app-server/)).toEqual(expect.arrayContaining(first));
  expect((await world.record('a')).session.link).toBe('open');
});

testWithSshAgent('the relay to the SSH agent comes back too', async () => {
  const world = await createWorld();
  world.env.SSH_AUTH_SOCK = (await startSshAgent('own')).socket;
  await world.start('a', 'hello');
  const { sockets } = resolvePaths(world.env);
  const [relay = ''] = readdirSync(sockets).filter((name) => name.startsWith('ssh-'));
  remove(sockets);
  await world.run('ls');
  expect(await keyBehind({ SSH_AUTH_SOCK: join(sockets, relay) })).toBe('own');
});

test('deleted records of processes are written again, so that a crash leaves no agent unknown', async () => {
  const world = await createWorld();
  await world.start('a', 'hello');
  const { processes } = resolvePaths(world.env);
  const records = readdirSync(processes);
  remove(processes);
  await expect.poll(() => readdirSync(processes)).toEqual(records);
  await world.killSupervisor();
  await world.run('daemon', 'stop');
  expect(world.processes()).toEqual([]);
});

test.each<[string, string, (paths: Paths) => void]>([
  ['its home is deleted', 'codex', ({ state }) => remove(dirname(state))],
  ['its home is deleted', 'claude', ({ state }) => remove(dirname(state))],
  ['its home is moved', 'opencode', ({ state }) => renameSync(dirname(state), `${dirname(state)}.old`)],
  ['its store is deleted', 'codex', ({ store }) => remove(store)],
  ['its lock is deleted', 'codex', ({ lock }) => remove(lock)],
])('when %s it ends, with %s and its command', async (_, agent, spoil) => {
  const world = await createWorld({ work: [[{ run: 'sleep 604' }]] });
  await startCommand(world, '--agent', agent, '--access', 'full', '--approvals', 'never');
  spoil(resolvePaths(world.env));
  await expect.poll(world.processes).toEqual([]);
});

test('a deleted home stays deleted, with a dashboard open, and its sockets in /tmp go too', async () => {
  const world = await createWorld();
  lengthen(world);
  await world.start('a', 'hello');
  const dashboard = await openDashboard(world);
  const { state, sockets } = resolvePaths(world.env);
  remove(dirname(state));
  await dashboard.waitFor('The supervisor was stopped');
  await expect.poll(() => world.processes().map(({ pid }) => pid)).toEqual([dashboard.pid]);
  expect([dirname(state), sockets].filter(existsSync)).toEqual([]);
});

test('a folder further up that is moved is noticed too', async () => {
  const world = await createWorld();
  const above = join(world.root, 'above');
  mkdirSync(above);
  world.env.REEVE_HOME = join(above, 'home');
  await supervisorPid(world);
  renameSync(above, `${above}.old`);
  await expect.poll(world.processes).toEqual([]);
});

test.each(['codex', 'opencode'])(
  'one that notices late leaves a new supervisor and its %s alone',
  async (agent) => {
    const reply = gate();
    const world = await createWorld({ slow: [[reply, { say: 'Finished' }]] });
    await world.start('old', 'hello', '--agent', agent);
    await world.run('wait', 'old');
    const old = world.processes().map(({ pid }) => pid);
    const goOn = await suspend(await supervisorPid(world));
    const { state, sockets, processes, agentFiles } = resolvePaths(world.env);
    remove(state);

    await world.start('new', 'slow', '--agent', agent);
    await world.untilModelHears('slow');
    const files = () => [sockets, processes, agentFiles].map((folder) => readdirSync(folder));
    const [pid, before] = [await supervisorPid(world), files()];
    goOn();
    await expect.poll(() => world.processes().filter(({ pid }) => old.includes(pid))).toEqual([]);
    expect(files()).toEqual(before);
    expect(await world.run('daemon', 'status')).toMatchObject({ pid });
    await world.start('next', 'hello', '--agent', agent);
    reply.open();
    await world.run('wait', 'new');
    expect(await world.items('new')).toContainEqual(expect.objectContaining({ text: 'Finished' }));
  },
);
