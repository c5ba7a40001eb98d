import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { TaskStatus } from '../../src/model/backlog.ts';
import type { Report } from '../../src/model/report.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { backlog, task } from './rig/backlog.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { goal } from './rig/goals.ts';
import { CWD, record, said, WORKING } from './rig/samples.ts';

const SPENT = { tokens: { input: 1_200_000, output: 0 }, costUsd: 3, partialCost: { unpricedTokens: 5 } };
const NIGHT = [
  task('tax', { state: 'done', reason: null, commit: '3f2a1bc999' }),
  task('search', { state: 'failed', reason: 'Its budget ran out.', session: 'search' }),
  task('cart', { state: 'working', reason: null, session: 'cart' }),
  task('checkout', { after: ['cart'], reason: 'Waits for cart.' }),
];

async function open(options: Parameters<typeof openDashboard>[1] = {}, initial = NIGHT) {
  let tasks = initial;
  let revision = 0;
  const records = [record('cart', WORKING), record('search', { goal: goal({ state: 'exhausted' }) })];
  const dashboard = await openDashboard(records, {
    items: [said('search', 1, 'The index is half built.')],
    ...options,
    prepare({ handlers }) {
      handlers['backlog/list'] = (_, host) =>
        host
          ? [backlog([task('deploy')])]
          : [backlog(tasks, { spent: SPENT, budget: { tokens: 20_000_000 } })];
      handlers['backlog/load'] = ({ tasks: drafts, dryRun }) => {
        const added = drafts.map(({ id = 'wishlist', after }) => ({ id, after, change: 'added' as const }));
        if (!dryRun) become([...tasks, ...added.map(({ id }) => task(id))]);
        return added;
      };
    },
  });
  function become(next: TaskStatus[]): void {
    tasks = next;
    revision += 1;
    dashboard.source.change({ type: 'backlog', backlog: { revision, counts: { done: 1, waiting: 3 } } });
  }
  become(tasks);
  await dashboard.wait();
  return { ...dashboard, become };
}

test.each([100, 45])('at %i columns, b shows what each task waits for, and the spending', async (columns) => {
  const { press, screen } = await open({ size: [columns, 24] });
  expect(screen()).toContain('b backlog 1/4');
  await press('b');
  expect(screen()).toMatch(/1\.2M of 20M tokens · \$3\.00.*partial/);
  expect(screen()).toMatch(/✓ tax +landed 3f2a1bc\n.*▸ ✗ search +failed: Its budget ran out\./);
  expect(screen()).toMatch(/○ checkout +Waits for cart\./);
  await press('enter');
  expect(screen()).toContain('The index is half built.');
});

test('tasks are retried, extended, reordered and cancelled, and the cursor follows its task', async () => {
  const { press, screen, source, become } = await open();
  await press('b', 't', '+', 'y', 'G', 'K');
  become(NIGHT.toReversed());
  await press('x');
  expect(screen()).toContain('Cancel checkout?');
  await press('y', 'X', 'y');
  const key = (id: string) => ({ backlog: 'night', id });
  expect(source.paramsOf('backlog/retry')).toEqual([key('search')]);
  expect(source.paramsOf('goal/extend')).toEqual([{ session: 'search' }]);
  expect(source.paramsOf('backlog/move')).toEqual([{ ...key('checkout'), direction: 'up' }]);
  expect(source.paramsOf('backlog/cancel')).toEqual([
    { tasks: [key('checkout')] },
    { tasks: [key('checkout'), key('cart')] },
  ]);
});

test.each(['the next try', 'x yes, and then cancel', 'Just Keep it all', 'also lay it out\n'])(
  'prose changes no task: %j',
  async (prose) => {
    const { press, type, wait, source } = await open();
    await press('b');
    await type(prose);
    await wait();
    expect(source.deeds()).toEqual([]);
  },
);

test('a task is added to the backlog under the cursor, and a refusal keeps what was typed', async () => {
  const { press, type, screen, source, wait } = await open();
  await press('b', 'a');
  await type('Add a wishlist');
  await press('tab');
  await type('npm test');
  await press('tab', 'right', 'tab');
  await type('car\n');
  await wait();
  expect(screen()).toMatch(/Add a wishlist.*There is no task "car"/s);
  await type('t\n');
  await wait();
  expect(source.paramsOf('backlog/load')).toMatchObject([
    {
      backlog: { id: 'night' },
      tasks: [
        {
          after: ['cart'],
          land: 'merge',
          checks: ['npm test'],
          run: { cwd: '~/shop', goal: { objective: 'Add a wishlist' } },
        },
      ],
    },
  ]);
  expect(screen()).toContain('▸ ○ wishlist');
});

