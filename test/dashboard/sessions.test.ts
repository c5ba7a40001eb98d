import { describe, expect, test } from 'vitest';
import { type Dashboard, openDashboard } from './rig/dashboard.tsx';
import { asking, command, message, record, WORKING } from './rig/samples.ts';

/** The names in the list, with the cursor's mark. */
function rows({ screen }: Dashboard): string[] {
  return [...screen().matchAll(/^([ ▸])[◆✗◌●○■] (\S+)/gm)].map(([, mark, name]) => `${mark}${name}`.trim());
}

describe('the list', () => {
  const idle = () => ['a', 'b', 'c', 'd'].map((name) => record(name));

  test('puts those who need the person first, and counts them', async () => {
    const failed = record('failed', { state: 'failed', failure: 'It crashed.' });
    const dashboard = await openDashboard([
      record('idle'),
      record('busy', WORKING),
      failed,
      asking('asks', command('a')),
    ]);
    dashboard.source.change({
      type: 'rate-limit',
      rateLimit: { agent: 'codex', usedPercent: 41, resetsAt: null },
    });
    await dashboard.wait();
    expect(rows(dashboard)).toEqual(['▸asks', 'failed', 'busy', 'idle']);
    expect(dashboard.screen()).toMatch(/1 needs you · 1 failed · 1 working · 1 idle +codex limit 41%/);
  });

  test('holds still while the person moves, and never moves the row under the cursor', async () => {
    const dashboard = await openDashboard(idle());
    dashboard.send('j');
    dashboard.source.change({ type: 'session-changed', session: 'd', fields: { state: 'needs-you' } });
    await dashboard.wait(500);
    expect(rows(dashboard)).toEqual(['a', '▸b', 'c', 'd']);
    await dashboard.wait(2000);
    expect(rows(dashboard)).toEqual(['d', '▸b', 'a', 'c']);
  });

  test('selects the neighbour of a session that is removed', async () => {
    const dashboard = await openDashboard(idle());
    await dashboard.press('j');
    dashboard.source.change({ type: 'session-removed', session: 'b' });
    await dashboard.wait();
    expect(rows(dashboard)).toEqual(['a', '▸c', 'd']);
  });

  test('scrolls to keep the cursor in sight', async () => {
    const many = Array.from({ length: 40 }, (_, index) => record(`s${index}`));
    const dashboard = await openDashboard(many, { size: [40, 12] });
    await dashboard.press('G');
    expect(rows(dashboard).at(-1)).toBe('▸s39');
    expect(dashboard.screen()).toContain('↑ 31');
  });

  test('is filtered by / until Esc', async () => {
    const dashboard = await openDashboard([record('login'), record('billing'), record('logout')]);
    await dashboard.type('/bil\n');
    expect(rows(dashboard)).toEqual(['▸billing']);
    await dashboard.type('/zz\n');
    expect(dashboard.screen()).toContain('None matches');
    await dashboard.press('escape');
    expect(rows(dashboard)).toHaveLength(3);
  });

  test('marks a session as read once its end has been on screen, and not in passing', async () => {
    const { source, send, wait, screen } = await openDashboard([
      asking('a', command('a')),
      record('b', { unread: true }),
      record('c', { unread: true }),
    ]);
    send('j');
    await wait(100);
    send('j');
    await wait();
    expect(source.paramsOf('session/mark-read')).toEqual([{ session: 'c' }]);
    expect(screen().match(/ new(?!\))/g)).toHaveLength(1);
  });

  test('leaves a session unread while the terminal has lost the focus', async () => {
    const { source, terminal, wait } = await openDashboard([record('a')]);
    terminal.input([{ type: 'focus', focused: false, at: 0 }]);
    source.change({ type: 'session-changed', session: 'a', fields: { unread: true } });
    await wait();
    expect(source.paramsOf('session/mark-read')).toEqual([]);
  });
});

