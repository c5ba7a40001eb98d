import { expect, test } from 'vitest';
import type { Session } from '../../src/model/session.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { numbered, ran, record } from './rig/samples.ts';
import { changed, inWorktree, NOTES, serveWork, TOKEN } from './rig/work.ts';

async function openDiff(
  files = [TOKEN, NOTES],
  options: Parameters<typeof openDashboard>[1] = {},
  fields: Partial<Session> = {},
) {
  const dashboard = await openDashboard([record('one', { ...inWorktree('one'), ...fields })], {
    ...options,
    prepare(source) {
      serveWork(source, files);
      options.prepare?.(source);
    },
  });
  await dashboard.press('d');
  const cursor = () =>
    dashboard
      .screen()
      .split('\n')
      .find((line) => line.includes('▌'));
  async function comment(text: string) {
    await dashboard.press('c');
    await dashboard.type(text);
    await dashboard.press('enter');
  }
  return { ...dashboard, cursor, comment };
}

test('rows count lines, and the pane names the branch, who changed the same file, and the pull request', async () => {
  const link = 'https://example.invalid/shop/pull/7';
  const { screen, source, wait } = await openDashboard([
    record('one', { ...inWorktree('one'), pullRequests: [link], unread: true }),
    record('two', inWorktree('two')),
    record('three', inWorktree('three', ['README.md'])),
  ]);
  expect(screen().match(/⚠ \+3 −1 │/g)).toHaveLength(2);
  for (const text of ['branch reeve/one → main', 'two also changed src/token.ts', link])
    expect(screen()).toContain(text);
  source.change({ type: 'session-changed', session: 'two', fields: inWorktree('two', ['other.ts']) });
  await wait();
  expect(screen()).not.toContain('⚠');
});

test('the set-up command shows its progress while the session starts', async () => {
  const { worktree } = inWorktree('one');
  const starting = record('one', { state: 'starting', worktree: worktree && { ...worktree, setup: 'due' } });
  const { screen } = await openDashboard([starting], {
    items: [{ ...ran('one', 1, 'npm ci', 'added 12 packages'), status: 'running' }],
  });
  expect(screen()).toMatch(/npm ci.*added 12 packages.*Setting up its worktree/s);
});

test('the keys move by line, hunk and file, and through the list of files', async () => {
  const { press, cursor, screen } = await openDiff(undefined, { size: [60, 20] });
  await press('j', 'j', 'j');
  expect(cursor()).toMatch(/2 − +return now/);
  await press(']');
  expect(cursor()).toContain('function renew');
  await press('}');
  expect(cursor()).toContain('NOTES.md (new)');
  await press('tab', 'k');
  expect(screen()).toMatch(/▸ M src\/token.ts +\+2 −1\n +A NOTES.md/);
  await press('enter');
  expect(cursor()).toContain('src/token.ts');
});

