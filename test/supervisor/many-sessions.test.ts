import { expect, onTestFinished, test } from 'vitest';
import { LiveSource } from '../../src/api/live-source.ts';
import { localRoute } from '../../src/api/route.ts';
import { foldOverview } from '../../src/model/overview.ts';
import { fillStore, recordsIn, saveCopy } from '../rig/stored.ts';
import { createWorld } from '../rig/world.ts';

const SESSIONS = 400;

/** `task-2` is stopped, the last has failed, and the others are idle. */
async function crowdedWorld(change = (session, _number) => session) {
  const world = await createWorld();
  await world.start('task-1', 'hello');
  await world.run('wait', 'task-1');
  await world.run('daemon', 'stop');
  const ids = [];
  const special = {
    2: { state: 'stopped', link: 'stopped' },
    [SESSIONS]: { state: 'failed', failure: 'It broke.' },
  };
  fillStore(world.env, (store) => {
    const [{ session }] = recordsIn(store);
    for (let number = 2; number <= SESSIONS; number += 1)
      ids[number] = saveCopy(store, change({ ...session, ...special[number] }, number), number);
  });
  await world.run('daemon', 'start');
  return { world, ids };
}

const namesIn = ({ records }) => records.map(({ session }) => session.name);

test('a long list comes in pages, the most urgent first, and never lacks a session once it was whole', async () => {
  const { world } = await crowdedWorld();
  const source = new LiveSource(localRoute(world.env));
  onTestFinished(() => source.close());
  const seen = new Set();
  source.subscribe(() => source.state.overview && seen.add(source.state.overview));

  const whole = await source.ready();
  expect(namesIn(whole)).toEqual(Array.from({ length: SESSIONS }, (_, index) => `task-${index + 1}`));
  expect([...seen].map(({ unlisted }) => unlisted)).toEqual([300, 50, 0]);
  const [first] = seen;
  expect(namesIn(first)).toContain(`task-${SESSIONS}`);
  expect(namesIn(first)).not.toContain('task-2');

  await world.run('daemon', 'stop');
  await world.run('daemon', 'start');
  await expect.poll(() => seen.size).toBe(4);
  expect([...seen][3].records).toEqual(whole.records);
});

test('sessions that change, come or go between two pages are listed once, as they now are', async () => {
  const { world, ids } = await crowdedWorld();
  const client = await world.connect();
  let overview = null;
  client.onEvent = (event) => {
    overview = event.overview ?? event.changes.reduce(foldOverview, overview);
  };
  await client.call('overview/subscribe', { limit: 10 });
  await client.call('session/rename', { session: ids[300], name: 'renamed' });
  await client.call('session/remove', { session: ids[301] });
  await client.call('session/create', { cwd: world.project, name: 'latest' });
  while (overview.unlisted > 0) await client.call('overview/more', { limit: 100 });

  expect(namesIn(overview)).toEqual(namesIn(await client.call('overview/read', {})));
  expect(namesIn(overview).slice(298, 301)).toEqual(['task-299', 'renamed', 'task-302']);
});

test('a dormant session that cannot be read is reported, and is not left out in silence', async () => {
  const { world } = await crowdedWorld((session, number) =>
    number === 300 ? { ...session, cwd: 7 } : session,
  );
  const sessions = await world.run('ls');
  expect(sessions).toHaveLength(SESSIONS);
  expect(sessions[299]).toMatchObject({ name: 'task-300', state: 'failed' });
  expect(await world.reeve(['doctor'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('task-300 is set aside'),
  });
});
