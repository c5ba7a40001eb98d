import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { untilEnded } from '../../src/supervisor/home/ended.ts';
import { findProcess } from '../../src/system/process-table.ts';
import { openDashboard } from '../rig/dashboard.ts';
import { REEVE, ROOT } from '../rig/places.ts';
import { createWorld, FOREVER, gate, type World } from '../rig/world.ts';

const AGENTS = ['codex', 'opencode', 'claude'];
const pidOf = async (world: World) => (await world.run('daemon', 'status')).pid;

/** The present code under the same version, as if it had been built from other sources long ago. */
async function startOlderBuild(world: World) {
  const root = join(world.root, 'older');
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(join(ROOT, name), join(root, name), {
      recursive: true,
      filter: (path) => !path.includes('.cache'),
    });
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'));
  const bundle = join(root, 'dist', 'main.cjs');
  writeFileSync(
    bundle,
    readFileSync(bundle, 'utf8').replace(/id:"\w{8}",madeAt:[\de]+/, 'id:"older",madeAt:1'),
  );
  const older = (...args: string[]) =>
    execa(process.execPath, [join(root, 'bin', 'reeve.js'), ...args], {
      env: world.env,
      extendEnv: false,
      reject: false,
    });
  expect((await older('daemon', 'start')).stdout).toContain('(build older)');
  return older;
}

test('it waits for Claude Code only, and requests, follow-ups, variables and waiting commands all carry on', async () => {
  const log = (word: string) => ({
    run: `echo "${word} $OWN" >> ../log-$OWN`,
    because: 'The log is outside.',
  });
  const world = await createWorld({ first: [[log('first')]], second: [[log('second')]] });
  await world.run('daemon', 'start');
  const requests = {};
  for (const agent of AGENTS) {
    const flags = ['--name', agent, '--agent', agent, '--approvals', 'strict'];
    await world.reeve(['new', 'first', ...flags], { env: { OWN: `secret-of-${agent}` } });
    requests[agent] = await world.untilRequest(agent);
    await world.run('send', agent, 'second', '--follow-up');
  }
  const before = await pidOf(world);

  const restart = world.reeve(['daemon', 'restart']);
  let told = '';
  restart.stderr.on('data', (text) => {
    told += text;
  });
  await expect.poll(() => told).toContain('Waiting for claude (needs your answer).');
  const watching = world.reeve(['show', 'codex', '--follow']);
  await world.run('approve', requests.claude.id);
  expect(await restart).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^Restarted\. [^\n]*$/) });
  expect(await pidOf(world)).not.toBe(before);

  for (const agent of AGENTS) {
    if (agent !== 'claude') await world.run('approve', requests[agent].id);
    await expect.poll(async () => (await world.record(agent)).requests[0]?.command).toContain('second');
    await world.run('approve', (await world.untilRequest(agent)).id);
    expect(await world.run('wait', agent)).toMatchObject({ state: 'idle', lostVariables: [] });
    expect(world.file(`../log-secret-of-${agent}`)).toBe(
      `first secret-of-${agent}\nsecond secret-of-${agent}\n`,
    );
  }
  await world.run('daemon', 'stop');
  expect((await watching).stdout).toContain('second');
  expect(world.processes()).toEqual([]);
});

test('variables pass through two restarts also for a session that sleeps through them, and reach no file', async () => {
  const world = await createWorld({
    look: [[{ run: 'test "$OWN" = "$(echo made-up)-value" && touch kept' }]],
  });
  await world.run('daemon', 'start');
  await world.reeve(['new', 'hello', '--name', 'a'], { env: { OWN: 'made-up-value' } });
  await world.run('wait', 'a');
  await world.run('stop', 'a');
  await Promise.all([world.run('daemon', 'restart', '--now'), world.run('daemon', 'restart')]);
  await world.run('daemon', 'restart');
  await world.run('send', 'a', 'look');
  await world.run('wait', 'a');
  expect(world.file('kept')).toBe('');
  const found = await execa('grep', ['-rl', 'made-up-value', resolvePaths(world.env).state], {
    reject: false,
  });
  expect(found.stdout).toBe('');
});