test('changed words are underlined, which needs no colour', async () => {
  const { terminal } = await openDiff();
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the style is what is tested
  await expect.poll(() => /\x1b\[4m(?:\x1b\[\d+m)* \+ SKEW\x1b/.test(terminal.frame())).toBe(true);
});

test('comments are gathered, edited, removed, and sent as one message that quotes their lines', async () => {
  const { press, type, comment, source, screen } = await openDiff();
  await comment('Split this file');
  await press('j', 'j', 'j');
  await comment('Why was this wrong?');
  await press('j');
  await comment('Name the');
  await press('c');
  await type(' unit');
  await press('escape', 'm', 'D');
  expect(screen()).toContain('2 comments');
  await press('f');
  const text = [
    'Comments on your changes.',
    'src/token.ts, removed line 2:\n```diff\n-  return now < token.expiresAt;\n```\nWhy was this wrong?',
    'src/token.ts, line 2:\n```diff\n+  return now < token.expiresAt + SKEW;\n```\nName the unit',
  ].join('\n\n');
  expect(source.paramsOf('message/send')).toEqual([{ session: 'one', mode: 'follow-up', text }]);
  expect(source.drafts).toEqual({});
});

test('a comment outlasts a refusal, Esc, and the dashboard itself', async () => {
  const first = await openDiff();
  first.source.fail('message/send', 'The outbox is full.');
  await first.comment('Keep me');
  await first.press('s');
  expect(first.screen()).toContain('The outbox is full.');
  await first.press('M');
  expect(first.screen()).toContain('You have not sent 1 comment');
  await first.press('escape', 'escape');
  expect(first.screen()).toContain('draft +3 −1');
  await first.press('q');
  const second = await openDiff(undefined, {
    prepare: (source) => Object.assign(source.drafts, first.source.drafts),
  });
  expect(second.screen()).toContain('› Keep me');
});

test('after a refresh a comment follows its line, and one whose line is gone is still sent', async () => {
  const { press, comment, source, screen, cursor } = await openDiff();
  await press('G');
  await comment('Say more');
  await press('{', 'k');
  await comment('Seconds?');
  serveWork(source, [changed('src/token.ts', '@@ -40,0 +40,2 @@\n+// New\n+const SKEW = 30;\n')]);
  await press('r');
  expect(cursor()).toContain('41 + const SKEW');
  expect(screen()).toMatch(/const SKEW = 30;\n.*› Seconds\?/);
  await press('s');
  expect(source.paramsOf('message/send')).toMatchObject([
    { mode: 'steer', text: expect.stringMatching(/NOTES.md, line 1 \(changed since\).*token.ts, line 41:/s) },
  ]);
});

test('binary files, renames, odd names and hidden characters are shown for what they are', async () => {
  const { screen } = await openDiff([
    changed('logo.png', '', { note: 'binary, or very large' }),
    changed('old.ts', '', { movedTo: '-new name.ts' }),
    changed('a\nb\x1b[2J', '@@ -0,0 +1 @@\n+\tif (admin\u202e)\r\n'),
  ]);
  for (const text of [
    '(binary, or very large)',
    'old.ts → -new name.ts',
    'a\\nb\\x1b[2J',
    '→   if (admin\\u202e)\\r',
  ])
    expect(screen()).toContain(text);
});

test('a search finds its way into a very long line, and the arrows go along it', async () => {
  const long = `${'x'.repeat(500_000)}needle${'y'.repeat(700)}further${'z'.repeat(5000)}`;
  const { press, type, screen } = await openDiff([changed('min.js', `@@ -0,0 +1 @@\n+${long}\n`)], {
    size: [80, 24],
  });
  expect(screen()).toContain('505,713 characters');
  await type('/NEEDLE\n');
  expect(screen()).toMatch(/match 1 of 1.*xneedley/s);
  await press('right', 'right', 'right', 'right', 'right');
  expect(screen()).toContain('yfurtherz');
});

test('a key costs no more in 50,000 lines than in 500', async () => {
  async function cost(count: number) {
    const file = changed('big.ts', `@@ -0,0 +1,${count} @@\n${numbered(count, (line) => `+line ${line}`)}\n`);
    const { press, send, cursor } = await openDiff([file]);
    await press('G');
    const times = Array.from({ length: 60 }, () => {
      const start = performance.now();
      send('k');
      return performance.now() - start;
    });
    expect(cursor()).toContain(`line ${count - 60}`);
    return Math.min(...times);
  }
  expect(await cost(50_000)).toBeLessThan(3 * (await cost(500)) + 2);
});

test('a diff that fails says why, and an empty one says so', async () => {
  const { press, screen, source } = await openDiff([], {
    prepare: (source) => source.fail('work/diff', 'It is in no git repository.'),
  });
  expect(screen()).toMatch(/no git repository.*r tries again/s);
  serveWork(source, []);
  await press('r');
  expect(screen()).toContain('Nothing differs from main.');
});

test('a watching pane reads the diff, and cannot comment or merge', async () => {
  const { press, screen, source } = await openDiff(undefined, { purpose: { type: 'watch', session: 'one' } });
  await press('c', 'M', 'y');
  expect(screen()).toContain('const SKEW');
  expect(source.deeds()).toEqual([]);
});

test('a long path in wide characters keeps its end in the list of files', async () => {
  const { screen } = await openDiff([changed('文書/設計/認証の仕組み/説明.md', '@@ -1 +1 @@\n-a\n+b\n')]);
  expect(screen()).toMatch(/M ….*説明\.md +\+1 −1 │/);
});
