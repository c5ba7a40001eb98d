import { describe, expect, test } from 'vitest';
import type { Session } from '../../src/model/session.ts';
import { type Dashboard, openDashboard } from './rig/dashboard.tsx';
import { START } from './rig/fake-clock.ts';
import { asking, command, numbered, record, said, WORKING } from './rig/samples.ts';

const ENDED = {
  purpose: 'work',
  startedAt: START,
  endedAt: START,
  status: 'completed',
  readOnly: false,
} as const;
const CHANGED = {
  lastTurn: ENDED,
  worktree: { path: '/w', branch: 'b', source: '/s', target: 'main', setup: 'done' },
  work: { repository: '/s', root: '/w', startCommit: null, edited: [], files: ['a'], added: 1, removed: 0 },
} satisfies Partial<Session>;

const busy = () => record('busy', WORKING);
const result = (name: string) => record(name, { lastTurn: ENDED, unread: true, activity: 'It works.' });
const questioner = (name: string) =>
  record(name, { lastTurn: { ...ENDED, endsInQuestion: true }, activity: 'Asks: Tabs or spaces?' });
const oneOfEach = () => [
  record('branch', CHANGED),
  result('report'),
  record('broken', { state: 'failed', failure: 'The model is overloaded.' }),
  questioner('style'),
  asking('deploy', command('a')),
];

/** Each session has said who it is. The person is at one that needs nobody. */
async function open(records = oneOfEach(), options: Parameters<typeof openDashboard>[1] = {}) {
  const items = [busy(), ...records].map(({ session: { id } }, index) =>
    said(id, index + 1, `This is ${id}.`),
  );
  const dashboard = await openDashboard([busy()], { items, ...options });
  for (const added of records) dashboard.source.change({ type: 'session-added', record: added });
  await dashboard.wait();
  return dashboard;
}

const unread = ({ source }: Dashboard) =>
  source.state.overview?.records.flatMap(({ session }) => (session.unread ? session.id : []));

test.each([
  [220, 60],
  [80, 24],
  [45, 30],
])(
  'at %ix%i, Tab goes through each kind of need once, with its session in the pane',
  async (columns, rows) => {
    const dashboard = await open(oneOfEach(), { size: [columns, rows] });
    const { press, screen } = dashboard;
    await press('enter', 'tab');
    expect(screen()).toMatch(/This is deploy.*deploy wants to run/s);
    for (const [name, why, ahead, keys] of [
      ['style', 'asks you', '3 more', 's reply  A archive  l later  Tab next'],
      ['broken', 'failed', '2 more', 't retry  s reply'],
      ['report', 'has a result', '1 more', 's reply  A archive  l later  Tab next'],
      ['branch', 'is ready to land', 'the last', 's reply  M land  A archive'],
    ]) {
      await press('tab');
      expect(screen()).toMatch(new RegExp(`This is ${name}.* ${name}  ${why} .*${ahead}.*${keys}`, 's'));
    }
    await press('tab');
    expect(screen()).toContain('Nothing needs you but the 4 left for later.');
    expect([unread(dashboard), dashboard.source.deeds()]).toEqual([[], []]);
  },
);

test('with nothing to do, Tab says so and stays in the composer', async () => {
  const { press, type, screen } = await open([]);
  await press('s', 'tab');
  expect(screen()).toContain('Nothing needs you.');
  await type('hello');
  expect(screen()).toContain('› hello');
});

test('replying and archiving each lead on, and the end is told along with the last deed', async () => {
  const { press, type, wait, screen, source } = await open([
    result('one'),
    result('two'),
    questioner('style'),
  ]);
  await press('tab', 's');
  expect(screen()).toMatch(/asks you.*\n Tabs or spaces\?/);
  await type('Tabs\n');
  await wait();
  expect(screen()).toContain('one  has a result');
  await press('A');
  expect(screen()).toContain('two  has a result');
  await press('A');
  expect(screen()).toContain('Nothing needs you. Archived two.');
  expect(source.paramsOf('message/send')).toMatchObject([{ session: 'style', text: 'Tabs' }]);
  expect(source.paramsOf('session/archive')).toMatchObject([{ session: 'one' }, { session: 'two' }]);
});

test('a result that is left for later stays unread, until it is opened', async () => {
  const dashboard = await open([result('one'), result('two')]);
  await dashboard.press('tab', 'l', 'l');
  expect(dashboard.screen()).toContain('Nothing needs you but the 2 left for later.');
  await dashboard.wait(5000);
  expect(unread(dashboard)).toEqual(['one', 'two']);
  await dashboard.press('enter');
  expect(unread(dashboard)).toEqual(['one']);
});

test('the round is still there after a look at the diff, and Esc ends it', async () => {
  const { press, screen } = await open([record('branch', CHANGED)]);
  await press('tab', 'd', 'escape');
  expect(screen()).toContain('is ready to land');
  await press('escape');
  expect(screen()).not.toContain('is ready to land');
});

