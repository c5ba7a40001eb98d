import { expect, test, vi } from 'vitest';
import { openDashboard } from '../dashboard/rig/dashboard.tsx';
import { START } from '../dashboard/rig/fake-clock.ts';
import { goal, serveGoals } from '../dashboard/rig/goals.ts';
import { entry, proposal, serveGrants } from '../dashboard/rig/grants.ts';
import {
  asking,
  CWD,
  message,
  question,
  ran,
  record,
  request,
  said,
  WORKING,
} from '../dashboard/rig/samples.ts';
import { changed, inWorktree, landing, serveLanding, serveWork } from '../dashboard/rig/work.ts';
import { expectSameCellsAsInk } from './stock-ink.ts';

const WIDE = '✅漢字👩‍💻🇯🇵e\u0301'.repeat(7);
const MARKDOWN = `# ${WIDE}\n\n- **bold ${WIDE}** and \`code\`\n\n| a | 漢 |\n|---|---|\n| ✅ | b |\n\n> ${WIDE}`;
const SIZES = [
  [160, 48],
  [80, 24],
  [41, 12],
  [40, 4],
] as const;

const SCREENS = {
  list: [],
  transcript: ['enter', 'k', 'enter'],
  search: ['enter', '/', '漢'],
  outbox: ['m'],
  composer: ['s', '漢', 'ctrl+j', '✅'],
  completion: ['s', '@'],
  approval: ['tab'],
  expanded: ['tab', 'enter'],
  reason: ['tab', 'N', '漢'],
  question: ['tab', 'j'],
  confirmation: ['D'],
  filter: ['/', '漢'],
  form: ['a', '漢'],
  'grant form': ['tab', 'p'],
  'grant review': ['tab', 'p', 'enter'],
  'list of grants': ['p'],
  ledger: ['L'],
  palette: [':'],
  usage: ['u'],
  help: ['?'],
  notice: ['y'],
  wall: ['W'],
  'wall with a request': ['W', 'tab'],
};

function openBusy() {
  const command = request('a', { kind: 'command', command: `echo ${WIDE}`, cwd: CWD, reason: WIDE });
  const choice = request('b', { kind: 'question', questions: [question(WIDE, [WIDE, 'No'])] });
  const records = [
    { ...asking('one', command), outbox: [message('one', WIDE)] },
    asking('two', choice),
    record(WIDE, { ...WORKING, activity: WIDE }),
  ];
  return openDashboard(records, {
    items: [said('one', 1, MARKDOWN), ran('one', 2, `echo ${WIDE}`, WIDE)],
    prepare(source) {
      const { handlers } = source;
      serveGrants(source, proposal('one', `echo ${WIDE}`), [entry(1, `echo ${WIDE}`)]);
      handlers['file/complete'] = () => [WIDE];
      handlers['usage/read'] = () => ({ turns: [], days: [] });
    },
  });
}

/** Each with words that only it shows. */
const SCREENS_OF_WORK = {
  diff: [['d'], 'Diff of one'],
  goal: [['o'], '1 failed'],
  landing: [['M'], 'squash'],
  import: [['I'], 'Stored'],
  handoff: [['H', 'enter'], 'Go on with'],
} as const;

function openWithWork() {
  const pursued = goal({
    objective: WIDE,
    criteria: [{ type: 'check', text: `echo ${WIDE}` }],
    results: [{ criterion: 0, passed: false, exitCode: 1, evidence: `1 failed ${WIDE}`, at: START }],
  });
  return openDashboard([record('one', { ...inWorktree(WIDE), goal: pursued })], {
    prepare(source) {
      const { handlers } = source;
      const file = changed(`${WIDE}.ts`, `@@ -1 +1 @@\n-old ${WIDE}\n+new ${WIDE}\n`);
      serveWork(source, [file], { ...landing(), message: WIDE });
      serveLanding(source, { message: WIDE, checks: [{ command: `echo ${WIDE}`, from: 'repository' }] });
      serveGoals(source);
      const stored = { agent: 'claude', agentSessionId: 'a', cwd: CWD, updatedAt: START, session: null };
      handlers['import/list'] = () => ({ found: [{ ...stored, title: `Stored ${WIDE}` }], troubles: [] });
      handlers['session/handoff'] = () => ({ text: `Go on with ${WIDE}` });
    },
  });
}

async function expectSameCellsAtEverySize({ terminal }: Awaited<ReturnType<typeof openDashboard>>) {
  const draw = vi.spyOn(terminal, 'draw');
  for (const [columns, rows] of SIZES) terminal.resize(columns, rows);
  expect(draw).toHaveBeenCalledTimes(SIZES.length);
  for (const [index, [columns, rows]] of SIZES.entries()) {
    await expectSameCellsAsInk(draw.mock.calls[index][0], { columns, rows });
  }
}

test.each(Object.entries(SCREENS))('the %s has the cells that stock Ink gives it', async (_, keys) => {
  const dashboard = await openBusy();
  await dashboard.press(...keys);
  await expectSameCellsAtEverySize(dashboard);
});

test.each(Object.entries(SCREENS_OF_WORK))(
  'the %s has the cells that stock Ink gives it',
  async (_, [keys, words]) => {
    const dashboard = await openWithWork();
    await dashboard.press(...keys);
    expect(dashboard.screen()).toContain(words);
    await expectSameCellsAtEverySize(dashboard);
  },
);

test('the first screen has the cells that stock Ink gives it', async () => {
  await expectSameCellsAtEverySize(await openDashboard([]));
});
