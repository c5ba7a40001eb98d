import { expect, test } from 'vitest';
import { gate } from '../rig/world.ts';
import type { Stage } from './stage.ts';

export function firstStepScenarios({ agent, capabilities, start, world }: Stage): void {
  test('streams text and reasoning, runs a command, and reports what it used', async () => {
    const { until, open } = gate();
    const session = await start(
      [
        [{ think: 'Thinking it over' }, { say: 'So far so good' }, { until }, { run: 'echo out-$((6 * 7))' }],
        { acts: [{ say: 'All done.' }], contextTokens: 50_000 },
      ],
      '--access',
      'full',
    );
    await expect
      .poll(session.items)
      .toContainEqual(expect.objectContaining({ kind: 'text', text: 'So far so good' }));
    expect((await session.record()).session.state).toBe('working');
    open();
    const done = await session.run('wait');

    expect(await session.items()).toMatchObject([
      { kind: 'message', text: session.opening },
      { kind: 'reasoning', text: 'Thinking it over', status: 'done' },
      { kind: 'text', text: 'So far so good', status: 'done' },
      {
        kind: 'command',
        text: 'echo out-$((6 * 7))',
        output: expect.stringContaining('out-42'),
        status: 'done',
      },
      { kind: 'text', text: 'All done.', status: 'done' },
    ]);
    expect(done).toMatchObject({
      agent,
      mode: { access: 'full' },
      costUsd: capabilities.cost ? expect.any(Number) : null,
    });
    await expect
      .poll(async () => (await session.record()).session.context?.used)
      .toBeGreaterThanOrEqual(50_000);
    expect(done.tokens.input).toBeGreaterThanOrEqual(50_000);
    expect(await world().run('usage', session.name)).toMatchObject([{ tokens: done.tokens }]);
  });

  test('an approved command runs once, and the next is asked about again', async () => {
    const act = [{ run: 'echo ran >> approved', because: 'why' }];
    const session = await start([act, act]);
    const request = await session.request();
    expect(request).toMatchObject({ kind: 'command', command: 'echo ran >> approved', extras: [] });
    expect(world().file('approved')).toBeNull();
    await world().run('approve', request.id);
    await world().run('deny', (await session.request()).id);
    await session.run('wait');
    expect(world().file('approved')).toBe('ran\n');
  });
}