test('a file is loaded only after its preview, and a fault names its line', async () => {
  const file = join(temporaryDirectory(), 'night.toml');
  const { press, paste, screen, source, wait } = await open();
  writeFileSync(file, 'id = "night"\n[[tasks]]\nid = "faq"\npromt = "Add a FAQ"\n');
  await press('b', 'l');
  await paste(file);
  await press('enter');
  await expect.poll(screen).toContain('night.toml:4');
  writeFileSync(
    file,
    'id = "night"\n[[tasks]]\nid = "faq"\nprompt = "Add a FAQ"\nland = "merge"\naccess = "full"\n',
  );
  await press('enter');
  await expect.poll(screen).toMatch(/Load 1 task into night\?.*in ~\/shop\. 1 will land/s);
  expect(screen()).toContain('The file gives full access to 1 task.');
  expect(source.paramsOf('backlog/load')).toMatchObject([{ dryRun: true }]);
  await wait();
  await press('y');
  await expect.poll(screen).toContain('Loaded night: 1 new');
  expect(source.paramsOf('backlog/load').at(-1)).toMatchObject({
    dryRun: false,
    tasks: [{ run: { cwd: CWD } }],
  });
});

test("a host's task of a backlog with the same name is cancelled there", async () => {
  const { press, screen, source } = await open();
  source.host('box');
  await press('b', 'G', 'x', 'y');
  expect(screen()).toContain('Backlog box:night');
  expect(source.calls.filter(({ method }) => method === 'backlog/cancel')).toMatchObject([
    { host: 'box', params: { tasks: [{ id: 'deploy' }] } },
  ]);
});

test('of 1,000 tasks the heading stays in sight, and a burst of news is read a few times', async () => {
  const many = Array.from({ length: 1000 }, (_, index) => task(`task-${index}`));
  const { press, screen, source, become, wait } = await open({}, many);
  await press('b', 'G');
  expect(screen()).toMatch(/Backlog night +1000 waiting.*▸ ○ task-999/s);
  for (let count = 0; count < 20; count += 1) {
    become(many);
    await wait(50);
  }
  await wait();
  expect(source.paramsOf('backlog/list').length).toBeLessThan(8);
});

test("an older supervisor's refusal is shown", async () => {
  const { press, screen, source } = await open();
  source.fail('backlog/list', 'The supervisor is an older Reeve.');
  await press('b');
  expect(screen()).toContain('The supervisor is an older Reeve.');
});

test("the person's own b wins, and the palette still has the backlog", async () => {
  const { press, type, wait, screen } = await open({ keys: { 'ledger.open': ['b'] } });
  await press('b');
  expect(screen()).not.toContain('Backlog night');
  await press('escape');
  await type(':backlog\n');
  await wait();
  expect(screen()).toContain('Backlog night');
});

test('on return the summary tells what landed and what did not, and B has the whole report', async () => {
  const { press, screen, source, wait } = await open();
  const since = -8 * 3_600_000;
  const landing = { session: 'tax', name: 'tax', task: 'night/tax', repo: CWD, target: 'main', at: 0 };
  const commits = [{ commit: '3f2a1bc999', subject: 'Add the tax' }];
  const report: Report = {
    since,
    until: 0,
    landed: [{ ...landing, commit: '3f2a1bc999', commits, checks: ['npm test'] }],
    notLanded: [
      {
        session: 'search',
        name: 'night/search',
        task: 'night/search',
        state: 'failed',
        reason: 'No budget.',
      },
    ],
    denied: [{ session: 'cart', name: 'cart', summary: 'wants to run \x1b[2Jcurl', by: 'mode', count: 1 }],
    reviews: [],
    spent: SPENT,
  };
  source.handlers['away/read'] = () => ({
    since,
    finished: ['search'],
    failed: [],
    waiting: 0,
    decidedByGrants: 0,
    spent: SPENT,
  });
  source.handlers['report/read'] = () => report;
  await wait(600_000);
  await press('j');
  expect(screen()).toMatch(/1 landed · 1 not landed.*B report\n.*✗ night\/search failed.*\n.*✓ tax on main/);
  await press('B');
  expect(screen()).toMatch(/your time away.*passed npm test.*Add the tax.*No budget.*\\x1b\[2Jcurl/s);
  expect(source.paramsOf('report/read')).toEqual([{ since }, { since }]);
});

test.each(['finished', 'failed'] as const)(
  'a backlog that has %s rings once, and its tasks do not',
  async (event) => {
    const working = record('cart', { ...WORKING, task: { backlog: 'night', id: 'cart' } });
    const { source, terminal, wait, screen } = await openDashboard([record('one'), working], {
      alerts: { desktop: true },
    });
    source.change({
      type: 'session-changed',
      session: 'cart',
      fields: { state: 'idle', turn: null, unread: true },
    });
    await wait(10_000);
    const lastEnd = { backlog: 'night', at: Number.MAX_SAFE_INTEGER, event, text: '1 done', session: 'cart' };
    source.change({ type: 'backlog', backlog: { revision: 1, counts: {}, lastEnd } });
    await wait();
    expect(screen()).toContain(`The backlog night ${event}: 1 done.`);
    source.change({ type: 'backlog', backlog: { revision: 2, counts: {}, lastEnd } });
    await wait(10_000);
    expect(terminal.events).toEqual([`\x1b]9;reeve: backlog night ${event}: 1 done\x1b\\`]);
  },
);
