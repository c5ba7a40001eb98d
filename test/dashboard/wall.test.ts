import { render } from 'ink-testing-library';
import { describe, expect, test, vi } from 'vitest';
import * as content from '../../src/dashboard/pane/content.ts';
import { LIMITS } from '../../src/model/limits.ts';
import type { SessionRecord } from '../../src/model/overview.ts';
import type { Session } from '../../src/model/session.ts';
import { type Dashboard, openDashboard } from './rig/dashboard.tsx';
import { START } from './rig/fake-clock.ts';
import { asking, command, message, numbered, record, said, WORKING } from './rig/samples.ts';
import { inTurn, pastTurn, serveTurns } from './rig/turns.ts';

type Options = Parameters<typeof openDashboard>[1];

const working = (...names: string[]) => names.map((name) => record(name, WORKING));
const many = (count: number) => working(...numbered(count, (number) => `s${number}`).split('\n'));

function open(records: SessionRecord[], options: Options = {}) {
  const items = records.map(({ session: { id } }) => said(id, 1, `Words of ${id}`));
  return openDashboard(records, { size: [80, 24], items, ...options });
}

async function openWall(records: SessionRecord[], options: Options = {}) {
  const dashboard = await open(records, options);
  await dashboard.press('W');
  return dashboard;
}

/** The names on the tiles, row by row, with the cursor. An empty place is ''. */
function tiles({ screen }: Dashboard): string[][] {
  const nameOn = (rule: string) => /^─ (▸?)[●◆○✗?] ([a-z][\w:]*) /.exec(rule)?.slice(1).join('') ?? '';
  return screen()
    .split('\n')
    .map((line) => line.split('│').map(nameOn))
    .filter((names) => names.some(Boolean));
}

async function change({ source, wait }: Dashboard, session: string, fields: Partial<Session>) {
  source.change({ type: 'session-changed', session, fields });
  await wait();
}

async function ask(dashboard: Dashboard, session: string) {
  dashboard.source.change({
    type: 'request-opened',
    session,
    request: { ...command(`for-${session}`), session },
  });
  await change(dashboard, session, { state: 'needs-you' });
}

async function add({ source, wait }: Dashboard, name: string) {
  source.change({ type: 'session-added', record: record(name, WORKING) });
  await wait();
}

