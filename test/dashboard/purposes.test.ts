import { describe, expect, test } from 'vitest';
import { METHODS } from '../../src/api/methods.ts';
import { ACTIONS } from '../../src/dashboard/shell/keys.ts';
import { watchedSource } from '../../src/dashboard/shell/watched-source.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { MemorySource } from './rig/memory-source.ts';
import { asking, command, message, record, said } from './rig/samples.ts';

const two = () => [asking('one', command('a')), asking('two', command('b'))];

describe('a watching pane', () => {
  test.each([null, 'one'])(
    'of %s makes no call that changes anything, whatever is pressed',
    async (session) => {
      const records = [
        record('one', { unread: true }, [message('one', 'later', { delivery: 'held' })]),
        asking('two', command('b')),
      ];
      const { source, press, screen } = await openDashboard(records, {
        purpose: { type: 'watch', session },
        items: [said('one', 1, 'Hello')],
      });
      const keys = new Set(ACTIONS.flatMap(({ actions }) => actions.flatMap((action) => action.keys)));
      for (const key of ['q', 'ctrl+c']) keys.delete(key);
      for (const key of keys) {
        await press('tab', key, key, 'enter');
        expect(screen()).not.toContain('only watches');
        await press('escape', 'escape');
      }
      expect(source.calls.filter(({ method }) => METHODS[method].changes)).toEqual([]);
    },
  );

  test('offers no key that it does not have', async () => {
    const { screen } = await openDashboard(two(), { purpose: { type: 'watch', session: null } });
    expect(screen()).toContain('only watching');
    expect(screen()).toContain('$ run a');
    expect(screen()).not.toMatch(/Tab|steer|interrupt/);
  });

  test('of one session shows only that, until it is removed', async () => {
    const { source, wait, screen } = await openDashboard(two(), {
      purpose: { type: 'watch', session: 'two' },
      items: [said('two', 1, 'Hello')],
    });
    expect(screen()).toContain('Hello');
    expect(screen()).not.toMatch(/Sessions|run a/);
    source.change({ type: 'session-removed', session: 'two' });
    await wait();
    expect(screen()).toContain('The session has been removed.');
  });

  test('has a source that refuses changes by itself', async () => {
    const source = new MemorySource(two(), []);
    await expect(watchedSource(source, null).call('session/stop', { session: 'one' })).rejects.toThrow(
      'only watches',
    );
    expect(source.calls).toEqual([]);
  });
});

describe('the popup', () => {
  const purpose = { type: 'answer' } as const;

  test('starts on the oldest request, and closes after the last', async () => {
    const { source, press, wait, screen, ending } = await openDashboard(two(), { purpose });
    expect(screen()).toMatch(/^─ +◆ 1 of 2 +one wants to run/);
    await press('y');
    expect(ending()).toBeNull();
    await press('n');
    await wait();
    expect(source.paramsOf('request/decide')).toMatchObject([{ request: 'a' }, { request: 'b' }]);
    expect(ending()).toEqual({ exit: 'left', unsaved: [] });
  });

  test('outlasts a held key, which would otherwise land in the pane behind it', async () => {
    const { send, wait, ending } = await openDashboard([asking('one', command('a'))], { purpose });
    send('y');
    await wait(500);
    for (let repeat = 0; repeat < 60; repeat += 1) {
      send('y');
      await wait(50);
    }
    expect(ending()).toBeNull();
    await wait();
    expect(ending()).not.toBeNull();
  });

  test('stays open if the last decision fails', async () => {
    const { source, press, wait, screen, ending } = await openDashboard([asking('one', command('a'))], {
      purpose,
    });
    source.fail('request/decide', 'The disk is full.');
    await press('y');
    await wait(5000);
    expect(screen()).toMatch(/\$ run a.*The disk is full/s);
    expect(ending()).toBeNull();
  });

  test('closes on Esc without deciding', async () => {
    const { source, press, ending } = await openDashboard(two(), { purpose });
    await press('escape');
    expect([ending()?.exit, source.deeds()]).toEqual(['left', []]);
  });

  test('says so if nothing is waiting, and closes', async () => {
    const { wait, screen, ending } = await openDashboard([], { purpose });
    await wait();
    expect(screen()).toContain('Nothing is waiting for you.');
    expect(ending()?.exit).toBe('left');
  });
});
