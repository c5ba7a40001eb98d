import { expect, test } from 'vitest';
import type { GoalPreview } from '../../src/model/goal.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { serveGoals } from './rig/goals.ts';
import { record } from './rig/samples.ts';

const UNSANDBOXED = { sandboxed: false, proposedPins: ['package.json'] };

/** The form, with an objective and a check in it. */
async function openFilled(preview?: GoalPreview, size?: [number, number]) {
  const dashboard = await openDashboard([record('one'), record('two')], {
    size,
    prepare: (source) => serveGoals(source, preview),
  });
  const { press, type, screen, source } = dashboard;
  await press('o');
  await type('Fix it\nnpm test');
  async function goTo(label: string) {
    for (let step = 0; step < 30 && !screen().includes(`▸ ${label} `); step += 1) {
      if (/▸ options +\d/.test(screen())) await press('right');
      await press('tab');
    }
  }
  return {
    ...dashboard,
    goTo,
    async fill(label: string, text: string) {
      await goTo(label);
      await type(text);
    },
    drafts: () => source.paramsOf('goal/set').map(({ draft }) => draft),
  };
}

test('an objective, a check and Enter set a goal, with the defaults in sight and the rest out of the way', async () => {
  const { press, screen, source, drafts } = await openFilled();
  expect(screen()).toContain('8h, 30 turns, 50M tokens');
  expect(screen()).not.toContain('reviewer');
  await press('enter');
  expect(drafts()).toEqual([
    {
      objective: 'Fix it',
      criteria: [{ type: 'check', text: 'npm test' }],
      budget: {},
      unsandboxed: false,
      pins: [],
      reviewerNetwork: false,
      grants: [],
    },
  ]);
  expect(screen()).toContain('The goal is set.');
  expect(source.drafts).toEqual({});
});

test('every option reaches the supervisor, and grants only after their consequences', async () => {
  const { press, type, fill, goTo, screen, drafts } = await openFilled(undefined, [100, 40]);
  await press('tab');
  await type('go test ./...');
  const typed = {
    statement: 'It is documented',
    money: '$2.50',
    tokens: '500k',
    time: '1h30m',
    turns: '7',
    failures: '2',
    'per check': '30s',
    pins: 'a.json, b.json',
    reviewer: 'claude',
    'may run': 'git add ...',
    'may edit': 'docs/**',
    uses: '5',
  };
  for (const [label, text] of Object.entries(typed)) await fill(label, text);
  await goTo('network');
  await press('right', 'enter');
  expect(screen()).toMatch(/allow +run git add \.\.\..*may use the network.*Any further arguments pass too/s);
  expect(drafts()).toEqual([]);
  await press('y');
  const pins = ['a.json', 'b.json'];
  expect(drafts()).toEqual([
    {
      objective: 'Fix it',
      criteria: [
        { type: 'check', text: 'npm test' },
        { type: 'check', text: 'go test ./...' },
        { type: 'statement', text: 'It is documented' },
      ],
      budget: { usd: 2.5, tokens: 500_000, ms: 5_400_000, turns: 7, failures: 2 },
      checkLimitMs: 30_000,
      unsandboxed: false,
      pins,
      reviewer: 'claude',
      reviewerNetwork: true,
      grants: [
        { cover: { type: 'prefix', command: 'git add' }, uses: 5, pins },
        { cover: { type: 'edit', glob: 'docs/**' }, uses: 5 },
      ],
    },
  ]);
});

test('checks outside a sandbox are reviewed with the proposed pins, which neither Enter nor prose gets past', async () => {
  const { press, type, wait, screen, drafts } = await openFilled(UNSANDBOXED);
  await type('\ny');
  await wait();
  await press('enter');
  await type('yes, why not');
  await wait();
  expect(screen()).toMatch(/pins +package.json.*The checks run with your rights/s);
  expect(drafts()).toEqual([]);
  await press('y');
  expect(drafts()).toMatchObject([{ pins: ['package.json'] }]);
});

test('a proposed pin that was removed stays out', async () => {
  const { press, goTo, screen, drafts } = await openFilled(UNSANDBOXED);
  await press('enter', 'escape');
  await goTo('pins');
  await press('ctrl+u', 'enter');
  expect(screen()).toMatch(/pins +none/);
  await press('y');
  expect(drafts()).toMatchObject([{ pins: [] }]);
});

test('in a small window, the review must be read to its end', async () => {
  const { press, screen, drafts } = await openFilled(UNSANDBOXED, [40, 8]);
  await press('enter', 'G', 'y');
  expect(screen()).toContain('Read to the end first');
  await press('space', 'space', 'y');
  expect(drafts()).toHaveLength(1);
});

test('a goal with nothing to check says so first', async () => {
  const { press, screen, drafts } = await openFilled();
  await press('ctrl+u', 'enter');
  expect(screen()).toContain("only on the agent's own word");
  expect(drafts()).toEqual([]);
});

test.each([
  ['budget-usd: codex reports no cost here.', /▸ money +5\n +codex reports no cost here/],
  ['check: there is no command `mkae` here.', /▸ check +mkae all\n +there is no command/],
  ['grant 1: prefix: `sh` would run anything.', /▸ may run +sh \.\.\.\n +prefix: `sh` would/],
  ['grant 1: uses: give fewer.', /▸ uses +20\n +give fewer/],
  ['This session has a goal.', /▸ options .*\n +This session has a goal/],
])('the refusal "%s" stands at its field, and nothing typed is lost', async (refusal, shown) => {
  const { press, type, fill, goTo, screen, source } = await openFilled();
  await press('tab');
  await type('mkae all');
  await fill('money', '5');
  await fill('may run', 'sh ...');
  await goTo('options');
  await press('left');
  source.fail('goal/preview', refusal);
  await press('enter');
  expect(screen()).toMatch(shown);
  expect(screen()).toMatch(/Fix it.*npm test.*mkae all/s);
});

test('a budget that is no number is refused at its field, before any call', async () => {
  const { press, fill, screen, source } = await openFilled();
  await fill('time', 'tonight');
  await press('tab', 'enter');
  expect(screen()).toMatch(/▸ time +tonight\n +"tonight" is not a duration/);
  expect(source.paramsOf('goal/preview')).toEqual([]);
});

test('a refusal after the review leads back to the form', async () => {
  const { press, screen, source } = await openFilled(UNSANDBOXED);
  source.fail('goal/set', 'pin: package.json is not a file.');
  await press('enter', 'y');
  expect(screen()).toMatch(/▸ pins +package.json\n +package.json is not a file/);
});

test('Esc keeps the form for its session, and the objective is saved until that is removed', async () => {
  const { press, wait, screen, source } = await openFilled();
  await press('escape', 'j', 'o');
  expect(screen()).not.toContain('Fix it');
  await press('escape', 'k', 'o');
  expect(screen()).toMatch(/Fix it.*npm test/s);
  expect(source.drafts).toEqual({ 'goal one': 'Fix it' });
  source.change({ type: 'session-removed', session: 'one' });
  await wait();
  expect(source.drafts).toEqual({});
});

test('leaving while the supervisor looks at the draft sets nothing', async () => {
  const { press, wait, screen, source, drafts } = await openFilled();
  let answer = (_: GoalPreview) => {};
  source.handlers['goal/preview'] = () =>
    new Promise((resolve) => {
      answer = resolve;
    });
  await press('enter', 'escape');
  answer({ sandboxed: true, proposedPins: [] });
  await wait();
  expect(screen()).toContain('The goal was not set');
  expect(drafts()).toEqual([]);
});
