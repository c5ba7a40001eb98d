import { describe, expect, test } from 'vitest';
import type { Goal } from '../../src/model/goal.ts';
import type { Session } from '../../src/model/session.ts';
import { NOTHING_SPENT } from '../../src/model/spending.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { START } from './rig/fake-clock.ts';
import { blocked, goal, serveGoals } from './rig/goals.ts';
import { grant } from './rig/grants.ts';
import { CWD, numbered, record, said, WORKING } from './rig/samples.ts';

const PINS = [
  { path: `${CWD}/package.json`, sha256: 'abc' },
  { path: `${CWD}/Makefile`, sha256: 'def' },
];
const VERIFIED = goal({ state: 'verified', reason: 'All of its criteria passed.', endedAt: START - 1000 });

function open(
  fields: Partial<Session>,
  options: Parameters<typeof openDashboard>[1] = {},
  archive: Goal[] = [],
) {
  return openDashboard([record('one', fields)], {
    prepare: (source) => serveGoals(source, undefined, archive),
    ...options,
  });
}

describe('the row and the pane', () => {
  test.each([
    [[140, 30], /goal 3\/30 · 0\/1 pass · 25% of time/],
    [
      [140, 30],
      /Goal active: Make the tests pass.*turn 3 of 30 · 0 of 1 pass · 1.2M of 50M tokens · 2h of 8h/s,
    ],
    [[80, 24], /goal 3\/30 · 0\/1 pass · 25% /],
    [[50, 14], /one .* goal 3\/30/],
  ] as const)('give progress, results and budget at %j', async ([columns, rows], shown) => {
    expect((await open({ ...WORKING, goal: goal() }, { size: [columns, rows] })).screen()).toMatch(shown);
  });

  test('a click finds the session below a row with a goal', async () => {
    const { mouse, screen } = await openDashboard([
      record('one', { goal: VERIFIED }),
      record('two'),
      record('six'),
    ]);
    await mouse('click', 'goal verified');
    expect(screen()).toContain('▸○ one');
    await mouse('click', 'six');
    expect(screen()).toContain('▸○ six');
  });

  test('while the checks run there is no turn, and x pauses the goal', async () => {
    const { press, screen, source } = await open({
      state: 'working',
      goal: goal({ phase: { type: 'checks' } }),
    });
    expect(screen()).toMatch(/Running the goal's checks.*x pause goal/s);
    await press('x');
    expect(source.deeds()).toEqual(['session/interrupt']);
  });

  test('a message of Reeve is marked and folded, until Enter unfolds it', async () => {
    const item = {
      ...said('one', 1, 'Go on.\n\nObjective: all'),
      kind: 'message',
      mode: 'follow-up',
      from: 'goal',
    } as const;
    const { press, screen } = await open({}, { items: [item] });
    expect(screen()).toMatch(/↻ Reeve \(goal\): Go on. +▸/);
    expect(screen()).not.toMatch(/›|Objective/);
    await press('enter', 'k', 'enter');
    expect(screen()).toContain('Objective: all');
  });
});

describe('the view', () => {
  test('gives the end of the evidence, and all of it on Enter', async () => {
    const evidence = `${numbered(80, (line) => `\x1b[31mline ${line}.`)}\n`;
    const results = [{ criterion: 0, passed: false, exitCode: 2, evidence, at: START }];
    const { press, screen, source, wait } = await open({
      ...WORKING,
      goal: goal({ results, sandboxed: false, turnsWithoutProgress: 2 }),
    });
    source.change({ type: 'grant-changed', grant: grant('make', { goal: 'goal-1' }) });
    source.change({ type: 'grant-changed', grant: grant('other', { id: 'g2' }) });
    await wait();
    await press('o');
    expect(screen()).toMatch(
      /Turn 3 is running.*npm test +failed, exit 2.*76 lines above.*line 80\..*none for 2 turns.*with your rights.*allow: run make/s,
    );
    expect(screen()).not.toMatch(/other|line 1\./);
    await press('enter');
    expect(screen()).toContain('line 1.');
    await press('G');
    expect(screen()).toContain('allow: run make');
  });

  test('pauses on a key that stands alone, and clears only when confirmed', async () => {
    const { press, type, wait, screen, source } = await open({ ...WORKING, goal: goal() });
    await press('o');
    await type('please XX');
    await wait();
    await press('X');
    expect(screen()).toContain('Clear the goal of one?');
    await press('enter');
    expect(source.deeds()).toEqual([]);
    await press('p', 'X', 'y');
    expect(source.deeds()).toEqual(['goal/pause', 'goal/clear']);
  });

  test('does not clear a goal that has taken the place of the one shown', async () => {
    const { press, source } = await open({ goal: VERIFIED });
    await press('o', 'X');
    source.change({ type: 'session-changed', session: 'one', fields: { goal: goal({ id: 'goal-2' }) } });
    await press('y');
    expect(source.deeds()).toEqual([]);
  });

  test.each([[[]], [['o']]])('R resumes a paused goal, after %j', async (keys) => {
    const { press, source } = await open({
      goal: goal({ state: 'paused', reason: 'You paused it.', pins: PINS }),
    });
    await press(...keys, 'R');
    expect(source.deeds()).toEqual(['goal/resume']);
  });

  test.each([[[]], [['o']]])('no stray key accepts a pinned file, after %j', async (keys) => {
    const reason = 'The pinned file package.json has changed.';
    const { press, hold, type, wait, screen, source } = await open({
      state: 'needs-you',
      goal: blocked(reason, { pins: PINS, phase: { type: 'blocked', reason, pin: `${CWD}/package.json` } }),
    });
    await press(...keys);
    await hold('R');
    await press('R');
    await type('And so on');
    await wait();
    await press('R');
    expect(screen()).toMatch(/Accept the pinned file\?.*package.json/s);
    expect(screen()).not.toMatch(/Accept the pinned.*Makefile/s);
    expect(source.deeds()).toEqual([]);
    await press('A');
    expect(source.deeds()).toEqual(['goal/resume']);
  });

  test('after a finished goal, a new one names it', async () => {
    const { press, type, wait, screen, source } = await open({ goal: VERIFIED });
    await press('o', 'a');
    expect(screen()).toContain('follows: Make the tests pass');
    await type('More\nmake\n');
    await wait();
    expect(source.paramsOf('goal/set')).toMatchObject([{ draft: { objective: 'More', follows: 'goal-1' } }]);
  });

  test('steps to an earlier goal, where no key acts on the present one', async () => {
    const present = goal({ id: 'goal-2', objective: 'More', follows: 'goal-1', results: [] });
    const { press, screen, source } = await open({ ...WORKING, goal: present }, {}, [VERIFIED]);
    await press('o');
    expect(screen()).toMatch(/follows +verified .* Make the tests pass/);
    await press('[', 'p');
    expect(screen()).toMatch(/Earlier goal of one +verified +1 of 2.*not ok: login/s);
    expect(source.deeds()).toEqual([]);
  });

  test('the palette opens the archive of a session without a goal', async () => {
    const { press, screen } = await open({}, {}, [VERIFIED]);
    await press(...':earlier', 'enter');
    expect(screen()).toContain('Earlier goal of one');
  });

  test('a watching pane shows it, and changes nothing', async () => {
    const { press, screen, source } = await open(
      { ...WORKING, goal: goal() },
      { purpose: { type: 'watch', session: 'one' } },
    );
    await press('o', 'p', 'X', 'y');
    expect(screen()).toContain('not ok: login');
    expect(source.deeds()).toEqual([]);
  });
});

describe('a goal that has come to rest', () => {
  const ended = { state: 'idle', turn: null, unread: true, goal: VERIFIED } as const;

  async function openVerified() {
    const dashboard = await open({ ...WORKING, goal: goal() }, { alerts: { desktop: true }, size: [70, 24] });
    async function change(fields: Partial<Session>) {
      dashboard.source.change({ type: 'session-changed', session: 'one', fields });
      await dashboard.wait(10_000);
    }
    await change({ ...ended, activity: `Goal verified: ${VERIFIED.reason}`, activityCause: 'goal' });
    return { ...dashboard, change };
  }

  test('has its state named once, in the row and in the alert', async () => {
    const { screen, terminal } = await openVerified();
    expect(screen()).toContain(VERIFIED.reason);
    expect(screen().match(/goal verified/gi)).toHaveLength(1);
    expect(terminal.events).toEqual([expect.stringContaining(`one: Goal verified: ${VERIFIED.reason}`)]);
  });

  test('does not take a later answer for its own, although that ends in the same words', async () => {
    const { change, screen, terminal } = await openVerified();
    await change({ ...WORKING, unread: false, activity: 'Working' });
    await change({ ...ended, activity: `So: ${VERIFIED.reason}` });
    expect(screen()).toContain(`So: ${VERIFIED.reason}`);
    expect(terminal.events.at(-1)).toContain(`one: So: ${VERIFIED.reason}`);
  });
});

describe('a blocked goal', () => {
  const reason = 'The agent is blocked: no key';
  const fields = {
    state: 'needs-you',
    turn: null,
    activity: reason,
    goal: blocked(reason, { report: 'blocked' }),
  } as const;

  test('says why, and Tab leads to it', async () => {
    const { press, screen } = await openDashboard([record('one', fields), record('two')], {
      prepare: serveGoals,
    });
    expect(screen()).toContain(`◆ ${reason} · s answers · R resumes`);
    await press('j', 'tab');
    expect(screen()).toMatch(/one {2}is blocked.*s reply {2}R resume {2}o goal/s);
    await press('o');
    expect(screen()).toMatch(/Goal of one +needs you.*It waits for a message from you/s);
  });

  test('calls the person', async () => {
    const { source, terminal, wait } = await open(
      { ...WORKING, goal: goal() },
      { alerts: { desktop: true } },
    );
    source.change({ type: 'session-changed', session: 'one', fields });
    await wait(10_000);
    expect(terminal.events).toEqual([expect.stringContaining(`one needs you: ${reason}`)]);
  });

  test('is in the summary of the time away, where an exhausted goal has not "finished"', async () => {
    const exhausted = goal({ state: 'exhausted', endedAt: START });
    const records = [
      record('one', fields),
      record('two', { goal: exhausted }),
      record('six', { goal: VERIFIED }),
    ];
    const report = {
      since: START - 3_600_000,
      failed: [],
      waiting: 0,
      decidedByGrants: 0,
      spent: NOTHING_SPENT,
    };
    const { screen } = await openDashboard(records, {
      prepare({ handlers }) {
        handlers['away/read'] = () => ({ ...report, finished: ['two', 'six'] });
      },
    });
    expect(screen()).toContain('Away 1h: two exhausted · six verified · one blocked');
  });
});
