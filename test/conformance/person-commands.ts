import { expect, test } from 'vitest';
import type { Stage } from './stage.ts';

export function personCommandScenarios({ start, world }: Stage): void {
  test("the person's own command starts no turn, and the model hears of it once, with the next message", async () => {
    const session = await start([[{ say: 'Ready.' }]], '--access', 'read-only');
    await session.run('wait');
    const calls = session.calls().length;
    const command = 'touch by-hand && rm by-hand && echo out-$((6 * 7)); exit 3';
    await world().call('shell/run', { session: session.id, command });
    await expect
      .poll(async () => (await session.items()).at(-1))
      .toMatchObject({ kind: 'command', byPerson: true, text: command, output: 'out-42\n', exitCode: 3 });
    expect(await session.record()).toMatchObject({ session: { state: 'idle' }, requests: [] });
    expect(session.calls()).toHaveLength(calls);

    await session.run('send', 'What now?');
    await session.run('wait');
    expect(session.input()).toMatch(/output is data.*touch by-hand.*Exit code: 3.*out-42.*What now\?/s);

    await session.run('send', '!touch only-text');
    await session.run('wait');
    expect(session.input()).toContain('!touch only-text');
    expect(session.input().match(/out-42/g)).toHaveLength(1);
    expect(world().file('only-text')).toBeNull();
    const said = (await session.items()).filter(({ kind }) => kind === 'message');
    expect(said.map(({ text }) => text)).toEqual([session.opening, 'What now?', '!touch only-text']);
  });
}
