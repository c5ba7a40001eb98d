import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lastWordsOf } from '../../src/model/last-words.ts';
import { needOf } from '../../src/model/need.ts';
import { SessionRecord } from '../../src/model/overview.ts';
import type { Session } from '../../src/model/session.ts';
import { openStore } from '../../src/store/store.ts';
import { withLastWords } from '../../src/supervisor/runtime/old-last-words.ts';
import { message, record, said, WORKING } from '../dashboard/rig/samples.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

test.each([
  ['I could not finish.', 'I could not finish.'],
  [
    '## Summary\n\nHere is what I did:\n\n- a.ts\n- b.ts\n\n**I could not finish**: the tests need a database.',
    'I could not finish: the tests need a database.',
  ],
  [
    'I moved the parser into a file of its own, and renamed it. Two tests still fail.',
    'Two tests still fail.',
  ],
  ['I could not finish. The disk is full.', 'I could not finish. The disk is full.'],
  ['I fixed the cart.\n\nChanged:\n- `a.ts`\n- `b.ts`', 'I fixed the cart.'],
  ['Here is what I did:\n1. Added the route\n2. Could not run the tests', 'Could not run the tests'],
  ['It builds.\n\n```sh\nnpm test # ready?\n```', 'It builds.'],
  ['It builds.\n\n| File | Tested? |\n|---|---|\n| a | no |', 'It builds.'],
  ['The tests are\nstill red.', 'The tests are still red.'],
  ['The type is now `string?`', 'The type is now string?'],
  ['It uses `a ? B : c` now.', 'It uses a ? B : c now.'],
  ['See https://example.com/?q=1', 'See https://example.com/?q=1'],
  ['Why did it fail? The cache was stale.', 'Why did it fail? The cache was stale.'],
  ['## What changed?\n\n- The cart has a total', 'The cart has a total'],
  ['The cart works. Let me know if you need more!', 'The cart works.'],
  ['The cart works.\n\nIs there anything else I can help with?', 'The cart works.'],
  ['The cart works. Would you like me to also add tests?', 'The cart works.'],
  ['Anything else?', 'Anything else?'],
  ['Done.', 'Said: Done.'],
  ['{"total": 3}', '{"total": 3}'],
  ['', 'Ended without an answer'],
])('%j closes with a statement', (answer, activity) => {
  expect(lastWordsOf(answer)).toEqual({ activity, isQuestion: false });
});

test.each([
  ['I looked at both. Postgres or SQLite?', 'Postgres or SQLite?'],
  ['**Which database should I use?**', 'Which database should I use?'],
  ['_Shall I go on?_ 🙂', 'Shall I go on?'],
  ['Keep the old API?\n\n1. Yes, for a release\n2. No', 'Keep the old API?'],
  ['Which one?\n\n- A\n- B\n\nI recommend A. Let me know if that suits.', 'Which one?'],
  ['Which do you prefer:\na) tabs\nb) spaces', 'Which do you prefer:'],
  ['Should I drop the table? That cannot be undone.', 'Should I drop the table?'],
  ['Shall I run this?\n\n```sh\nmake clean\n```', 'Shall I run this?'],
  ['Two things are open:\n1. The name?\n2. Is `a?.b` meant?', 'Is a?.b meant?'],
  ['Should I use Redis, or something else?', 'Should I use Redis, or something else?'],
  ['調べました。どちらにしますか？', 'どちらにしますか？'],
])('%j closes with a question', (answer, question) => {
  expect(lastWordsOf(answer)).toEqual({ activity: `Asks: ${question}`, isQuestion: true });
});

const ENDED = { purpose: 'work', startedAt: 0, endedAt: 1, status: 'completed', readOnly: false } as const;

test('what a supervisor of the released version calls done is only what the agent said', () => {
  const read = (activity: string) => SessionRecord.parse(record('old', { activity })).session.activity;
  expect(['Done: I gave up.', 'Done'].map(read)).toEqual(['Said: I gave up.', 'Ended without an answer']);
});

test('a session that the released version stored gets its closing words', () => {
  const store = openStore(join(temporaryDirectory(), 'store.db'));
  const { session } = record('old', { activity: 'Done: Here is what I did:', lastTurn: ENDED });
  store.transaction('crash', () => {
    store.records.save(session, [], true);
    store.items.save('old', said('old', 1, 'Here is what I did:\n\n- a\n\nShall I go on?'), 0);
  });
  const stored = withLastWords(store.records.read('old'), store.items);
  store.close();
  expect([stored.session.activity, needOf(stored)]).toEqual(['Asks: Shall I go on?', 'question']);
});

const ASKED = { lastTurn: { ...ENDED, endsInQuestion: true } };
const CHANGED = {
  lastTurn: ENDED,
  worktree: { path: '/w', branch: 'b', source: '/s', target: 'main', setup: 'done' },
  work: { repository: '/s', root: '/w', startCommit: null, edited: [], files: ['a'], added: 1, removed: 0 },
} satisfies Partial<Session>;

test.each<[string, Partial<Session>, string | null]>([
  ['a question that has been read', ASKED, 'question'],
  ['a question that is being answered', { ...ASKED, ...WORKING }, null],
  ['an archived question', { ...ASKED, archived: true }, null],
  ['a blocked goal', { state: 'needs-you' }, 'question'],
  ['a failure', { state: 'failed' }, 'failure'],
  ['unread changes', { ...CHANGED, unread: true }, 'result'],
  ['changes that have been read', CHANGED, 'landing'],
  ['merged changes', { ...CHANGED, ...ASKED, activityCause: 'merge' }, null],
  ['interrupted changes', { ...CHANGED, lastTurn: { ...ENDED, status: 'interrupted' } }, null],
  ['changes with a pull request', { ...CHANGED, pullRequests: ['https://example.com/a/b/pull/1'] }, null],
])('the need of %s', (_, fields, need) => {
  expect(needOf(record('one', fields))).toBe(need);
});

test('a message that could not be delivered needs the person, also while the agent works', () => {
  expect(needOf(record('one', WORKING, [message('one', 'hi', { delivery: 'failed' })]))).toBe('failure');
});
