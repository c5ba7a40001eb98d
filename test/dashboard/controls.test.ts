import { expect, test } from 'vitest';
import type { Session } from '../../src/model/session.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { CAPABILITIES, CODEX, message, record, WORKING } from './rig/samples.ts';

const MODELS = [
  { id: 'large-mini', isDefault: false, efforts: [] },
  { id: 'large', isDefault: true, efforts: ['low', 'high'] },
];

function open(fields: Partial<Session> = {}, models = MODELS) {
  return openDashboard([record('one', fields)], {
    size: [140, 30],
    prepare({ handlers }) {
      handlers['agent/list'] = () => [{ ...CODEX, models }];
    },
  });
}

test('the palette offers the models and efforts of the session’s own profile', async () => {
  const { source, type, screen } = await open({ profile: 'work' });
  expect(screen()).toContain('work (codex) large');
  await type(':model\nmini\n:effort\nhigh\n');
  expect(source.paramsOf('agent/list')).toEqual([{ only: 'work' }, { only: 'work' }]);
  expect(source.paramsOf('session/set')).toEqual([
    { session: 'one', settings: { model: 'large-mini' } },
    { session: 'one', settings: { effort: 'high' } },
  ]);
});

test('a model typed in full wins over a longer name', async () => {
  const { source, type } = await open();
  await type(':model\nlarge\n');
  expect(source.paramsOf('session/set')).toMatchObject([{ settings: { model: 'large' } }]);
});

test('a model can be typed only where the agent lists none', async () => {
  const [listing, silent] = [await open(), await open({}, [])];
  await listing.type(':model\nMy-Own\n');
  await silent.type(':model\nMy-Own\n');
  expect(listing.source.deeds()).toEqual([]);
  expect(silent.source.paramsOf('session/set')).toMatchObject([{ settings: { model: 'My-Own' } }]);
});

test.each([
  [':access\nfull\n', { access: 'full' }],
  [':approvals\nnever\n', { approvals: 'never' }],
  [':network\non\n', { network: true }],
])('%j takes one more key, which typing cannot give', async (typed, settings) => {
  const { source, type, press, wait, screen } = await open();
  await type(`${typed}A\nAnd so on`);
  await wait();
  expect(source.deeds()).toEqual([]);
  await type(typed);
  await wait();
  expect(screen()).toContain('Allow more in one?');
  await press('A');
  expect(source.paramsOf('session/set')).toEqual([{ session: 'one', settings }]);
});

test('less freedom needs no confirmation', async () => {
  const { source, type } = await open();
  await type(':access\nread\n:approvals\nstrict\n');
  expect(source.deeds()).toEqual(['session/set', 'session/set']);
});

test('the pane says that a change waits, until the agent has it', async () => {
  const applied = { settings: {}, profile: '', confirmed: true };
  const settings = { model: 'small' };
  const { source, wait, screen } = await open({ ...WORKING, applied, settings });
  expect(screen()).toContain('Working · after this turn: model small');
  source.change({ type: 'session-changed', session: 'one', fields: { applied: { ...applied, settings } } });
  await wait();
  expect(screen()).not.toContain('after this turn');
});

test('Shift+Tab toggles plan mode, from the composer too, and takes back a change that waits', async () => {
  const { source, press } = await open(WORKING);
  await press('shift+tab');
  source.change({ type: 'session-changed', session: 'one', fields: { settings: { plan: true } } });
  await press('s', 'shift+tab');
  expect(source.paramsOf('session/set')).toMatchObject([
    { settings: { plan: true } },
    { settings: { plan: false } },
  ]);
});

test('r reviews only when it stands alone, and the palette takes a branch or a commit', async () => {
  const { source, type, press, wait } = await open();
  await type('run it');
  await wait();
  await press('r');
  await type(':branch\nRelease/2\n:review a commit\nHEAD~1\n');
  expect(source.paramsOf('session/review')).toMatchObject([
    { target: { type: 'uncommitted' } },
    { target: { type: 'branch', base: 'Release/2' } },
    { target: { type: 'commit', commit: 'HEAD~1' } },
  ]);
});

test('a review reads as one, and cannot be edited, promoted or queued twice', async () => {
  const queued = message('one', 'Review the uncommitted changes', { review: { type: 'uncommitted' } });
  const turn = { purpose: 'review', phase: 'running', startedAt: 0 } as const;
  const { source, press, screen } = await openDashboard([record('one', { ...WORKING, turn }, [queued])]);
  expect(screen()).toContain('Reviewing, read-only');
  expect(screen()).toContain('review · queued');
  await press('r', 'm', 'S', 'e');
  expect(screen()).toContain('A review has no text to edit.');
  expect(source.deeds()).toEqual([]);
});

test.each([
  ['c', { compact: false }, 'cannot be asked to compact'],
  ['shift+tab', { plan: false }, 'has no plan mode'],
  ['r', { enforcement: 'none' }, 'cannot be made read-only'],
  ['s', { steer: false }, 'Queue for one · this agent cannot be steered'],
] as const)('%s says what the agent lacks', async (key, lack, reason) => {
  const { source, press, screen } = await open({ ...WORKING, capabilities: { ...CAPABILITIES, ...lack } });
  await press(key);
  expect(screen()).toContain(reason);
  expect(source.deeds()).toEqual([]);
});
