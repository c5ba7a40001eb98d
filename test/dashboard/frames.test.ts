import { describe, expect, test } from 'vitest';
import { toAscii } from '../../src/terminal/ascii.ts';
import { textWidth } from '../../src/terminal/width.ts';
import { casesOf } from '../rig/cases.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { START } from './rig/fake-clock.ts';
import { goal, serveGoals } from './rig/goals.ts';
import { entry, grant, proposal, serveGrants } from './rig/grants.ts';
import {
  asking,
  CODEX,
  CWD,
  command,
  message,
  question,
  ran,
  record,
  request,
  said,
  WORKING,
} from './rig/samples.ts';
import { inTurn, pastTurn, preview, serveTurns } from './rig/turns.ts';
import { changed, inWorktree, landing, NOTES, serveLanding, serveWork, TOKEN } from './rig/work.ts';

const VIEWS = {
  list: [],
  transcript: ['enter', 'k'],
  outbox: ['m'],
  composer: ['s', 'H', 'i', 'ctrl+j', '漢'],
  approval: ['tab'],
  expanded: ['tab', 'enter'],
  reason: ['tab', 'N'],
  question: ['tab', 'j'],
  confirmation: ['D'],
  filter: ['/', 'i'],
  search: ['enter', '/', 't', 'e', 's', 't'],
  completion: ['s', '@'],
  'palette with hits': [':', 'i', 'x'],
  form: ['a'],
  'last field of the form': ['a', 'up'],
  palette: [':'],
  topic: [...':access', 'enter'],
  loosening: [...':access', 'enter', 'up', 'enter'],
  usage: ['u'],
  commands: ['s', '/'],
  help: ['?'],
  'grant form': ['tab', 'p', 'right'],
  'grant review': ['tab', 'p', 'enter'],
  grants: ['p'],
  revoking: ['p', 'X'],
  unpausing: ['!', '!'],
  ledger: ['L', 'tab'],
  'ledger entry': ['L', 'tab', 'enter'],
  'goal form': ['o', ...'Fix', 'tab', ...'make', 'tab', 'tab', 'right', 'tab'],
  'goal review': ['o', ...'Fix', 'tab', ...'make', 'enter'],
  'session with a goal': ['G', 'k'],
  goal: ['G', 'k', 'o'],
  'session with a worktree': ['j', 'j'],
  diff: ['j', 'j', 'd', 'j', 'j', 'j', 'j', 'c', ...'Why?', 'enter'],
  'files of a diff': ['j', 'j', 'd', 'tab'],
  comments: ['j', 'j', 'd', 'G', 'c', ...'Why?', 'enter', 'm'],
  landing: ['j', 'j', 'M'],
  merge: ['j', 'j', 'M', 'm'],
  'transcript with turns': ['j', 'j', 'enter', 'k', 'enter', 'k', 'k', 'k', 'enter'],
  'diff of a turn': ['j', 'j', 'd', '<'],
  discarding: ['j', 'j', 'd', 'j', 'x'],
  rewind: ['j', 'j', 'z', 'l'],
  'undoing a rewind': ['j', 'j', 'z', 'u'],
  'fork at a turn': ['j', 'j', 'z', 'F'],
  wall: ['W'],
  'wall with a request': ['W', 'tab'],
  import: ['I'],
  'hand-off': ['j', 'j', 'H', 'enter'],
};

