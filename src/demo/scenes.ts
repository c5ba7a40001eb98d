/** What the demo's sessions are asked, and what the scripted model makes of it. */

import type { GoalDraft } from '../model/goal.ts';
import type { Settings } from '../model/session.ts';
import { HOUR } from '../model/time-units.ts';
import { type Act, type ModelCall, playScenes, type Scene, type Script } from './model/script.ts';
import type { DemoRepository } from './repository.ts';
import { DEMO_TASKS } from './tasks.ts';

export interface DemoSession {
  name: string;
  repository: DemoRepository;
  text: string;
  settings: Settings;
  worktree?: true;
  scene: Scene;
}

const say = (text: string, wordsPerSecond = 30): Act => ({ say: text, wordsPerSecond });
const think = (text: string): Act => ({ think: text, wordsPerSecond: 20 });
const wasDenied = ({ toolResults }: ModelCall) => /rejected|denied/i.test(toolResults.at(-1) ?? '');

function progress(current: number): Act {
  const steps = ['Reproduce the failure', 'Fix the cause', 'Run the test and commit'];
  const status = (index: number) =>
    index < current ? 'completed' : index === current ? 'in_progress' : 'pending';
  return { plan: steps.map((step, index) => ({ step, status: status(index) })) };
}

const fixLogin: Scene = [
  [
    think('**Reproducing the failure** before I change anything.'),
    progress(0),
    { run: 'node test/login.js' },
  ],
  [
    say(
      'The token expires during the redirect, because `isValid` allows for **no clock skew**. I will give it 30 seconds.',
    ),
    progress(1),
    {
      edit: 'src/token.js',
      before: 'export function isValid(token, now) {\n  return now < token.expiresAt;',
      after:
        'const CLOCK_SKEW_MS = 30_000;\n\nexport function isValid(token, now) {\n  return now < token.expiresAt + CLOCK_SKEW_MS;',
    },
  ],
  [progress(2), { run: 'node test/login.js' }],
  [
    say('The test passes. I will commit the fix.'),
    {
      run: 'git commit src/token.js -m "Allow for clock skew"',
      because: 'The sandbox keeps .git read-only.',
    },
  ],
  (call) => [
    say(`The login test passes, and the fix is ${wasDenied(call) ? 'left uncommitted' : 'committed'}.`),
    progress(3),
  ],
  [say('Logins now survive a slow redirect.')],
];

const roundPrices: Scene = [
  [
    think('**Following the total** to see where the fractions come from.'),
    say(
      '`total` returns a raw float, so 19% tax on 9.99 gives `11.8881`. Rounding once, at the end, keeps sums exact.',
    ),
    {
      edit: 'src/price.js',
      before: '  return net * (1 + taxRate);',
      after: '  const gross = net * (1 + taxRate);\n  return Math.round(gross * 100) / 100;',
    },
  ],
  (call) => [
    say(wasDenied(call) ? 'I have left `src/price.js` as it was.' : 'Totals are now rounded to the cent.'),
  ],
];

const API_DOCS = {
  markdown:
    '# API\n\n- `isValid(token, now)`: whether a token still holds\n- `total(items, taxRate)`: the gross price\n',
  html: '<h1>API</h1>\n<p><code>isValid(token, now)</code> and <code>total(items, taxRate)</code></p>\n',
};

const apiDocs: Scene = [
  [
    think('**Listing the exports** that need documenting.'),
    say('There are two public functions.'),
    { ask: 'Which format should the docs have?', options: ['Markdown', 'HTML'] },
  ],
  ({ toolResults }) => [
    toolResults.at(-1)?.includes('HTML')
      ? { create: 'docs/api.html', content: API_DOCS.html }
      : { create: 'docs/api.md', content: API_DOCS.markdown },
  ],
  [say('Both functions are documented in `docs/`.')],
];

const SUSPECTS = [
  'the order of the tests',
  'the time zone',
  'a shared port',
  'a slow disk',
  'the random seed',
  'the locale',
];

/** Long enough to steer and to interrupt. */
const flakyCi: Scene = [
  ...[...SUSPECTS, ...SUSPECTS].map((suspect, round): Act[] => [
    think(`**Suspecting ${suspect}** this time.`),
    say(
      `Round ${round + 1}. If the cause is ${suspect}, the failure should show within a few runs once I vary it and keep everything else fixed. I will run the suite five times, and compare the logs line by line.`,
      8,
    ),
    { run: 'for run in 1 2 3 4 5; do sleep 1; echo "run $run: 12 passed"; done' },
  ]),
  [
    say(
      [
        'Sixty runs, and no failure.\n',
        '| Suspect | Runs | Failures |',
        '|---|---|---|',
        ...SUSPECTS.map((suspect) => `| ${suspect} | 10 | 0 |`),
      ].join('\n'),
    ),
  ],
];

