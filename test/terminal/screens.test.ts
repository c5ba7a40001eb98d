import { expect, test, vi } from 'vitest';
import { openDashboard } from '../dashboard/rig/dashboard.tsx';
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

test('the first screen has the cells that stock Ink gives it', async () => {
  await expectSameCellsAtEverySize(await openDashboard([]));
});
