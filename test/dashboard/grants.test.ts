import { expect, test } from 'vitest';
import type { Purpose } from '../../src/dashboard/core/scene.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { entry, grant, proposal, serveGrants } from './rig/grants.ts';
import { record } from './rig/samples.ts';

function open(purpose: Purpose = { type: 'manage' }) {
  const past = Array.from({ length: 450 }, (_, index) => entry(450 - index, `make ${450 - index}`));
  const byGrant = entry(451, 'npm test', { by: 'grant', grants: ['g1'], outcome: 'failed' });
  const elsewhere = {
    ...byGrant,
    seq: 452,
    sessionName: 'two',
    request: { ...byGrant.request, session: 'two' },
  };
  return openDashboard([record('one')], {
    purpose,
    prepare(source) {
      serveGrants(source, proposal('one', 'npm test'), [elsewhere, byGrant, ...past]);
      source.change({ type: 'grant-changed', grant: grant('npm test') });
      source.change({ type: 'grant-changed', grant: grant('make', { id: 'g2', usesLeft: 0 }) });
    },
  });
}

test('p lists grants with what is left of them, and X twice revokes one', async () => {
  const { source, press, screen } = await open();
  await press('p');
  expect(screen()).toMatch(
    /run npm test\n +active · 18 of 20 uses · 2h left\n +session one · pins package\.json/,
  );
  expect(screen()).toMatch(/run make\n +used up/);
  await press('X', 'enter');
  expect(source.deeds()).toEqual([]);
  await press('X', 'y');
  expect(source.paramsOf('grant/revoke')).toEqual([{ grant: 'g1' }]);
});

test('! pauses, and neither prose nor a held key ends the pause', async () => {
  const { source, press, type, hold, wait, screen } = await open();
  await press('!');
  expect(screen().split('\n')[0]).toContain('goals paused');
  await hold('!');
  await press('!');
  await type('And then\n');
  await wait();
  expect(source.paramsOf('grant/pause')).toEqual([{ paused: true }]);
  await press('!', 'A');
  expect(screen()).not.toContain('goals paused');
});

test('a watching pane reads grants and the ledger, and changes nothing', async () => {
  const { source, press, screen } = await open({ type: 'watch', session: null });
  await press('!', 'p', 'X', 'y', '!');
  expect(screen()).toContain('18 of 20 uses');
  await press('escape', 'L');
  expect(screen()).toContain('make 450');
  expect(source.deeds()).toEqual([]);
  expect(source.paramsOf('away/read')).toEqual([]);
});

test('the ledger pages back to its first entry', async () => {
  const { source, press, screen } = await open();
  await press('L', 'G', 'G', 'G');
  expect(screen()).toMatch(/451 of 451[\s\S]*▸.* make 1\n/);
  expect(source.paramsOf('ledger/list')).toMatchObject([{ session: 'one' }, { before: 252 }, { before: 52 }]);
});

test('the ledger filters by session and by who decided, and an entry opens whole', async () => {
  const { press, screen } = await open();
  await press('L', 'b', 'b');
  expect(screen()).toContain('by grant · one  1 of 1');
  await press('tab');
  expect(screen()).toContain('by grant · all sessions  1 of 2');
  await press('enter');
  expect(screen()).toMatch(
    /allow: run npm test \(g1\)\n outcome failed\n digest +digest-past-451\n\n \$ npm test/,
  );
});

test('an open ledger shows new decisions, keeps the cursor on its entry, and asks nothing while all is still', async () => {
  const past = [entry(2, 'make 2'), entry(1, 'make 1')];
  const { source, press, wait, screen } = await openDashboard([record('one')], {
    prepare: (source) => serveGrants(source, proposal('one', 'make'), past),
  });
  const decide = async (seq: number) => {
    past.unshift(entry(seq, `make ${seq}`));
    source.change({ type: 'request-closed', session: 'one', id: `past-${seq}` });
    await wait();
  };
  await press('L');
  await decide(3);
  expect(screen()).toMatch(/1 of 3 .*\n.*▸.* make 3\n/);
  await press('j');
  await decide(4);
  expect(screen()).toMatch(/3 of 4 .*\n.* make 4\n.*\n.*▸.* make 2\n/);
  await wait(10_000);
  expect(source.paramsOf('ledger/list')).toHaveLength(3);
});

test('the ledger keeps confined commands to the filter for the mode, and says so', async () => {
  const { source, press, screen } = await open();
  await press('L');
  expect(screen()).toContain('sandboxed commands are hidden · b finds them');
  expect(source.paramsOf('ledger/list').at(-1)).toMatchObject({ withoutConfined: true });
  await press('b', 'b', 'b');
  expect(source.paramsOf('ledger/list').at(-1)).toMatchObject({ by: 'mode', withoutConfined: false });
});

test('suggestions follow the grants in force, and A and y make one a standing grant', async () => {
  const { source, press, type, wait, screen } = await open();
  const cover = { type: 'prefix', command: 'git add && git commit' } as const;
  source.handlers['grant/suggest'] = () => [{ cover, repo: '/srv/shop', saved: 8 }];
  await press('p');
  expect(screen()).toContain('A suggested');
  await press('A');
  expect(screen()).toMatch(
    /1 suggested[\s\S]*▸ suggested: run git add \.\.\. and git commit \.\.\.\n +would have saved you 8 requests · A adds it\n +repository \/srv\/shop\n +allow: run make/,
  );
  await press('A');
  expect(screen()).toContain('Always allow this?');
  await type('And then\n');
  await wait();
  expect(source.deeds()).toEqual([]);
  await press('escape', 'p', 'down', 'A', 'A');
  expect(source.deeds()).toEqual([]);
  await press('y');
  expect(source.paramsOf('grant/add')).toEqual([{ cover, repo: '/srv/shop', always: true }]);

  source.handlers['grant/suggest'] = () => [];
  const standing = { id: 'g3', cover, session: null, repo: '/srv/shop', dir: '/srv/shop', always: true };
  source.change({ type: 'grant-changed', grant: grant('', { ...standing, uses: null, usesLeft: null }) });
  await wait();
  expect(screen()).toMatch(/git commit \.\.\.\n +active · always\n +repository \/srv\/shop/);
  expect(screen()).not.toContain('suggested');
});
