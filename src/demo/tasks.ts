/** The demo's backlog: pages for the website, which land by themselves. */
import type { BacklogTerms, TaskDraft } from '../model/backlog.ts';
import type { Scene } from './model/script.ts';

export const DEMO_BACKLOG: BacklogTerms = { id: 'pages', parallel: 1, budget: { tokens: 2_000_000 } };

/** Slow enough for the others to be seen waiting. */
const WORDS_PER_SECOND = 2;

function page(id: string, text: string, after: string[], content: string) {
  const file = `${id}.html`;
  const plan = `I will write \`${file}\` in the manner of the other pages: a heading, a few plain words, and no scripts. Reeve checks and lands it once I am done.`;
  const scene: Scene = [
    [
      { say: plan, wordsPerSecond: WORDS_PER_SECOND },
      { create: file, content },
    ],
    [{ say: `Added \`${file}\`.` }],
  ];
  return { id, text, after, file, scene };
}

export const DEMO_TASKS = [
  page('about', 'Add a page about the shop', [], '<h1>About</h1>\n<p>A small shop.</p>\n'),
  page('returns', 'Add a page on returns', [], '<h1>Returns</h1>\n<p>Within 30 days.</p>\n'),
  page(
    'sitemap',
    'Add a sitemap of the new pages',
    ['about', 'returns'],
    '<h1>Sitemap</h1>\n<a href="about.html">About</a>\n<a href="returns.html">Returns</a>\n',
  ),
];

export function demoDrafts(cwd: string, agentFor: (index: number) => string | undefined): TaskDraft[] {
  return DEMO_TASKS.map(({ id, text, after, file }, index) => ({
    id,
    after,
    land: 'merge',
    checks: [`test -s ${file}`],
    run: { agent: agentFor(index), cwd, settings: {}, turns: [{ prompt: text, plan: false }], grants: [] },
  }));
}