const brokenLink: Scene = [
  [
    say('The front page links to `contcat.html`, and the file is `contact.html`.'),
    {
      edit: 'index.html',
      before: '<a href="contcat.html">Write to us</a>',
      after: '<a href="contact.html">Write to us</a>',
    },
  ],
  [say('I fixed the contact link.')],
];

/** It ends in a question, which is no request. */
const darkMode: Scene = [
  [
    think('**Weighing the options** for a site with no scripts.'),
    say(
      'A dark theme can follow the system with a few lines of CSS. A switch on the page would need a script.\n\nDo you want a switch?',
    ),
  ],
];

export const DEMO_SESSIONS: DemoSession[] = [
  { name: 'fix-login', repository: 'shop', text: 'Make the login test pass', settings: {}, scene: fixLogin },
  {
    name: 'round-prices',
    repository: 'shop',
    text: 'Totals show fractions of a cent',
    settings: { access: 'read-only' },
    worktree: true,
    scene: roundPrices,
  },
  {
    name: 'api-docs',
    repository: 'shop',
    text: 'Document the public API',
    settings: {},
    worktree: true,
    scene: apiDocs,
  },
  {
    name: 'flaky-ci',
    repository: 'shop',
    text: 'Find out why CI fails now and then',
    settings: {},
    scene: flakyCi,
  },
  {
    name: 'broken-link',
    repository: 'website',
    text: 'The contact link leads nowhere',
    settings: {},
    worktree: true,
    scene: brokenLink,
  },
  { name: 'dark-mode', repository: 'website', text: 'Plan a dark theme', settings: {}, scene: darkMode },
];

const OBJECTIVE = 'Orders of 50 or more ship for free';

export const DEMO_GOAL: { name: string; repository: DemoRepository; draft: GoalDraft } = {
  name: 'free-shipping',
  repository: 'shop',
  draft: {
    objective: OBJECTIVE,
    criteria: [{ type: 'check', text: 'node test/shipping.js' }],
    budget: { turns: 5, tokens: 2_000_000, ms: HOUR },
    pins: ['test/shipping.js'],
  },
};

/** It says that it is done, and is off by one. */
const firstAttempt: Scene = [
  [
    say('Shipping is a flat fee. I will waive it for large orders.'),
    { edit: 'src/shipping.js', before: '  return 4.9;', after: '  return total > 50 ? 0 : 4.9;' },
  ],
  [say('Large orders now ship for free.\n\nGOAL: done')],
];

const secondAttempt: Scene = [
  [
    say('The check is right: an order of exactly 50 still pays.'),
    {
      edit: 'src/shipping.js',
      before: '  return total > 50 ? 0 : 4.9;',
      after: '  return total >= 50 ? 0 : 4.9;',
    },
  ],
  [say('I made orders of 50 or more ship for free.\n\nGOAL: done')],
];

/** The goal's messages are Reeve's own: each states the objective, and a later one says what failed. */
function sceneFor(message: string): Scene | undefined {
  if (message.includes(OBJECTIVE))
    return message.includes('This check failed') ? secondAttempt : firstAttempt;
  return [...DEMO_SESSIONS, ...DEMO_TASKS].find(({ text }) => text === message)?.scene;
}

export function demoScript(): Script {
  const quoted = (message = '') => `“${message.slice(0, 200)}”`;
  const play = playScenes({
    sceneFor,
    acknowledge: (message) => [say(`Noted: ${quoted(message)}. I will keep to that.`)],
    improvise: ({ messages }) => [
      say(
        `You wrote ${quoted(messages.at(-1))}. The model in this demo is scripted, so it cannot act on that. All else is real: while this streams, steer it with \`s\`, queue a follow-up with \`f\`, or interrupt it with \`x\`. Afterwards, \`c\` compacts the context.`,
        8,
      ),
    ],
  });
  // Real work fills a context far faster than these few lines would. Compaction drops the tool results.
  return (call) => ({
    ...play(call),
    contextTokens: 12_000 + Math.min(call.toolResults.length, 9) * 21_000,
    limitPercent: 41,
  });
}
