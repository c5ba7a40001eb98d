import { rmSync } from 'node:fs';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { ACP_CONFIG } from '../rig/acp.ts';
import { openDashboard, openReeve } from '../rig/dashboard.ts';
import { createWorld, FOREVER, gate } from '../rig/world.ts';
import { buildRelease, describeRelease, FIRST_RELEASE } from '../upgrade/releases.ts';
import { runnerOf } from '../upgrade/rig.ts';
import { pidsOf, supervisorPid, suspend } from './rig.ts';

const advice = (pid: number) => `The supervisor (pid ${pid}) is suspended. Run \`kill -CONT ${pid}\``;

test('every command names a suspended supervisor, and does nothing', async () => {
  const world = await createWorld();
  const pid = await supervisorPid(world);
  const goOn = await suspend(pid);
  const commands = ['ls', 'new hello', 'status', 'doctor', 'daemon status', 'daemon stop', 'daemon start'];
  const results = await Promise.all(commands.map((command) => world.reeve(command.split(' '))));
  for (const { exitCode, stdout, stderr } of results) {
    expect(stdout + stderr).toContain(advice(pid));
    expect(exitCode).toBe(1);
  }
  goOn();
  expect(await world.run('ls')).toEqual([]);
  expect(await supervisorPid(world)).toBe(pid);
});

test('it is named without its note, and with its socket full or gone', async () => {
  const world = await createWorld();
  const paths = resolvePaths(world.env);
  const pid = await supervisorPid(world);
  await suspend(pid);
  rmSync(paths.holder);
  expect((await world.reeve(['ls'])).stderr).toContain(advice(pid));

  const queued = Array.from({ length: 600 }, () => connect(paths.socket).on('error', () => {}));
  onTestFinished(() => {
    for (const socket of queued) socket.destroy();
  });
  expect((await world.reeve(['status'])).stderr).toContain(advice(pid));
  rmSync(paths.socket);
  expect((await world.reeve(['daemon', 'status'])).stderr).toContain(advice(pid));
});

describeRelease(FIRST_RELEASE, 'the supervisor of', () => {
  test('is named when it is suspended, also on an open connection', async () => {
    const world = await createWorld();
    const { pid } = await runnerOf(world, (await buildRelease(FIRST_RELEASE)).launcher)('daemon', 'start');
    const connection = await world.connect();
    onTestFinished(() => connection.close());
    const told: (string | null)[] = [];
    connection.channel.onSilence = (reason) => told.push(reason);
    const goOn = await suspend(pid);
    expect((await world.reeve(['ls'])).stderr).toContain(advice(pid));
    await expect.poll(() => told).toEqual([expect.stringContaining(advice(pid))]);
    goOn();
    await expect.poll(() => told.at(-1)).toBeNull();
  });
});

test('a waiting command says so, and finishes once it goes on', async () => {
  const reply = gate();
  const world = await createWorld({ slow: [[reply, { say: 'Finished' }]] });
  const running = world.reeve(['run', 'slow']);
  let told = '';
  running.stderr.on('data', (data) => {
    told += data;
  });
  await world.untilModelHears('slow');
  const pid = await supervisorPid(world);
  const goOn = await suspend(pid);
  await expect.poll(() => told).toContain(advice(pid));
  goOn();
  reply.open();
  expect(await running).toMatchObject({ exitCode: 0, stdout: 'Finished' });
});

test('dashboards say so, whether opened before or after, and recover by themselves', async () => {
  const world = await createWorld();
  await world.start('a', 'hello');
  const before = await openDashboard(world);
  const pid = await supervisorPid(world);
  const goOn = await suspend(pid);
  const after = openReeve([], { cwd: world.project, env: world.env });
  for (const dashboard of [before, after]) {
    await dashboard.waitFor(advice(pid));
    expect(dashboard.screen()).not.toContain('starts it from here');
  }
  goOn();
  await world.run('rename', 'a', 'renamed');
  for (const dashboard of [before, after]) {
    await dashboard.waitFor('renamed');
    await dashboard.waitUntilGone('suspended');
  }
});

const AGENTS = {
  codex: /app-server/,
  opencode: /opencode\S* serve/,
  claude: /stream-json/,
  acp: /opencode\S* acp/,
};

async function suspendedAtWork(agent: keyof typeof AGENTS) {
  const world = await createWorld({ endless: [[FOREVER]] });
  world.configure(ACP_CONFIG);
  await world.start('a', 'endless', '--agent', agent);
  await world.untilModelHears('endless');
  const pids = pidsOf(world, AGENTS[agent]).sort((a, b) => a - b);
  const goOn = await suspend(...pids);
  return { world, goOn, cure: `is suspended. Run \`kill -CONT ${pids.join(' ')}\`` };
}

test.each(['codex', 'opencode', 'claude', 'acp'] as const)(
  'an interrupt names a suspended %s, which gets it later',
  async (agent) => {
    const { world, goOn, cure } = await suspendedAtWork(agent);
    expect(await world.reeve(['interrupt', 'a'])).toMatchObject({
      exitCode: 4,
      stdout: expect.stringContaining(cure),
    });
    goOn();
    await expect
      .poll(async () => (await world.record('a')).session)
      .toMatchObject({ turn: null, suspended: null });
  },
);

test.each(['codex', 'opencode'] as const)(
  'a stop and a start name a suspended %s, and the stop is carried out later',
  async (agent) => {
    const { world, goOn, cure } = await suspendedAtWork(agent);
    const failure = { exitCode: 1, stderr: expect.stringContaining(cure) };
    expect(await world.reeve(['stop', 'a'])).toMatchObject(failure);
    expect(await world.reeve(['new', 'hello', '--agent', agent])).toMatchObject(failure);
    goOn();
    await expect
      .poll(async () => (await world.record('a')).session)
      .toMatchObject({ state: 'stopped', turn: null, suspended: null, failure: null });
    await expect.poll(() => pidsOf(world, AGENTS[agent])).toEqual([]);
  },
);

test.each(['claude', 'acp'] as const)(
  'a stop ends a suspended %s, which serves no other session',
  async (agent) => {
    const { world } = await suspendedAtWork(agent);
    expect(await world.run('stop', 'a')).toMatchObject({ state: 'stopped' });
    expect(pidsOf(world, AGENTS[agent])).toEqual([]);
  },
);

test('the dashboard names a suspended agent after an interrupt, and a crash leaves no stale word of it', async () => {
  const { world, goOn } = await suspendedAtWork('codex');
  const dashboard = await openDashboard(world);
  await world.call('session/interrupt', { session: (await world.record('a')).session.id });
  await dashboard.waitFor('agent suspended');
  await dashboard.waitFor('kill -CONT');
  await dashboard.close();
  await world.killSupervisor();
  goOn();
  await world.run('wait', 'a');
  expect((await world.record('a')).session.suspended).toBeNull();
});
