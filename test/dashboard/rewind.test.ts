import { expect, test } from 'vitest';
import type { RewindFile, RewindPreview } from '../../src/model/rewind.ts';
import type { Session } from '../../src/model/session.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { CODEX, record, WORKING } from './rig/samples.ts';
import { inTurn, pastTurn, preview, serveTurns } from './rig/turns.ts';

function openTwoTurns(
  fields: Partial<RewindPreview> = {},
  options: Parameters<typeof openDashboard>[1] = {},
) {
  return openDashboard([record('one', { turnsRevision: 1 })], {
    items: [...inTurn('one', 1, 'Fix the login', 'Fixed.'), ...inTurn('one', 2, 'Tidy up', 'All gone.')],
    ...options,
    prepare: (source) => serveTurns(source, [pastTurn(1, 'Fix the login'), pastTurn(2, 'Tidy up')], fields),
  });
}

function file(path: string, doubt: RewindFile['doubt'] = null): RewindFile {
  return { path, change: 'update', added: 1, removed: 1, doubt };
}

test('z and y take back the last turn, and its message is in the composer', async () => {
  const { press, screen, source, type } = await openTwoTurns({ notes: ['Ignored files are not covered.'] });
  await press('z');
  for (const text of [
    'Rewind one to before turn 2?',
    'bring back  notes.txt',
    'forgets turn 2',
    'not covered',
  ])
    expect(screen()).toContain(text);
  await press('y');
  expect(source.paramsOf('rewind/apply')).toEqual([
    { session: 'one', scope: 'both', digest: '2 both', choices: {}, interrupt: false },
  ]);
  expect(screen()).toContain('↶ Turn 2, rewound');
  expect(screen()).toContain('Rewound turn 2. To undo: Esc, z, u.');
  await type(', gently\n');
  expect(source.paramsOf('message/send')).toMatchObject([{ text: 'Tidy up, gently' }]);
});

test('the keys that the notice names undo it', async () => {
  const { press, screen } = await openTwoTurns();
  await press('z', 'y', 'escape', 'z', 'u');
  expect(screen()).toContain('The conversation is put back as it was.');
  await press('y');
  expect(screen()).toContain('Undone.');
  expect(screen()).toContain('All gone.');
});

test('an earlier turn and only its files can be picked', async () => {
  const { press, screen, source } = await openTwoTurns();
  await press('z', 'k');
  expect(screen()).toContain('The agent forgets turns 1 to 2.');
  await press('tab');
  expect(screen()).toContain('The conversation stays as it is.');
  await press('y');
  expect(source.paramsOf('rewind/apply')).toMatchObject([{ to: 1, scope: 'files', digest: '1,2 files' }]);
});

test('it opens from the composer, the palette, and at the turn that is picked in the transcript', async () => {
  const { press, type, wait, screen } = await openTwoTurns();
  for (const [opener, text] of [
    ['s', '/rewind\n'],
    [':', 'rewind\n'],
  ] as const) {
    await press(opener);
    await type(text);
    await wait();
    expect(screen()).toContain('before turn 2?');
    await press('escape', 'escape');
  }
  await press('enter', '{', '{', 'z');
  expect(screen()).toContain('before turn 1?');
});

test('each file in doubt must be decided, and can be decided anew', async () => {
  const files = [file('constructor', 'same-lines'), file('b.ts', 'unknown-author')];
  const { press, screen, source } = await openTwoTurns({ files });
  await press('z', 'y');
  expect(screen()).toContain('Decide 2 files in doubt first: l or w.');
  await press('w', 'w', '[', 'l', 'y');
  expect(source.paramsOf('rewind/apply')).toMatchObject([
    { choices: { constructor: 'keep', 'b.ts': 'restore' } },
  ]);
});

test('one key rewinds all the files in doubt that are left', async () => {
  const files = ['a.ts', 'b.ts', 'c.ts'].map((path) => file(path, 'unknown-author'));
  const { press, source } = await openTwoTurns({ files });
  await press('z', 'l', 'a', 'y');
  expect(source.paramsOf('rewind/apply')).toMatchObject([
    { choices: { 'a.ts': 'keep', 'b.ts': 'restore', 'c.ts': 'restore' } },
  ]);
});

test('it is confirmed only once all of it has been on screen', async () => {
  const files = Array.from({ length: 30 }, (_, index) => file(`file-${index}.ts`));
  const { press, screen, source } = await openTwoTurns({ files });
  await press('z', 'G', 'y');
  expect(screen()).toContain('Read to the end first');
  expect(source.deeds()).toEqual([]);
  await press('space', 'y');
  expect(source.deeds()).toEqual(['rewind/apply']);
});

test('prose, and a y that comes before the preview has been seen, rewind nothing', async () => {
  const { type, send, wait, screen, source } = await openTwoTurns();
  await type('zy lazy');
  await wait();
  send('z');
  await wait(450);
  send('y');
  await wait();
  expect(screen()).toContain('Rewind one');
  expect(source.deeds()).toEqual([]);
});

