import { expect, test } from 'vitest';
import { FOREVER } from '../rig/world.ts';
import type { Stage } from './stage.ts';

export function faultScenarios({ capabilities, scenes, start, world }: Stage): void {
  const refusals = (status: number) => Array.from({ length: 20 }, () => [{ fail: status }]);
  const sleepers = () =>
    world()
      .processes()
      .filter(({ command }) => command.startsWith('sleep 612'));

  test('a refused login fails the turn in the same words, and the session goes on afterwards', async () => {
    const session = await start(refusals(401));
    await world().untilState(session.name, 'failed');
    expect((await session.record()).session.failure).toMatch(/^The login is missing or was refused/);
    scenes['Try again.'] = [[{ say: 'OK' }]];
    await session.run('send', 'Try again.');
    await expect
      .poll(session.record)
      .toMatchObject({ session: { state: 'idle', failure: null, activity: 'OK' } });
  });

  test("a fault of the model's server is retried, and the turn completes", async () => {
    const session = await start([[{ fail: 500 }], [{ say: 'Recovered.' }]]);
    await session.run('wait');
    expect(await session.items()).toContainEqual(
      expect.objectContaining({ kind: 'text', text: 'Recovered.' }),
    );
  });

  test('a killed agent fails its session, which resumes with its history', async () => {
    const session = await start([[{ say: 'Remember this.' }]], '--access', 'full');
    await session.run('wait');
    scenes['Sleep.'] = [[{ run: 'sh -c "sleep 612"' }], [FOREVER]];
    scenes['Wake up.'] = [[{ say: 'Awake.' }]];
    await session.run('send', 'Sleep.');
    await expect.poll(sleepers).toHaveLength(1);
    await session.run('send', 'Wake up.', '--follow-up');
    await world().killAgents();

    await world().untilState(session.name, 'failed');
    expect(await session.deliveries()).toMatchObject({ 'Wake up.': 'held' });
    await session.run('resume');
    await session.run('wait');
    expect(session.input()).toMatch(/Remember this\.[\s\S]*Wake up\./);
    expect((await session.items()).filter(({ text }) => text === 'Remember this.')).toHaveLength(1);
    expect(sleepers()).toEqual([]);
  });

  test('after a killed supervisor, the request is still open or visibly withdrawn, and the follow-up runs once', async () => {
    const session = await start([[{ run: 'echo ran >> recovered', because: 'why' }]]);
    scenes['Later.'] = [[{ say: 'OK' }]];
    const request = await session.request();
    await session.run('send', 'Later.', '--follow-up');
    await world().killSupervisor();
    expect((await world().reeve(['wait', session.name])).exitCode).toBe(3);

    if (capabilities.survivesCrash) {
      await world().run('approve', request.id);
    } else {
      expect(await world().run('inbox')).toEqual([]);
      expect(await session.items()).toContainEqual(
        expect.objectContaining({ text: expect.stringContaining('withdrew') }),
      );
      await session.run('resume');
    }
    await session.run('wait');
    expect(world().file('recovered')).toBe(capabilities.survivesCrash ? 'ran\n' : null);
    expect(session.input().match(/Later\./g)).toHaveLength(1);
  });

  test('stopping the supervisor in the middle of a command leaves no process', async () => {
    await start([[{ run: 'sh -c "sleep 612"' }], [FOREVER]], '--access', 'full');
    await expect.poll(sleepers).toHaveLength(1);
    await world().run('daemon', 'stop');
    expect(world().processes()).toEqual([]);
  });
}
