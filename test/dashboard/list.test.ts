import { describe, expect, test } from 'vitest';
import type { SessionRecord } from '../../src/model/overview.ts';
import type { Session } from '../../src/model/session.ts';
import { deriveName } from '../../src/supervisor/runtime/names.ts';
import { type Dashboard, openDashboard } from './rig/dashboard.tsx';
import { START } from './rig/fake-clock.ts';
import { asking, command, HOME, record, request, said, WORKING } from './rig/samples.ts';
import { inWorktree } from './rig/work.ts';

const QUESTION: Partial<Session> = {
  activity: 'Asks: Which limit?',
  lastTurn: {
    purpose: 'work',
    status: 'completed',
    readOnly: false,
    startedAt: START,
    endedAt: START,
    endsInQuestion: true,
  },
};

function within(folder: string, ...records: SessionRecord[]): SessionRecord[] {
  const repo = `${HOME}/${folder}`;
  return records.map((each) => ({ ...each, session: { ...each.session, repo, cwd: repo } }));
}

const twoRepositories = () => [
  ...within('shop', record('cart'), record('login')),
  ...within('api', record('limits'), record('docs')),
];

/** The headings with their signs, and the sessions' names with the cursor, marks and pins. */
function rows({ screen }: Dashboard): string[] {
  const lines = screen().matchAll(
    /^([ ▸])(?:([▾+] \S+(?: \S+)*?)(?= {2}| │|$)|(?:(☑ )|☐ )?[◆✗◌●○■?] (\S+(?: ★)?))/gm,
  );
  return Array.from(lines, ([, cursor, heading, mark = '', name]) =>
    `${cursor}${heading ?? mark + name}`.trim(),
  );
}

async function change({ source, wait }: Dashboard, session: string, fields: Partial<Session>) {
  source.change({ type: 'session-changed', session, fields });
  await wait(2000);
}