describe('the wall', () => {
  test('shows the state, last lines and request of those that work or need the person', async () => {
    const failed = record('broken', { state: 'failed', failure: 'No credit is left.' });
    const wall = await openWall([...working('cart'), record('quiet'), asking('tax', command('a')), failed], {
      items: [
        said(
          'cart',
          1,
          numbered(40, (number) => `- step ${number}`),
        ),
      ],
    });
    expect(tiles(wall)).toEqual([
      ['▸tax', 'broken'],
      ['cart', ''],
    ]);
    expect(wall.screen()).toMatch(
      /waiting for you.*◆ wants to run run a +│ No credit is left.*working.*step 40/s,
    );
    expect(wall.screen()).not.toMatch(/quiet|step 20/);
  });

  test('says why a session at rest has a tile, and that a message waits', async () => {
    const { screen } = await openWall([
      record('held', {}, [message('held', 'Go on', { delivery: 'held' })]),
      record('unread', { unread: true }),
      record('busy', WORKING, [message('busy', 'Then this')]),
      record('a-name-that-leaves-no-room', { unread: true }),
    ]);
    for (const title of ['held 1 held ─', 'unread new ─', 'busy 1 queued ─', 'a-name-that-leaves-no-room '])
      expect(screen()).toContain(title);
    expect(screen()).not.toContain('…');
  });

  test('tells what happened while the person was away, until Esc', async () => {
    const wall = await openWall(working('a', 'b'));
    const spent = { tokens: { input: 0, output: 0 }, costUsd: null };
    const report = { since: START, finished: [], failed: [], waiting: 0, decidedByGrants: 3, spent };
    wall.source.handlers['away/read'] = () => report;
    await wall.wait(600_000);
    await wall.press('right');
    expect(wall.screen()).toContain('Away 10m: 3 decided by grants');
    await wall.press('escape');
    expect(wall.screen()).not.toContain('Away');
    expect(tiles(wall)).toEqual([['a', '▸b']]);
    await wall.press('escape');
    expect(tiles(wall)).toEqual([]);
  });

  test('keeps the other tiles up to date while one is being read', async () => {
    const wall = await openWall(working('a', 'b'));
    await wall.press('enter');
    wall.source.stream({ type: 'delta', seq: 1, text: ' and more' }, { session: 'b', subagent: null });
    expect(wall.source.state.transcripts.map(({ session }) => session).sort()).toEqual(['a', 'b']);
    await wall.press('escape');
    expect(wall.screen()).toContain('Words of b and more');
  });

  test('lets go of nothing in the transcript that is being read', async () => {
    const { source, press, wait } = await openWall(working('a', 'b'));
    await press('enter', 'k');
    for (const session of ['a', 'b'])
      for (let seq = 2; seq < 4 * LIMITS.pageItems; seq += 1)
        source.stream({ type: 'item', item: said(session, seq, `Item ${seq}`) }, { session, subagent: null });
    await wait();
    const lengths = source.state.transcripts.map(({ session, items }) => [session, items.length]);
    expect(Object.fromEntries(lengths)).toEqual({ a: 4 * LIMITS.pageItems - 1, b: LIMITS.pageItems });
  });

  test('says so if there is nothing to show', async () => {
    const { screen } = await openWall([record('quiet')]);
    expect(screen()).toContain('No session works or needs you · Space marks one for the wall');
  });

  test('shows the marked sessions, acts on one of them, and gives the marks back', async () => {
    const wall = await open([...working('a', 'b'), record('c')]);
    await wall.press('G', ' ', 'g', ' ', 'W');
    expect(tiles(wall)).toEqual([['c', '▸a']]);
    await wall.press('x');
    expect(wall.source.paramsOf('session/interrupt')).toEqual([{ session: 'a' }]);
    await wall.press('escape');
    expect(wall.screen()).toContain('2 marked');
  });

  test('keeps each tile in its place while sessions ask, finish, go and come', async () => {
    const wall = await openWall(working('a', 'b', 'c', 'd'));
    await ask(wall, 'd');
    await change(wall, 'c', { state: 'idle', turn: null });
    wall.source.change({ type: 'session-removed', session: 'b' });
    await wall.wait();
    expect(tiles(wall)).toEqual([
      ['▸a', ''],
      ['c', 'd'],
    ]);
    for (const name of ['e', 'f', 'g']) await add(wall, name);
    expect(tiles(wall)).toEqual([
      ['▸a', 'e'],
      ['f', 'd'],
      ['g', ''],
    ]);
  });

  test('never gives the tile under the cursor to another session', async () => {
    const wall = await openWall(working('a', 'b'));
    await change(wall, 'a', { state: 'idle', turn: null });
    await add(wall, 'c');
    expect(tiles(wall)).toEqual([
      ['▸a', 'b'],
      ['c', ''],
    ]);
  });

  test('counts those that do not fit, and finds a tile for one that asks', async () => {
    const wall = await openWall(many(8));
    expect(wall.screen()).toContain('2 more · s7, s8');
    await ask(wall, 's8');
    expect(tiles(wall)).toEqual([
      ['▸s1', 's2'],
      ['s3', 's4'],
      ['s5', 's8'],
    ]);
    expect(wall.screen()).toMatch(/◆ wants to run run for-s8.*2 more · s6, s7/s);
    wall.terminal.resize(160, 48);
    const wide = tiles(wall);
    expect(wide.flat().filter(Boolean)).toHaveLength(8);
    wall.terminal.resize(80, 12);
    expect(tiles(wall)).toEqual([['▸s1', 's8']]);
    wall.terminal.resize(160, 48);
    expect(tiles(wall)).toEqual(wide);
  });

  test('keeps the cursor on a tile that came while the window was small', async () => {
    const wall = await openWall([...working('a', 'b', 'c'), record('late')]);
    wall.terminal.resize(80, 12);
    await ask(wall, 'late');
    await wall.press('right');
    wall.source.change({ type: 'request-closed', session: 'late', id: 'for-late' });
    await change(wall, 'late', { state: 'idle' });
    expect(tiles(wall)).toEqual([['a', '▸late']]);
    wall.terminal.resize(80, 24);
    expect(tiles(wall)).toEqual([
      ['a', 'b'],
      ['c', '▸late'],
    ]);
  });

  test('names the requests that have no tile, and Tab leads to each', async () => {
    const askers = ['a', 'b', 'c'].map((name) => asking(name, command(name)));
    const wall = await openWall(askers, { size: [80, 14] });
    expect(wall.screen()).toContain('1 more · ◆ c');
    await wall.press('tab', 'y', 'y', 'y');
    expect(wall.source.paramsOf('request/decide')).toMatchObject([
      { request: 'a' },
      { request: 'b' },
      { request: 'c' },
    ]);
  });

  test('points to the request of a session that is not marked', async () => {
    const wall = await open(working('a', 'b'));
    await wall.press(' ', 'W');
    await ask(wall, 'b');
    expect(wall.screen()).toContain('1 request in b');
    await wall.press('tab', 'y');
    expect(wall.source.deeds()).toEqual(['request/decide']);
    expect(tiles(wall)).toEqual([['▸a']]);
  });

  test('opens a tile with Enter, which alone marks it as read, and Esc comes back', async () => {
    const wall = await openWall(working('done', 'b', 'c'));
    await change(wall, 'done', { state: 'idle', turn: null, unread: true });
    await wall.press('j', 'k', 'right', 'left');
    expect(wall.source.paramsOf('session/mark-read')).toEqual([]);
    await wall.press('enter');
    expect(wall.screen()).toContain('Words of done');
    expect(wall.screen()).not.toContain('│');
    expect(wall.source.paramsOf('session/mark-read')).toEqual([{ session: 'done' }]);
    await wall.press('escape');
    expect(tiles(wall)).toEqual([
      ['▸done', 'b'],
      ['c', ''],
    ]);
    await wall.press('W');
    expect(wall.screen()).toContain('Sessions');
    expect(wall.source.state.transcripts).toHaveLength(1);
  });

  test('writes to the tile that was clicked, and comes back from another page', async () => {
    const wall = await openWall(working('a', 'b', 'c', 'd'));
    await wall.mouse('click', 'Words of d');
    await wall.press('s');
    await wall.type('Go on\n');
    expect(wall.source.paramsOf('message/send')).toMatchObject([{ session: 'd', text: 'Go on' }]);
    await wall.wait();
    await wall.press('escape', 'd', 'escape');
    expect(tiles(wall)).toEqual([
      ['a', 'b'],
      ['c', '▸d'],
    ]);
  });

  test('gives way to the list for a filter, and when its last session is archived', async () => {
    const wall = await openWall([...working('a'), record('b')]);
    await wall.press('/');
    expect(tiles(wall)).toEqual([]);
    await wall.press('escape', 'W');
    await change(wall, 'a', { state: 'idle', turn: null, archived: true });
    expect(wall.screen()).toContain('No session is left on the wall.');
  });

  test('takes no typing for keys, and no decision before the request has reached the terminal', async () => {
    const wall = await openWall(working('a', 'b'));
    await wall.type('extra work, yes\n');
    await wall.wait();
    const resume = wall.terminal.stall();
    await ask(wall, 'b');
    await wall.press('tab', 'y');
    expect(wall.source.deeds()).toEqual([]);
    resume();
    await wall.wait();
    await wall.press('y');
    expect(wall.source.deeds()).toEqual(['request/decide']);
  });

  test("shows a host's sessions, and says when they are stale", async () => {
    const wall = await openWall(working('near', 'box:far'), { prepare: (source) => source.host('box') });
    expect(wall.screen()).toMatch(/Words of near +│ Words of box:far/);
    wall.source.host('box', { reach: { status: 'away', reason: 'box is down.', since: START - 300_000 } });
    await wall.wait();
    expect(wall.screen()).toMatch(/box:far ─+ stale 5m/);
  });

  test('folds a rewound turn in a tile that never had the cursor', async () => {
    const wall = await openWall([...working('a'), record('b', { ...WORKING, turnsRevision: 1 })], {
      items: inTurn('b', 1, 'Try it', 'Taken back since'),
      prepare: (source) => serveTurns(source, [pastTurn(1, 'Try it', { rewound: 'both' })]),
    });
    expect(wall.screen()).toContain('Try it');
    expect(wall.screen()).not.toContain('Taken back since');
  });

  test('lays out only the tile that grew, and lets go of old items', async () => {
    const wall = await openWall(many(6));
    const { source, terminal } = wall;
    const id = { session: 's4', subagent: null };
    const { rerender, unmount } = render(terminal.tree);
    const layOut = vi.spyOn(content, 'contentFor');
    source.stream({ type: 'delta', seq: 1, text: ' and more' }, id);
    await wall.wait();
    rerender(terminal.tree);
    unmount();
    expect(layOut.mock.calls.map(([shown]) => shown.record?.session.id)).toEqual(['s4']);
    expect(wall.screen()).toContain('Words of s4 and more');

    for (let seq = 2; seq < 4 * LIMITS.pageItems; seq += 1)
      source.stream({ type: 'item', item: said('s4', seq, `Item ${seq}`) }, id);
    await wall.wait();
    expect(source.state.transcripts[3]?.items).toHaveLength(LIMITS.pageItems);
  });

  test("gives way to the person's own keys", async () => {
    const wall = await open(working('a', 'b'), { keys: { 'session.interrupt': ['W'] } });
    await wall.press('W', ...':wall', 'enter', 'right', 'W');
    expect(tiles(wall)).toEqual([['a', '▸b']]);
    expect(wall.source.paramsOf('session/interrupt')).toEqual([{ session: 'a' }, { session: 'b' }]);
  });
});