function openBusy(size: [number, number], odd = '') {
  const install = { command: `npm install jose@6${odd}`, cwd: CWD + odd, reason: `The fix needs it${odd}` };
  const format = question(`Which format?${odd}`, [`OpenAPI${odd}`, 'Markdown'], { typed: 'text' });
  const outbox = [message('fix-login', `Then add a changelog entry${odd}`, { note: odd || null })];
  const first = asking('fix-login', request('a', { kind: 'command', ...install }));
  const records = [
    { ...first, outbox, session: { ...first.session, name: `fix-login${odd}`, cwd: CWD + odd } },
    asking('api-docs', request('b', { kind: 'question', questions: [format] })),
    record('migrate-db', {
      ...WORKING,
      activity: `$ pnpm test${odd}`,
      profile: `work${odd}`,
      subagents: [{ id: 'scout', name: `Find the tables${odd}`, status: 'running' }],
      stateSince: START - 720_000,
      goal: goal({
        objective: `Move the orders to the new schema${odd}`,
        criteria: [
          { type: 'check', text: `pnpm test${odd}` },
          { type: 'statement', text: `No column is dropped${odd}` },
        ],
        results: [{ criterion: 0, passed: false, exitCode: 1, evidence: `1 failed${odd}`, at: START }],
        pins: [{ path: `${CWD}/package.json${odd}`, sha256: 'abc' }],
      }),
    }),
    record('bump-deps', {
      activity: 'Done: 6 packages updated',
      unread: true,
      turnsRevision: 1,
      ...inWorktree(`bump-deps${odd}`),
      pullRequests: [`https://example.invalid/shop/pull/7${odd}`],
      stateSince: START - 3_600_000,
    }),
  ];
  const items = [
    said('fix-login', 1, `The token expires before the redirect. I will fix the clock skew.${odd}`),
    ran('fix-login', 2, `npm test -- auth${odd}`, 'ok'),
    ...inTurn('bump-deps', 1, `Update everything${odd}`, 'Updated 41 packages.'),
    ...inTurn('bump-deps', 2, `Update six packages${odd}`, 'Done: 6 packages updated'),
  ];
  return openDashboard(records, {
    size,
    items,
    prepare(source) {
      const { handlers } = source;
      const past = [
        entry(2, install.command, { by: 'grant', grants: ['g1'], fact: odd }),
        entry(1, `rm -r dist${odd}`, { decision: 'denied', sessionName: `api-docs${odd}` }),
      ];
      serveGrants(source, proposal('fix-login', install.command), past);
      const covers = [{ type: 'command' as const, command: install.command }];
      handlers['grant/offer'] = () => ({ covers, repo: CWD + odd, approvedBefore: 2, waiting: [] });
      const oddFile = changed(`a${odd}.ts`, `@@ -1 +1 @@ ${odd}\n-a${odd}\n+b${odd}\n`);
      const found = { ...landing(), message: `Update six packages${odd}`, branch: `reeve/bump-deps${odd}` };
      serveWork(source, odd ? [oddFile, TOKEN] : [TOKEN, NOTES], found);
      serveLanding(source, {
        message: found.message,
        checks: [{ command: `npm test${odd}`, from: 'repository' }],
        unverified: odd || null,
      });
      const file = { path: `package.json${odd}`, change: 'update', added: 6, removed: 6 } as const;
      const turns = [
        pastTurn(1, `Update everything${odd}`, { rewound: 'both' }),
        pastTurn(2, `Update six packages${odd}`, { files: [file], fileCount: 1 }),
      ];
      serveTurns(source, turns, {
        files: [{ ...file, doubt: 'same-lines' }, ...preview().files],
        commits: [{ id: 'abc1234def', subject: `Update six packages${odd}` }],
        notes: [`Ignored files are not covered.${odd}`],
      });
      const stored = { agent: 'claude', agentSessionId: 'a', cwd: CWD + odd, updatedAt: START };
      handlers['import/list'] = () => ({
        found: [
          { ...stored, title: `Round the prices${odd}`, session: null },
          { ...stored, title: 'Document the API', session: 'api-docs' },
        ],
        troubles: odd ? [odd] : [],
      });
      handlers['session/handoff'] = () => ({ text: `Go on with this work.\n\nUpdate six packages${odd}` });
      serveGoals(source, { sandboxed: false, proposedPins: [`Makefile${odd}`] });
      source.change({ type: 'grant-changed', grant: grant(`npm test${odd}`, { session: 'fix-login' }) });
      handlers['file/complete'] = () => [`src/auth/token.ts${odd}`, 'README.md'];
      handlers['session/commands'] = () => [{ name: `init${odd}`, description: `Write AGENTS.md${odd}` }];
      handlers['usage/read'] = () => ({
        turns: [],
        days: [{ day: '2030-01-31', tokens: { input: 48_000, output: 900 }, costUsd: 3.12 }],
      });
      handlers['agent/list'] = () => [{ ...CODEX, caveats: [`It marks the directory as trusted.${odd}`] }];
    },
  });
}

