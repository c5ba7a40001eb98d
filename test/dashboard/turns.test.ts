import { describe, expect, test } from 'vitest';
import type { PastTurn } from '../../src/model/past-turn.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { goal, serveGoals } from './rig/goals.ts';
import { record } from './rig/samples.ts';
import { inTurn, pastTurn, serveTurns } from './rig/turns.ts';
import { inWorktree, NOTES, serveWork, TOKEN } from './rig/work.ts';

function openTurns(second: Partial<PastTurn> = {}, options: Parameters<typeof openDashboard>[1] = {}) {
  const turns = [
    pastTurn(1, 'Fix the login'),
    pastTurn(2, 'Tidy up', second),
    pastTurn(3, 'Explain it', { files: [], fileCount: 0 }),
  ];
  return openDashboard([record('one', { ...inWorktree('one'), turnsRevision: 1 })], {
    items: [
      ...inTurn('one', 1, 'Fix the login', 'Fixed.'),
      ...inTurn('one', 2, 'Tidy up', 'I removed the walrus.'),
      ...inTurn('one', 3, 'Explain it', 'It was the clock.'),
    ],
    ...options,
    prepare(source) {
      serveWork(source);
      serveTurns(source, turns);
    },
  });
}

describe('the transcript', () => {
  test('names the files after each turn that changed some, and unfolds to their paths and their diff', async () => {
    const { screen, press, source } = await openTurns();
    expect(screen()).toMatch(/Fixed\.[\s\S]*± Turn 1 changed token\.ts +\+2 −1 ▸[\s\S]*› Tidy up/);
    expect(screen()).not.toContain('Turn 3');
    await press('enter', 'k', 'k', 'k', 'enter');
    expect(screen()).toMatch(/M src\/token\.ts +\+2 −1/);
    await press('d');
    expect(source.paramsOf('work/diff')).toEqual([{ session: 'one', span: 2 }]);
  });

  test('asks for the turns only when there is news of them, and never an older supervisor', async () => {
    const { source, wait } = await openTurns();
    source.stream({ type: 'delta', seq: 31, text: ' More.' });
    await wait();
    expect(source.paramsOf('turn/list')).toHaveLength(1);
    source.change({ type: 'session-changed', session: 'one', fields: { turnsRevision: 2 } });
    await wait();
    expect(source.paramsOf('turn/list')).toHaveLength(2);
    expect((await openDashboard([record('old')])).source.paramsOf('turn/list')).toEqual([]);
  });

  test('folds a rewound turn to a line, which unfolds and folds again', async () => {
    const { screen, press } = await openTurns({ rewound: 'both' });
    expect(screen()).toContain('↶ Turn 2, rewound: Tidy up');
    expect(screen()).not.toMatch(/walrus|› Tidy up|Turn 2 changed/);
    await press('enter', 'k', 'k', 'k', 'enter');
    expect(screen()).toMatch(/┊ › Tidy up[\s\S]*┊ I removed the walrus[\s\S]*┊ ± Turn 2 changed/);
    await press('enter');
    expect(screen()).not.toContain('walrus');
  });

  test('finds text in a rewound turn', async () => {
    const { screen, press, type, wait } = await openTurns({ rewound: 'both' });
    await press('enter', '/');
    await type('walrus');
    await wait();
    expect(screen()).toContain('1 of 1');
    expect(screen()).toContain('┊ I removed the walrus.');
  });

  test('marks a turn whose files were rewound, and keeps the changes of one whose conversation was', async () => {
    const files = await openTurns({ rewound: 'files' });
    expect(files.screen()).toMatch(/walrus[\s\S]*Turn 2 changed token\.ts +files rewound/);
    const conversation = await openTurns({ rewound: 'conversation' });
    expect(conversation.screen()).toMatch(/Turn 2, conversation rewound[\s\S]*Turn 2 changed token\.ts/);
  });
});