test('--now names what it cut, and a waiting run gets its answer', async () => {
  const scenes = { work: [[FOREVER]] };
  const world = await createWorld(scenes);
  const run = world.reeve(['run', 'work', '--agent', 'claude', '--name', 'job']);
  await world.untilModelHears('work');
  await expect.poll(async () => (await world.record('job')).outbox).toEqual([]);
  // The turn that goes on ends with the same words.
  scenes.work = [[{ say: 'Finished' }]];
  expect((await world.reeve(['daemon', 'restart', '--now'])).stdout).toContain('Cut short: job.');
  expect(await run).toMatchObject({ exitCode: 0, stdout: 'Finished' });
});

test('after SIGTERM nothing is left, and a goal goes on at the next start; after a stop, with resume --all', async () => {
  const held = gate();
  const world = await createWorld();
  world.improvise = () => [held, { say: 'DONE' }];
  await world.run('new', '--name', 'a');
  await world.run('goal', 'set', 'a', 'Fix it');
  const untilCalls = (count: number) => expect.poll(() => world.calls.length).toBe(count);
  await untilCalls(1);

  const supervisor = findProcess(await pidOf(world));
  process.kill(supervisor.pid, 'SIGTERM');
  await untilEnded(supervisor);
  expect(world.processes()).toEqual([]);
  await world.run('daemon', 'start');
  await untilCalls(2);

  expect((await world.reeve(['daemon', 'stop'])).stdout).toContain(
    'Paused until `reeve resume --all`:\n  a: its goal',
  );
  expect((await world.reeve(['ls'])).stderr).toBe(
    'reeve: Paused when the supervisor stopped: a. `reeve resume --all` takes that up.',
  );
  expect((await world.reeve(['unpause'])).stdout).toBe(
    'Grants are in force again. The goal of a still waits for you.',
  );
  expect((await world.reeve(['resume', 'a'])).stdout).toContain('Its goal stays paused');
  expect((await world.reeve(['resume', '--all'])).stdout).toBe('Resumed a: its goal.');
  held.open();
  expect((await world.run('wait', 'a')).goal).toMatchObject({ state: 'reported-done', turns: 3 });
  expect((await world.reeve(['resume', '--all'])).stdout).toContain('Nothing is paused');
  expect((await world.reeve(['resume'])).exitCode).toBe(2);
});

test('another build of the same version is told apart, and one key in the dashboard replaces it', async () => {
  const world = await createWorld({ work: [[FOREVER]] });
  const older = await startOlderBuild(world);
  await world.start('a', 'work');
  await world.untilState('a', 'working');
  expect((await world.reeve(['doctor'])).stdout).toMatch(
    /✗ supervisor .*build older.* older than .*daemon restart/,
  );

  const dashboard = await openDashboard(world);
  await dashboard.waitFor('The supervisor is older than this dashboard. U replaces it');
  dashboard.write('U');
  await dashboard.waitFor('The supervisor is restarted.');
  await expect.poll(() => dashboard.screen()).not.toMatch(/older|away/);
  await dashboard.waitFor('1 working');

  expect((await older('ls')).stdout).toContain('working');
  expect(await older('daemon', 'restart')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('newer than this'),
  });
});

test('a supervisor that a service manager runs stays under it, with its variables', async () => {
  const world = await createWorld();
  // As systemd does with Restart=on-failure.
  const unit = `until sh -c 'SYSTEMD_EXEC_PID=$$ exec "$0" "$1" daemon run' "$0" "$1"; do sleep 0.5; done`;
  const manager = execa('sh', ['-c', unit, process.execPath, REEVE], { env: world.env, extendEnv: false });
  await expect.poll(() => world.run('daemon', 'status')).toMatchObject({ running: true });
  await world.reeve(['new', 'hello', '--name', 'a'], { env: { OWN: 'made-up-value' } });
  const dashboard = await openDashboard(world);

  const { pid } = await world.run('daemon', 'restart');
  expect(findProcess(pid).parent).toBe(manager.pid);
  expect(await world.run('wait', 'a')).toMatchObject({ state: 'idle', lostVariables: [] });
  await dashboard.waitFor('1 idle');
  await world.run('daemon', 'stop');
  await manager;
});