describe('groups', () => {
  test('keep their names whole when folded, and the pane says why it is empty', async () => {
    const { press, screen } = await openDashboard(
      [...within('billing-service-api', record('limits', QUESTION)), ...within('shop', record('cart'))],
      { size: [80, 24] },
    );
    await press('g');
    await press('left');
    expect(screen()).toMatch(/\+ billing-service-api /);
    expect(screen()).toContain('1 session, folded · Enter unfolds');
  });

  test('stay put whatever their sessions need, and the cursor passes over their headings', async () => {
    const dashboard = await openDashboard(twoRepositories());
    await dashboard.press('g', 'j', 'j');
    await change(dashboard, 'login', { state: 'failed' });
    expect(rows(dashboard)).toEqual(['▾ api', 'limits', 'docs', '▾ shop', '▸cart', 'login']);
    await dashboard.press('k');
    await dashboard.wait();
    expect(rows(dashboard)).toEqual(['▾ api', 'limits', '▸docs', '▾ shop', 'login', 'cart']);
  });

  test('the dashboard opens on the most pressing session, in whichever group', async () => {
    const dashboard = await openDashboard([
      ...twoRepositories(),
      ...within('shop', record('news', { unread: true })),
    ]);
    expect(rows(dashboard)).toContain('▸news');
  });

  test('hold the worktrees and subfolders of sessions from version 0.1.0, and one repository has no heading', async () => {
    const { worktree, work } = inWorktree('tree');
    const old = (root: string) => work && { ...work, repository: `${HOME}/shop/.git`, root, files: [] };
    const dashboard = await openDashboard([
      ...within('shop', record('present')),
      record('tree', { worktree, work: old('/trees/a'), cwd: '/trees/a' }),
      record('by-hand', { work: old('/trees/b'), cwd: '/trees/b' }),
      record('below', { work: old(`${HOME}/shop`), cwd: `${HOME}/shop/src` }),
    ]);
    expect(rows(dashboard)).toEqual(['▸present', 'tree', 'by-hand', 'below']);
  });

  test("tell apart repositories of one name, and a host's", async () => {
    const dashboard = await openDashboard(
      [...within('work/shop', record('a')), ...within('play/shop', record('b'))],
      {
        prepare: (source) => source.host('box', {}, within('work/shop', record('box:c'))),
      },
    );
    expect(rows(dashboard)).toEqual(['▾ play/shop', 'b', '▾ work/shop', '▸a', '▾ box:shop', 'box:c']);
  });

  test("a folder's name stays text", async () => {
    const { terminal } = await openDashboard([
      ...within('a\x1b[2Jb', record('a')),
      ...within('c', record('b')),
    ]);
    expect(terminal.frame()).not.toContain('\x1b[2J');
  });

  test('fold with ←, say what needs the person, and unfold with →', async () => {
    const dashboard = await openDashboard(twoRepositories(), { size: [140, 30] });
    await dashboard.press('left');
    await change(dashboard, 'cart', { unread: true });
    await change(dashboard, 'login', QUESTION);
    expect(dashboard.screen()).toMatch(/▸\+ shop \(2\) +1 asking, 1 new/);
    await dashboard.press('k', 'j', 'right');
    expect(rows(dashboard)).toEqual(['▾ api', 'limits', 'docs', '▾ shop', '▸login', 'cart']);
  });

  test('fold and unfold with a click, which finds the rows below', async () => {
    const dashboard = await openDashboard(twoRepositories());
    await dashboard.mouse('click', '▾ api');
    await dashboard.mouse('click', '○ login');
    expect(rows(dashboard)).toEqual(['+ api (2)', '▾ shop', 'cart', '▸login']);
    await dashboard.mouse('click', '+ api');
    expect(rows(dashboard)).toContain('▸limits');
  });

  test('a folded one shows the session that the palette leads to, and all that the filter finds', async () => {
    const dashboard = await openDashboard(twoRepositories());
    await dashboard.press('left', ...':login', 'enter');
    expect(rows(dashboard).slice(3)).toEqual(['+ shop (2)', '▸login']);
    await dashboard.press('escape', ...'/shop');
    expect(rows(dashboard)).toEqual(['▾ shop', 'cart', '▸login']);
  });

  test('a new session pushes no row from under the hand, and is told of meanwhile', async () => {
    const dashboard = await openDashboard(twoRepositories());
    dashboard.send('j');
    const before = rows(dashboard);
    for (const added of within('api', record('late', { state: 'failed' })))
      dashboard.source.change({ type: 'session-added', record: added });
    await dashboard.wait(500);
    expect(rows(dashboard)).toEqual(before);
    expect(dashboard.screen()).toContain('Just added: 1 failed');
    await dashboard.wait(1500);
    expect(rows(dashboard).slice(0, 2)).toEqual(['▾ api', 'late']);
  });

  test('are read aloud in words', async () => {
    const records = [...twoRepositories(), ...within('api', record('asks', { ...QUESTION, pinned: true }))];
    const { press, screen } = await openDashboard(records, { spoken: true });
    await press('space', 'G', 'left');
    expect(screen()).toMatch(
      /api, 3 sessions\n marked, has a question: asks, pinned.*▸shop, 2 sessions, folded/s,
    );
  });
});

