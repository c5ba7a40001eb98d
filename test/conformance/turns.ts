import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FOREVER, gate } from '../rig/world.ts';
import type { Stage } from './stage.ts';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

export function turnScenarios({ agent, capabilities, scenes, start, testIf, world }: Stage): void {
  const running = (command: string) => () =>
    world()
      .processes()
      .filter((process) => process.command.startsWith(command));

  test('a steer reaches the model once: in its turn, or else says that it waits', async () => {
    const session = await start([[{ run: 'touch steered', because: 'why' }]]);
    const request = await session.request();
    const steer = await session.run('send', 'Go left.');
    expect(steer).toMatchObject(
      capabilities.steer
        ? { delivery: 'sent' }
        : { delivery: 'queued', note: expect.stringContaining('cannot be steered') },
    );
    await world().run('approve', request.id);
    await session.run('wait');

    expect(session.input().match(/Go left\./g)).toHaveLength(1);
    expect((await session.run('show')).messages[1]).toMatchObject({
      delivery: 'delivered',
      mode: capabilities.steer ? 'steer' : 'follow-up',
    });
    if (capabilities.steer) expect(session.calls()[1].body).toContain('Go left.');
  });

  test('follow-ups go out in order, one turn each', async () => {
    const { until, open } = gate();
    const session = await start([[{ until }, { say: 'Done' }]]);
    for (const text of ['One.', 'Two.']) await session.run('send', text, '--follow-up');
    open();
    await session.run('wait');
    expect(session.calls().map(({ messages }) => messages.at(-1))).toEqual([session.opening, 'One.', 'Two.']);
    expect(Object.values(await session.deliveries())).toEqual(['delivered', 'delivered', 'delivered']);
  });

  test('an interrupt while it streams holds the queue until it is released', async () => {
    const session = await start([[{ say: 'Starting' }, FOREVER]]);
    scenes['Carry on.'] = [[{ say: 'OK' }]];
    await session.untilCalled();
    await session.run('send', 'Carry on.', '--follow-up');
    expect(await session.run('interrupt')).toMatchObject({ state: 'idle', activity: 'Interrupted' });
    expect(await session.deliveries()).toMatchObject({ 'Carry on.': 'held' });
    await session.run('resume');
    await session.run('wait');
    expect(session.input()).toContain('Carry on.');
  });

  test('an interrupt in a command ends the command', async () => {
    const session = await start([[{ run: 'sh -c "sleep 611"' }], [FOREVER]], '--access', 'full');
    await expect.poll(running('sleep 611')).toHaveLength(1);
    expect(await session.run('interrupt')).toMatchObject({ state: 'idle' });
    await expect.poll(running('sleep 611')).toEqual([]);
  });

  test('an interrupt at a request withdraws it, and a steer is not lost or sent unannounced', async () => {
    const session = await start([[{ run: 'touch interrupted', because: 'why' }]]);
    await session.request();
    await session.run('send', 'Unread steer.');
    expect(await session.run('interrupt')).toMatchObject({ state: 'idle' });
    expect(await world().run('inbox')).toEqual([]);
    await expect.poll(session.deliveries).toMatchObject({ 'Unread steer.': 'held' });

    await session.run('send', 'Instead.');
    await expect.poll(session.input).toContain('Instead.');
    expect(session.input()).not.toContain('Unread steer.');
    expect(world().file('interrupted')).toBeNull();
  });

  testIf('compact')('compacts, shows the context before and after, and goes on', async () => {
    const session = await start([{ acts: [{ say: 'Done' }], contextTokens: 90_000 }]);
    await session.run('wait');
    await session.run('compact');
    await session.run('send', 'After compacting.');
    await session.run('wait');
    const notice = (await session.items()).find(({ kind }) => kind === 'notice');
    expect(notice.text).toMatch(/^Compacted from 90,\d+ tokens \(\d+%\) to [\d,]+ tokens/);
    expect(world().calls.at(-1).body).toMatch(/Summary: the work so far\.[\s\S]*After compacting\./);
  });

  testIf('images')('an attached image reaches the model', async () => {
    const session = await start([[{ say: 'Ready' }]]);
    writeFileSync(join(world().root, 'pixel.png'), Buffer.from(PIXEL, 'base64'));
    await session.run('send', 'Look.', '--follow-up', '--image', '../pixel.png');
    await session.run('wait');
    expect(session.input()).toMatch(/image\/png/);
  });

  test("changes to another of the agent's models between turns", async () => {
    const session = await start([[{ say: 'Ready' }]]);
    const { mode } = await session.run('wait');
    const [{ models }] = await world().call('agent/list', { only: agent });
    // An ACP agent may name its models only once it has a session.
    const other =
      models.findLast(({ id, isDefault }) => id !== mode.model && !isDefault)?.id ?? 'scripted/m2';
    await session.run('set', '--model', other);
    await session.run('send', 'Again.');
    await session.run('wait');
    expect(session.calls().at(-1).model).not.toBe(session.calls()[0].model);
  });
}