describe('a session', () => {
  test.each([
    ['c', 'session/compact'],
    ['X', 'session/stop'],
    ['D', 'session/remove'],
  ] as const)('is asked about after %s, and gets %s after y', async (key, method) => {
    const { source, press, screen } = await openDashboard([record('one'), record('two')]);
    await press(key, 'enter', key, 'n', key, 'escape', key, key, key);
    expect(screen()).toMatch(/one\? .* y confirms.*y confirms, and Esc cancels\./s);
    expect(source.deeds()).toEqual([]);
    await press('y', 'y');
    expect(source.paramsOf(method)).toEqual([{ session: 'one' }]);
  });

  test('is renamed', async () => {
    const { source, press, type, screen } = await openDashboard([record('one')]);
    await press('e', 'ctrl+u');
    await type('uno\n');
    expect(source.paramsOf('session/rename')).toEqual([{ session: 'one', name: 'uno' }]);
    expect(screen()).not.toContain('Rename');
  });

  test('says why an action is not available', async () => {
    const { source, press, screen } = await openDashboard([record('one')]);
    expect(screen()).not.toContain('interrupt');
    await press('x');
    expect(screen()).toContain('Nothing is running to interrupt.');
    expect(source.deeds()).toEqual([]);
  });

  test.each([
    [{ ...WORKING, compactQueued: true }, 'compacts when next idle'],
    [
      { state: 'working', turn: { purpose: 'work', phase: 'interrupting', startedAt: 0 } },
      'waiting for the agent to stop',
    ],
    [{ state: 'failed', failure: 'Log in again.' }, 'Log in again. · t retries · X stops'],
    [{ state: 'stopped' }, 'R or a message resumes it'],
  ] as const)('in the state %o says what happens next', async (fields, shown) => {
    expect((await openDashboard([record('one', fields)])).screen()).toContain(shown);
  });

  test('shows the mode that its agent reports', async () => {
    const mode = { model: 'small', effort: null, network: true, addDirs: ['/srv'], plan: false };
    const session = record('one', {
      settings: { model: 'large' },
      mode: { ...mode, access: 'full', approvals: 'never' },
    });
    expect((await openDashboard([session])).screen()).toContain(
      'codex small · full access · network · +/srv',
    );
  });
});

describe('the outbox', () => {
  const held = () => [
    record('one', {}, [
      message('one', 'first', { delivery: 'held', note: 'The turn was interrupted.' }),
      message('one', 'second', { delivery: 'held', position: 1 }),
    ]),
  ];

  test('flags held messages, with the key that releases them', async () => {
    const { source, press, screen } = await openDashboard(held());
    expect(screen()).toContain('2 held · R releases them');
    expect(screen()).toContain('1 idle (1 held)');
    expect(screen()).toMatch(/› first +follow-up · held\n.*The turn was interrupted\./);
    await press('R');
    expect(source.paramsOf('session/resume')).toEqual([{ session: 'one' }]);
  });

  test.each([
    ['l', 'message/release', {}],
    ['S', 'message/promote', {}],
    ['D', 'message/remove', {}],
    ['K', 'message/move', { direction: 'up' }],
    ['J', 'message/move', { direction: 'down' }],
  ] as const)('answers %s with %s', async (key, method, more) => {
    const { source, press } = await openDashboard(held());
    await press('m', 'j', key);
    expect(source.paramsOf(method)).toEqual([{ session: 'one', message: 'second', ...more }]);
  });

  test('keeps the text of a removed message in the history', async () => {
    const { press, screen } = await openDashboard(held());
    await press('m', 'D', 's', 'up');
    expect(screen()).toMatch(/^ › first$/m);
  });

  test('makes an edit that came too late the draft', async () => {
    const { source, press, type, wait } = await openDashboard(held());
    source.fail('message/edit', 'It has been sent.');
    await press('m', 'e');
    await type(' of all\n');
    await wait();
    expect(source.paramsOf('message/edit')).toEqual([
      { session: 'one', message: 'first', text: 'first of all' },
    ]);
    expect(source.drafts).toEqual({ one: 'first of all' });
  });
});

describe('the palette', () => {
  test('finds and runs a command, and says why another is not available', async () => {
    const { type, press, screen } = await openDashboard([record('one')]);
    await type(':interrupt\n');
    expect(screen()).toContain('Nothing is running to interrupt.');
    await press('ctrl+u');
    await type('rename\n');
    expect(screen()).toContain('Rename one');
  });

  test('does not interrupt on Enter alone', async () => {
    const { source, type, wait, press } = await openDashboard([record('one', WORKING)]);
    await type(':interrupt\n');
    await wait();
    expect(source.deeds()).toEqual([]);
    await press('y');
    expect(source.deeds()).toEqual(['session/interrupt']);
  });
});

test('Ctrl+L redraws and Ctrl+Z suspends, also in the composer', async () => {
  const { terminal, press } = await openDashboard([record('one')]);
  await press('ctrl+l', 's', 'ctrl+z');
  expect(terminal.events).toEqual(['redraw', 'suspend']);
});