describe('rows', () => {
  test('go by need, and a closing question is marked as one', async () => {
    const dashboard = await openDashboard([
      record('stopped', { state: 'stopped' }),
      record('read'),
      record('busy', WORKING),
      record('ready', inWorktree('ready')),
      record('unread', { unread: true }),
      record('failed', { state: 'failed' }),
      record('wonders', QUESTION),
      asking('waits', command('a')),
    ]);
    expect(rows(dashboard)).toEqual([
      '▸waits',
      'wonders',
      'failed',
      'unread',
      'ready',
      'busy',
      'read',
      'stopped',
    ]);
    expect(dashboard.screen()).toContain(' ? wonders');
  });

  test.each([
    [80, 24],
    [45, 30],
  ])(
    'at %ix%i, twelve in three repositories have their names whole, above a request',
    async (columns, height) => {
      const taken = new Set<string>();
      const records = Array.from({ length: 12 }, (_, index) => {
        const name = deriveName('Refactor the payment modules', HOME, taken);
        taken.add(name);
        const install = request('a', {
          kind: 'command',
          command: 'npm install',
          cwd: HOME,
          reason: 'Needed',
        });
        const each =
          index === 0 ? asking(name, install) : record(name, { unread: true, ...inWorktree(name) });
        return within(`repository-${index % 3}`, each);
      });
      const dashboard = await openDashboard(records.flat(), { size: [columns, height] });
      expect(rows(dashboard).map((row) => row.replace('▸', ''))).toEqual(expect.arrayContaining([...taken]));
      expect(dashboard.screen()).toContain('$ npm install');
    },
  );

  test('the list widens for a long name', async () => {
    const name = 'upgrade-payment-provider-sdk-to-v12';
    const records = Array.from({ length: 11 }, (_, index) => record(`task-${index}`));
    const dashboard = await openDashboard([...records, record(name)], { size: [80, 24] });
    expect(rows(dashboard)).toContain(name);
  });

  test('a failure gives its cause first', async () => {
    const failure = 'The turn failed (No such tool). Send a message to try again.';
    const { screen } = await openDashboard([record('one', { state: 'failed', failure })], { size: [45, 30] });
    expect(screen()).toMatch(/^ +No such tool\. Send/m);
  });

  test.each([3, 40])('%i of them say a whole sentence in 220 columns', async (count) => {
    const activity = 'The total is rounded, and all of the 48 tests pass.';
    const records = Array.from({ length: count }, (_, index) => record(`task-${index}`, { activity }));
    const { screen } = await openDashboard(records, { size: [220, 60] });
    expect(screen().split(activity)).toHaveLength(count + 1);
  });

  test('that need the person are told of when they are scrolled off or filtered out', async () => {
    const many = (prefix: string) => Array.from({ length: 30 }, (_, index) => record(`${prefix}${index}`));
    const dashboard = await openDashboard(
      [
        ...within('api', record('crash', { state: 'failed' }), ...many('a')),
        ...within('shop', record('news', { unread: true }), ...many('s')),
      ],
      { size: [80, 24] },
    );
    expect(dashboard.screen()).toContain('↓ 1 new');
    await dashboard.press('G');
    expect(dashboard.screen()).toContain('↑ 1 failed, 1 new');
    expect(rows(dashboard)[0]).toBe('▾ shop');
    await dashboard.type('/a2');
    expect(dashboard.screen()).toContain('Filtered out: 1 failed, 1 new');
  });

  test('P pins one to the top of its repository at once, and unpins it', async () => {
    const dashboard = await openDashboard(twoRepositories());
    await dashboard.press('G', 'P');
    expect(rows(dashboard).slice(3)).toEqual(['▾ shop', '▸login ★', 'cart']);
    await dashboard.press('g');
    await change(dashboard, 'cart', { state: 'failed' });
    expect(rows(dashboard).slice(4)).toEqual(['login ★', 'cart']);
    await dashboard.press('G', 'k', 'P');
    expect(dashboard.source.paramsOf('session/pin')).toEqual([
      { session: 'login', pinned: true },
      { session: 'login', pinned: false },
    ]);
  });

  test('P says why a supervisor has refused', async () => {
    const { source, press, screen } = await openDashboard([record('one')]);
    source.fail('session/pin', 'The supervisor is too old for that.');
    await press('P');
    expect(screen()).toContain('too old');
  });
});

describe('marks', () => {
  test('are drawn and counted, take in a folded group, and go with Esc', async () => {
    const dashboard = await openDashboard(twoRepositories());
    await dashboard.press('left', 'space', 'k', 'space');
    expect(rows(dashboard)).toEqual(['▾ api', 'limits', '▸☑ docs', '+ shop (2)']);
    expect(dashboard.screen()).toMatch(/3 marked.*shop \(2\) +2 marked/s);
    await dashboard.press('space');
    expect(dashboard.screen()).toContain('Sessions · 2 marked');
    await dashboard.press('escape');
    expect(dashboard.screen()).not.toMatch(/marked|☐/);
  });

  test('go with a session that is removed or archived, and P pins the rest', async () => {
    const dashboard = await openDashboard(twoRepositories());
    await dashboard.press('g', 'space', 'j', 'space', 'j', 'space', 'j', 'space');
    dashboard.source.change({ type: 'session-removed', session: 'docs' });
    await change(dashboard, 'cart', { archived: true });
    expect(dashboard.screen()).toContain('2 marked');
    await dashboard.press('P');
    expect(rows(dashboard)).toEqual(['▾ api', 'limits ★', '▾ shop', '▸login ★']);
  });
});