describe('the diff', () => {
  test('steps through the turns that changed files, and says what it shows', async () => {
    const { screen, press, source } = await openTurns();
    const steps = { d: 'all work', '<': 'turn 2 of 3', u: 'since you last looked' };
    for (const [key, words] of Object.entries(steps)) {
      await press(key);
      expect(screen()).toMatch(new RegExp(`Diff of one.*${words}`));
    }
    await press('<', '<', '<');
    expect(screen()).toContain('No earlier turn has changed a file.');
    await press('>', '>');
    const spans = [undefined, 2, 'unseen', 2, 1, 2, undefined];
    expect(source.paramsOf('work/diff')).toEqual(spans.map((span) => ({ session: 'one', span })));
  });

  test('counts as seen once it is closed, unless it was one turn or has changed meanwhile', async () => {
    const { press, source } = await openTurns();
    await press('d', '<', 'escape', 'd', 'u');
    serveWork(source, [NOTES]);
    await press('escape');
    expect(source.deeds()).toEqual([]);
    await press('d', 'u', 'escape');
    expect(source.deeds()).toEqual(['turn/mark-seen']);
  });

  test('in a watching pane shows a turn, and neither marks, discards nor rewinds', async () => {
    const { press, screen, source } = await openTurns({}, { purpose: { type: 'watch', session: null } });
    await press('d', '<');
    expect(screen()).toContain('turn 2 of 3');
    await press('>', 'j', 'x', 'y', 'z', 'y', 'escape');
    expect(source.deeds()).toEqual([]);
    expect(screen()).not.toContain('only watches');
  });

  test('discards the hunk under the cursor, and tells how to undo that', async () => {
    const { press, screen, source } = await openTurns();
    await press('d', '<', ']', ']', 'j', 'x');
    expect(screen()).toMatch(/Diff of one[\s\S]*Discard this hunk\?[\s\S]*\+ const SKEW = 30;/);
    serveWork(source, [NOTES]);
    await press('y');
    const hunk = '@@ -20,1 +20,2 @@ function renew\n const a = 1;\n+const SKEW = 30;\n';
    expect(source.paramsOf('rewind/discard')).toEqual([
      { session: 'one', span: 2, path: 'src/token.ts', shown: TOKEN.diff, hunk },
    ]);
    expect(screen()).toMatch(/Discarded a hunk of src\/token\.ts\..*To undo: z, u\./);
    expect(screen()).toContain('1 of 1 file');
    await press('z', 'u', 'y');
    expect(source.paramsOf('rewind/apply')).toMatchObject([{ to: 'undo' }]);
    expect(screen()).toContain('Diff of one');
  });

  test('says that discarding a new file deletes it, and gives the reason for a refusal', async () => {
    const { press, screen, source } = await openTurns();
    source.fail('rewind/discard', 'NOTES.md has changed since it was shown.');
    await press('d', 'G', 'x');
    expect(screen()).toMatch(/Discard this file\?[\s\S]*The file is deleted/);
    await press('y');
    expect(source.paramsOf('rewind/discard')).toEqual([
      { session: 'one', path: 'NOTES.md', shown: NOTES.diff },
    ]);
    expect(screen()).toContain('NOTES.md has changed since it was shown.');
  });

  test('discards nothing for prose or a held key', async () => {
    const { press, type, hold, wait, source } = await openTurns();
    await press('d');
    await type('xylophone xy');
    await wait();
    await hold('X');
    expect(source.paramsOf('rewind/discard')).toEqual([]);
  });
});

test('a goal that was verified before a rewind is stale in the row and in its view', async () => {
  const stale = record('one', { goal: goal({ state: 'verified', stale: true }) });
  const { press, screen } = await openDashboard([stale], { prepare: (source) => serveGoals(source) });
  expect(screen()).toMatch(/goal verified \(stale\).*│/);
  await press('o');
  expect(screen()).toMatch(/verified \(stale\)[\s\S]*The files have changed since/);
});
