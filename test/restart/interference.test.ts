/** The person and the system get in the way of a restart or a stop. */
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openOffer } from '../../src/api/hand-over.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import { stopSupervisor } from '../../src/supervisor/stop.ts';
import { findProcess } from '../../src/system/process-table.ts';
import { createWorld } from '../rig/world.ts';

test('variables that do not fit into a socket are handed over whole', async () => {
  const world = await createWorld();
  const large = Object.fromEntries([...'ABCDEF'].map((name) => [name, name.repeat(100_000)]));
  await world.reeve(['daemon', 'start'], { env: large });
  const connection = await world.connect();
  // It reads only once the supervisor has closed its door.
  const handOver = connection.call('restart/hand-over', { now: true });
  connection.channel.pause();
  await expect.poll(() => existsSync(resolvePaths(world.env).socket)).toBe(false);
  connection.channel.resume();
  expect((await handOver).own).toMatchObject(large);
});

test('daemon stop between the two supervisors of a restart stops the second', async () => {
  const world = await createWorld();
  await world.run('daemon', 'start');
  await world.killSupervisor();
  const offer = await openOffer(resolvePaths(world.env));
  const stopped = stopSupervisor(world.env);
  const second = world.reeve(['daemon', 'run']);
  await expect.poll(() => world.run('daemon', 'status')).toMatchObject({ running: true });
  offer.close();
  expect(await stopped).toMatchObject({ paused: [] });
  await second;
  expect(world.processes()).toEqual([]);
});

test.each(['SIGINT', 'SIGHUP'])(
  'a restart that has begun is carried through in spite of %s',
  async (signal) => {
    const world = await createWorld();
    const { pid } = await world.run('daemon', 'start');
    const restart = world.reeve(['daemon', 'restart']);
    await expect.poll(() => findProcess(pid), { interval: 1 }).toBeUndefined();
    restart.kill(signal);
    await restart;
    expect(await world.run('daemon', 'status')).toMatchObject({ running: true });
  },
);