describe('the archive', () => {
  const open = () =>
    openDashboard([record('one'), record('old', { archived: true }), record('two'), record('six')], {
      items: [said('old', 1, 'The invoice is late.')],
    });

  test('is counted and out of the list, until V; V again returns', async () => {
    const dashboard = await open();
    expect(dashboard.screen()).toContain('1 archived · V shows');
    await dashboard.press('j', 'V');
    expect(rows(dashboard)).toEqual(['one', 'two', 'six', '▾ Archived', '▸old']);
    await dashboard.press('V');
    expect(rows(dashboard)).toEqual(['one', '▸two', 'six']);
  });

  test.each([['/old'], [':invoice']])(
    '%s finds a session in it, which shows until the cursor leaves',
    async (keys) => {
      const dashboard = await open();
      await dashboard.press(...keys, 'enter');
      expect(rows(dashboard).slice(-2)).toEqual(['▾ Archived', '▸old']);
      await dashboard.press('escape', 'escape', 'escape', 'k');
      expect(rows(dashboard)).toEqual(['one', 'two', '▸six']);
    },
  );

  test('the cursor goes to the neighbour of one that is archived, and stays on one that comes back', async () => {
    const dashboard = await open();
    await dashboard.press('j');
    await change(dashboard, 'two', { archived: true });
    expect(rows(dashboard)).toEqual(['one', '▸six']);
    await change(dashboard, 'six', { archived: true });
    expect(rows(dashboard)).toEqual(['▸one']);
    await change(dashboard, 'one', { archived: true });
    expect(dashboard.screen()).toContain('All are archived.');
    await dashboard.press('V');
    await change(dashboard, 'one', { archived: false });
    expect(rows(dashboard).slice(0, 2)).toEqual(['▸one', '▾ Archived']);
  });

  test('A puts the marked ones away, and the cursor goes to the next that stays', async () => {
    const dashboard = await open();
    await dashboard.press('j', 'space', 'k', 'space', 'A', 'y');
    expect(rows(dashboard)).toEqual(['▸six']);
    expect(dashboard.screen()).toContain('Sessions · 3 archived');
  });

  test('one that is archived from elsewhere stays while the person writes to it', async () => {
    const dashboard = await open();
    await dashboard.type('shalf');
    await change(dashboard, 'one', { archived: true });
    expect(rows(dashboard)).toEqual(['▸one', 'two', 'six']);
  });

  test('a pane for one session shows it although it is archived', async () => {
    const { screen } = await openDashboard([record('old', { archived: true })], {
      purpose: { type: 'watch', session: 'old' },
      items: [said('old', 1, 'The invoice is late.')],
    });
    expect(screen()).toContain('The invoice is late.');
  });
});

test.each(['Please pin it', 'Very good, thanks', 'no, Paul has Version 2'])(
  'typing "%s" at the list does nothing',
  async (prose) => {
    const dashboard = await openDashboard([record('one'), record('old', { archived: true })]);
    await dashboard.type(prose);
    await dashboard.wait();
    expect([rows(dashboard), dashboard.source.deeds()]).toEqual([['▸one'], []]);
  },
);

test('a watching pane folds, and neither marks nor pins', async () => {
  const dashboard = await openDashboard(twoRepositories(), { purpose: { type: 'watch', session: null } });
  await dashboard.press('space', 'P', 'left');
  expect([rows(dashboard).at(-1), dashboard.source.deeds()]).toEqual(['▸+ shop (2)', []]);
  expect(dashboard.screen()).not.toContain('marked');
});

test("the person's own keys win over the list's", async () => {
  const keys = {
    'list.down': ['space'],
    'session.rename': ['P'],
    'session.stop': ['V'],
    'list.up': ['left'],
  };
  const dashboard = await openDashboard([...twoRepositories(), record('old', { archived: true })], { keys });
  await dashboard.press('space', 'left', 'left', 'P');
  expect(rows(dashboard)).toEqual(['▾ api', 'limits', '▸docs', '▾ shop', 'cart', 'login']);
  expect(dashboard.screen()).toMatch(/1 archived(?! · V).*Rename/s);
});