describe('a wall that only watches', () => {
  const watching = (...wall: string[]) => ({ purpose: { type: 'watch', session: null, wall } }) as const;

  test('shows the named sessions, and no key changes anything', async () => {
    const wall = await open(
      [...working('a'), record('b', { unread: true }), asking('c', command('x'))],
      watching('b', 'c'),
    );
    expect(tiles(wall)).toEqual([['b', '▸c']]);
    await wall.press('tab', 'y', 'x', 's', 'left', 'enter');
    expect(wall.screen()).toContain('Words of b');
    await wall.press('escape');
    expect(tiles(wall)).toEqual([['▸b', 'c']]);
    expect([...wall.source.deeds(), ...wall.source.paramsOf('session/mark-read')]).toEqual([]);
  });

  test('keeps the named order, whichever session is heard of first', async () => {
    const wall = await open(working('b'), watching('a', 'b', 'b'));
    expect(tiles(wall)).toEqual([['', '▸b']]);
    await add(wall, 'a');
    expect(tiles(wall)).toEqual([['a', '▸b']]);
  });

  test('waits for work, and gives any tile at rest to the next session', async () => {
    const wall = await open([record('a')], watching());
    expect(wall.screen()).toContain('No session works or needs you.');
    await change(wall, 'a', WORKING);
    expect(tiles(wall)).toEqual([['▸a']]);
    await change(wall, 'a', { state: 'idle', turn: null });
    await add(wall, 'b');
    expect(tiles(wall)).toEqual([['▸b']]);
  });
});

test('prose is not stretched across a very wide window, and code is', async () => {
  const code = 'x'.repeat(200);
  const text = `${'plain '.repeat(60)}\n\n${'*styled* '.repeat(60)}\n\n\`\`\`\n${code}\n\`\`\``;
  const { press, screen } = await openDashboard(working('a'), {
    size: [260, 40],
    items: [said('a', 1, text)],
  });
  for (const key of ['Z', 'W']) {
    await press(key);
    const rows = screen()
      .split('\n')
      .filter((line) => /plain|styled/.test(line));
    expect(Math.max(...rows.map((row) => row.trim().length))).toBe(119);
    expect(screen()).toContain(code);
  }
});