test.each([
  ['y', false],
  ['x', true],
])('while a turn runs, %s confirms with interrupt: %s', async (key, interrupt) => {
  const { press, screen, source } = await openTwoTurns({ isAtWork: true });
  await press('z');
  expect(screen()).toContain('A turn is running. y waits for its end, and x interrupts it.');
  await press(key);
  expect(source.paramsOf('rewind/apply')).toMatchObject([{ interrupt }]);
});

/** `z` and `y` during a turn, and back to the panes. */
async function leaveRewindWaiting() {
  const dashboard = await openTwoTurns({ isAtWork: true });
  const { source, press } = dashboard;
  const update = (fields: Partial<Session>) =>
    source.change({ type: 'session-changed', session: 'one', fields });
  const outcome = { resolve(_: RewindPreview) {}, reject(_: Error) {} };
  source.handlers['rewind/apply'] = () => {
    update({ ...WORKING, rewinding: 'preparing' });
    return new Promise((resolve, reject) => Object.assign(outcome, { resolve, reject }));
  };
  await press('z', 'y', 'escape');
  return { ...dashboard, update, outcome };
}

test('a rewind that waits for a turn is shown, and can be called off later', async () => {
  const { press, screen, source, update, outcome } = await leaveRewindWaiting();
  expect(screen()).toContain('Rewinds when this turn ends · z shows it');
  source.handlers['rewind/cancel'] = () => {
    update({ rewinding: null });
    outcome.reject(new Error('The rewind of one was called off.'));
    return {};
  };
  await press('z');
  expect(screen()).toContain('A rewind of one waits');
  await press('y', 'n');
  expect(source.paramsOf('rewind/apply')).toHaveLength(1);
  expect(source.paramsOf('rewind/cancel')).toEqual([{ session: 'one' }]);
  expect(screen()).toContain('The rewind of one was called off.');
});

test('the turn that a rewind waits for can be interrupted, and its end offers no second rewind', async () => {
  const { press, wait, screen, source, update, outcome } = await leaveRewindWaiting();
  await press('z', 'x');
  expect(source.paramsOf('session/interrupt')).toEqual([{ session: 'one' }]);
  update({ state: 'idle', turn: null, rewinding: null });
  outcome.resolve(preview({ turns: [2] }));
  await wait();
  expect(screen()).toContain('Rewound turn 2.');
  expect(screen()).not.toContain('Rewind one');
});

test('after a refusal it shows why and what would change now, with nothing decided', async () => {
  const { press, screen, source } = await openTwoTurns({ files: [file('a.ts', 'same-lines')] });
  await press('z', 'w');
  source.fail('rewind/apply', 'The files have changed since the preview.');
  source.handlers['rewind/preview'] = () => preview({ turns: [2], files: [file('a.ts', 'same-lines')] });
  await press('y');
  expect(screen()).toMatch(/have changed since the preview[\s\S]*\? a\.ts/);
});

test('a file that could not be written is named', async () => {
  const { press, screen, source } = await openTwoTurns();
  source.handlers['rewind/apply'] = () =>
    preview({ turns: [2], failed: [{ path: 'a.ts', reason: 'it is locked' }] });
  await press('z', 'y');
  expect(screen()).toContain('Rewound turn 2, except for a.ts (it is locked).');
});

test('a rewind that ends after the person has left takes no focus', async () => {
  const { press, wait, screen, source } = await openTwoTurns();
  let finish = () => {};
  source.handlers['rewind/apply'] = () =>
    new Promise((resolve) => {
      finish = () => resolve(preview({ turns: [2] }));
    });
  await press('z', 'y', 'escape', '?');
  const help = screen().split('\n')[2];
  finish();
  await wait();
  expect(screen()).toContain('Rewound turn 2.');
  expect(screen().split('\n')[2]).toBe(help);
});

test('F forks before the picked turn into a worktree, on the same agent or another', async () => {
  const { press, source } = await openTwoTurns();
  source.handlers['agent/list'] = () => [{ ...CODEX, name: 'claude' }, CODEX];
  source.handlers['session/fork'] = () => ({ id: 'one' });
  await press('z', 'F', 'enter', 'z', 'k', 'F', 'down', 'enter');
  expect(source.paramsOf('session/fork')).toEqual([
    { session: 'one', at: 2, worktree: true },
    { session: 'one', at: 1, worktree: true, agent: 'claude' },
  ]);
});

test("its keys give way to the person's own key for approving", async () => {
  const files = [file('a.ts', 'same-lines')];
  const { press, source } = await openTwoTurns({ files }, { keys: { 'approval.approve': ['w'] } });
  await press('z', 'W', 'w');
  expect(source.paramsOf('rewind/apply')).toMatchObject([{ choices: { 'a.ts': 'restore' } }]);
});
