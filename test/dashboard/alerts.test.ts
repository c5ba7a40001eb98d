import { describe, expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { grant } from './rig/grants.ts';
import { asking, command, record, WORKING } from './rig/samples.ts';

async function openTwo(environment: NodeJS.ProcessEnv = {}, alerts: object = { bell: true, desktop: true }) {
  const dashboard = await openDashboard([record('one', WORKING), record('two', WORKING)], {
    alerts,
    environment,
  });
  const { source, terminal } = dashboard;
  return {
    ...dashboard,
    sent: terminal.events,
    ask(session: string, line = 'make') {
      source.change({
        type: 'request-opened',
        session,
        request: { ...command(`${session} ${line}`, line), session },
      });
      source.change({ type: 'session-changed', session, fields: { state: 'needs-you' } });
    },
    finish(session: string) {
      const fields = { state: 'idle', turn: null, unread: true, activity: 'It works.' } as const;
      source.change({ type: 'session-changed', session, fields });
    },
  };
}

test.each([
  [{}, '\x1b]9;reeve: one wants to run make\x1b\\'],
  [{ TERM: 'foot' }, '\x1b]777;notify;reeve;one wants to run make\x1b\\'],
  [{ TERM: 'xterm-kitty' }, '\x1b]99;;reeve: one wants to run make\x1b\\'],
  [
    { TMUX: 'socket', KITTY_WINDOW_ID: '1' },
    '\x1bPtmux;\x1b\x1b]99;;reeve: one wants to run make\x1b\x1b\\\x1b\\',
  ],
])('a request rings once and notifies, with %j', async (environment, notification) => {
  const { ask, wait, sent } = await openTwo(environment);
  ask('one');
  await wait(120_000);
  expect(sent).toEqual([`\x07${notification}`]);
});

test('a followed grant file that changes calls once, and the screen says what to do', async () => {
  const { source, wait, sent, screen } = await openTwo();
  const followed = { path: '/srv/grants.toml', sha256: '', changedAt: Number.MAX_SAFE_INTEGER };
  for (const line of ['git push', 'npm publish'])
    source.change({ type: 'grant-changed', grant: grant(line, { deny: true, followed }) });
  await wait();
  expect(screen()).toMatch(/The grant file \/srv\/grants.toml was changed.*reeve\s+grant\s+load/s);
  await wait(10_000);
  expect(sent).toEqual([expect.stringContaining('grant file /srv/grants.toml was changed')]);
});

test('what was there at the start calls nobody', async () => {
  const { terminal } = await openDashboard([asking('one', command('a'))], { alerts: { bell: true } });
  expect(terminal.events).toEqual([]);
});

test('a burst is one call, and the next waits its turn', async () => {
  const { ask, finish, wait, sent } = await openTwo();
  ask('one');
  await wait(100);
  finish('two');
  await wait(300);
  ask('one', 'again');
  await wait(1000);
  expect(sent).toEqual(['\x07\x1b]9;reeve: one needs you. two replied\x1b\\']);
  await wait(2000);
  expect(sent).toHaveLength(2);
});

test('a request that is answered at once calls nobody', async () => {
  const { source, ask, wait, sent } = await openTwo();
  ask('one');
  await wait(100);
  source.change({ type: 'request-closed', session: 'one', id: 'one make' });
  await wait();
  expect(sent).toEqual([]);
});

test('a turn and a session that came and went while reconnecting are reported', async () => {
  const { source, terminal, wait } = await openDashboard([record('one')], { alerts: { desktop: true } });
  source.reach({ status: 'away', reason: 'Reconnecting…' });
  await wait();
  source.change({ type: 'session-changed', session: 'one', fields: { unread: true } });
  source.change({ type: 'session-added', record: record('two', { state: 'failed', failure: 'No login.' }) });
  source.reach({ status: 'connected' });
  await wait();
  expect(terminal.events).toEqual(['\x1b]9;reeve: two failed. one replied\x1b\\']);
});

test('work that ended without reaching its aim is told from a reply', async () => {
  const { source, terminal, wait } = await openDashboard([record('one')], { alerts: { desktop: true } });
  const lastTurn = { purpose: 'work', status: 'interrupted', readOnly: false, startedAt: 0, endedAt: 1 };
  source.change({
    type: 'session-changed',
    session: 'one',
    fields: { unread: true, lastTurn, activity: 'Cut' },
  });
  await wait();
  expect(terminal.events).toEqual(['\x1b]9;reeve: one fell short: Cut\x1b\\']);
});

describe('in a terminal that reports its focus', () => {
  test('only what is out of sight calls', async () => {
    const { focus, ask, finish, wait, sent } = await openTwo();
    focus(true);
    finish('one');
    ask('two');
    await wait(5000);
    expect(sent).toEqual([]);
    finish('two');
    await wait();
    expect(sent).toEqual(['\x07\x1b]9;reeve: two: It works.\x1b\\']);
  });

  test('everything calls once the person has left', async () => {
    const { focus, press, finish, wait, sent } = await openTwo();
    await press('k');
    focus(false);
    finish('one');
    await wait();
    expect(sent).toHaveLength(1);
  });
});

describe('in a terminal that reports no focus', () => {
  test('a key after the request shows that the person has seen it', async () => {
    const { press, ask, wait, sent } = await openTwo();
    await press('k');
    ask('one');
    await wait();
    await press('tab');
    await wait(10_000);
    expect(sent).toEqual([]);
  });

  test('a key before it does not', async () => {
    const { press, ask, wait, sent } = await openTwo();
    await press('k');
    ask('one');
    await wait(4000);
    expect(sent).toHaveLength(1);
  });
});

test("an agent's text can neither end the notification nor make it long", async () => {
  const { ask, wait, sent } = await openTwo({ LANG: 'C' }, { desktop: true });
  ask('one', `a;\x07\x1b\\\x9c✜${'x'.repeat(150)}${'\x1b'.repeat(50)}`);
  await wait();
  expect(sent[0]?.slice(4, -2)).toMatch(/^reeve: one wants to run a,\\x07\\x1b\\\\x9c\?[ -:<-~]{1,200}$/);
});

describe('the title', () => {
  const [SAVE, RESTORE] = ['\x1b[22;0t', '\x1b[23;0t'];
  const title = (text: string) => `\x1b]2;${text}\x1b\\`;

  test('carries the counts, and is given back on a signal', async () => {
    const { terminal, ask, finish, wait, sent } = await openTwo({}, { title: true });
    ask('one');
    finish('two');
    await wait();
    terminal.hangUp();
    await wait();
    expect(sent).toEqual([SAVE, title('reeve'), title('reeve: 1 needs you, 1 unread'), RESTORE]);
  });

  test("is the shell's own while suspended", async () => {
    const { press, sent } = await openTwo({}, { title: true });
    await press('ctrl+z');
    expect(sent.slice(2)).toEqual([RESTORE, 'suspend', SAVE, title('reeve')]);
  });
});