test('the sessions of a host that is away are left out, and the end says so', async () => {
  const { source, press, screen } = await open([]);
  source.host('box', { reach: { status: 'away', reason: 'No route.' } }, [questioner('box:style')]);
  await press('tab');
  expect(screen()).toContain('Nothing needs you, as far as is known: box cannot be reached.');
});

describe('stray keys', () => {
  test('a held Tab takes no result for read', async () => {
    const dashboard = await open([result('one'), result('two'), result('six')]);
    await dashboard.hold('tab', { firstRepeatMs: 300, repeats: 3 });
    expect(unread(dashboard)).toEqual(['one', 'two', 'six']);
  });

  test('a held A archives at most one, and prose does nothing', async () => {
    const { press, type, wait, hold, screen, source } = await open([
      result('one'),
      result('two'),
      result('six'),
    ]);
    await press('tab');
    for (const prose of ['All looks well', 'looks good']) {
      await type(prose);
      await wait();
    }
    expect([source.deeds(), screen()]).toEqual([[], expect.stringContaining('one  has a result')]);
    await hold('A');
    expect(source.deeds()).toEqual(['session/archive']);
  });

  test('a second message, typed right after a reply, goes to no other session', async () => {
    const { press, type, wait, source } = await open([questioner('one'), questioner('two')]);
    await press('tab', 's');
    await type('Tabs\nsorry, spaces\n');
    await wait();
    expect(source.paramsOf('message/send')).toMatchObject([{ session: 'one' }]);
  });

  test('archiving never leads to a request, where A would grant', async () => {
    const { press, wait, screen, source } = await open([result('one')]);
    await press('tab');
    source.change({ type: 'session-added', record: asking('deploy', command('a')) });
    await wait();
    expect(screen()).toContain('◆ 1 request first');
    await press('A');
    expect(screen()).toContain('1 request came in: Tab goes there.');
    expect(screen()).not.toContain('y approve');
  });
});

describe('a request of another session', () => {
  test('is only pointed to under a transcript, and takes no selection', async () => {
    const { screen } = await open([asking('deploy', command('a'))]);
    expect(screen()).toMatch(/This is busy.*◆ 1 request in deploy .* Tab goes there/s);
    expect(screen()).not.toContain('$ run a');
  });

  test('takes the pane along, and gives it back with the draft', async () => {
    const { press, type, screen } = await open([asking('one', command('a')), asking('two', command('b'))]);
    await press('s');
    await type('half a');
    await press('tab');
    expect(screen()).toMatch(/This is one.*\$ run a/s);
    await press('y');
    expect(screen()).toMatch(/This is two.*\$ run b/s);
    await press('y');
    expect(screen()).toMatch(/This is busy.*› half a/s);
  });
});

describe('a long unread answer', () => {
  const items = [
    said('long', 1, 'Earlier.'),
    said(
      'long',
      2,
      numbered(40, (number) => `- point ${number}.`),
    ),
  ];

  test.each([
    ['Tab', ['tab']],
    ['the list', ['down']],
    ['the palette', [':', ...'long', 'enter']],
  ])('opens at its start from %s', async (_, keys) => {
    const { press, screen } = await open([result('long')], { items });
    await press(...keys);
    expect(screen()).toContain('point 1.');
    expect(screen()).not.toMatch(/Earlier|point 40/);
  });

  test('is read on with Space', async () => {
    const { press, screen } = await open([result('long')], { items });
    await press('tab', 'space', 'space');
    expect(screen()).toContain('point 40.');
  });

  test('that came while nobody was there waits, unread, at its start', async () => {
    const dashboard = await openDashboard([record('long', WORKING)], { items });
    await dashboard.wait(10 * 60_000);
    dashboard.source.change({ type: 'session-changed', session: 'long', fields: result('long').session });
    await dashboard.wait();
    expect(unread(dashboard)).toEqual(['long']);
    await dashboard.press('enter');
    expect(dashboard.screen()).toContain('point 1.');
  });
});

test('a draft that was set aside for an earlier message stays with its session, past a request', async () => {
  const { press, type, source } = await open([asking('deploy', command('a')), questioner('style')]);
  await press('s');
  await type('earlier\nhalf a');
  await press('up', 'tab', 'tab', 's');
  await type('Tabs');
  await press('enter');
  expect(source.drafts).toEqual({ busy: 'half a' });
});

test("the person's own keys win at a stop too", async () => {
  const keys = { 'session.rename': ['A'], 'session.archive': [] };
  const { press, screen, source } = await open([result('one')], { keys });
  await press('tab', 'A');
  expect([source.deeds(), screen()]).toEqual([[], expect.stringContaining('Rename')]);
});