describe.each(Object.entries(VIEWS))('the %s', (name, keys) => {
  test('looks as reviewed', async () => {
    const { terminal, press, screen } = await openBusy([80, 24]);
    await press(...keys);
    const wide = screen();
    terminal.resize(40, 12);
    await expect(`${wide}\n\n${screen()}\n`).toMatchFileSnapshot(`screens/${name.replaceAll(' ', '-')}.txt`);
  });

  test('has an ASCII stand-in for every symbol', async () => {
    const { press, screen } = await openBusy([160, 48]);
    await press(...keys);
    const symbols =
      screen()
        .replace('漢', '')
        .match(/\P{ASCII}/gu) ?? [];
    expect(symbols.filter((symbol) => toAscii(symbol) === '?')).toEqual([]);
  });

  test('fits every window, and passes on no control sequence', async () => {
    const odd = `\x1b[2J\x1b]0;x\x07\x1b[8m\r\u202e${'\u3164✅漢字👩‍💻🇯🇵e\u0301'.repeat(9)}`;
    const { terminal, press, screen } = await openBusy([100, 30], odd);
    await press(...keys);
    const before = screen();
    const sizes = [1, 3, 20, 40, 41, 80, 160].flatMap((columns) =>
      [1, 2, 3, 5, 8, 12, 24, 48].map((rows) => [columns, rows]),
    );
    for (const [columns, rows] of casesOf(sizes, name)) {
      terminal.resize(columns, rows);
      const lines = screen().split('\n');
      const fits = lines.length <= rows && lines.every((line) => textWidth(line) <= columns);
      expect({ columns, rows, fits }).toEqual({ columns, rows, fits: true });
      expect(terminal.cursor?.y ?? 0).toBeGreaterThanOrEqual(0);
    }
    terminal.resize(100, 30);
    expect(screen()).toBe(before);
    for (const sequence of ['\x1b[2J', '\x1b]', '\x1b[8m', '\r', '\u202e']) {
      expect(terminal.frame()).not.toContain(sequence);
    }
  });
});

test('the first screen fits every window', async () => {
  const { terminal, screen } = await openDashboard([]);
  for (const side of [1, 2, 4, 9, 40]) {
    terminal.resize(side, side);
    expect(screen().split('\n').length).toBeLessThanOrEqual(side);
  }
});

test('a strip shows the counts and the next request', async () => {
  const { screen } = await openBusy([80, 3]);
  expect(screen()).toContain('2 need you');
  expect(screen()).toContain('$ npm install jose@6');
});

test('an ignored key says so even in a strip', async () => {
  const { press, screen } = await openDashboard([asking('one', command('a'))], { size: [60, 4] });
  await press('y');
  expect(screen()).toContain('Ignored y');
});

test('a key is drawn at once, and a flood at 27 frames a second', async () => {
  const { source, terminal, send, wait } = await openDashboard([record('one')], {
    items: [said('one', 1, 'a')],
  });
  const before = terminal.draws;
  send('s');
  expect(terminal.draws).toBe(before + 1);
  for (let count = 0; count < 500; count += 1) {
    source.stream({ type: 'delta', seq: 1, text: ' word' });
    await wait(2);
  }
  expect(terminal.draws - before).toBeGreaterThanOrEqual(26);
  expect(terminal.draws - before).toBeLessThanOrEqual(28);
});

test('an idle screen is drawn once a minute, for the ages', async () => {
  const { terminal, wait, screen } = await openDashboard([asking('one', command('a'))]);
  const before = terminal.draws;
  await wait(5 * 60_000);
  expect(terminal.draws).toBe(before + 5);
  expect(screen()).toContain(' 5m');
});
