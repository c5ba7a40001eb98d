import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { onLanguageLoaded } from '../../src/dashboard/transcript/highlight.ts';
import { itemLines } from '../../src/dashboard/transcript/item-lines.ts';
import { layoutMarkdown, type MarkdownLayout } from '../../src/dashboard/transcript/markdown.ts';
import { theme } from '../../src/dashboard/widgets/theme.ts';
import { foreignText, make, rows } from './samples.ts';

const markdownLines = (text: string, width: number) =>
  layoutMarkdown(text, { width, streaming: false }).lines;
const show = (text: string, width = 40) => rows(markdownLines(text, width));
const streaming = (text: string) => rows(layoutMarkdown(text, { width: 80, streaming: true }).lines);
const TABLE = '| File | Change | Lines |\n|---|---|--:|\n| `a.ts` | Allows for clock skew | 4 |\n';

describe('finished text', () => {
  test('shows structure by layout, not by its markup', () => {
    const text =
      'Intro\n## Found\n1. One that wraps onto a second row\n   - nested\n2. Two\n- [x] done\n- [ ] open\n\n> quoted\n\n---';
    expect(show(text, 24)).toEqual([
      'Intro',
      '',
      'Found',
      '1. One that wraps onto a',
      '   second row',
      '   • nested',
      '2. Two',
      '✓ done',
      '○ open',
      '',
      '│ quoted',
      '',
      '─'.repeat(24),
    ]);
  });

  test('styles emphasis and code', () => {
    expect(markdownLines('**a** *b* `c`', 40)[0]?.filter(({ style }) => style)).toEqual([
      { text: 'a', style: theme.strong },
      { text: 'b', style: { italic: true } },
      { text: 'c', style: theme.code },
    ]);
  });

  test.each([
    ['[docs](https://a.example)', 'docs (https://a.example)'],
    ['<https://a.example>', 'https://a.example'],
    ['[1]: https://a.example', '[1]: https://a.example'],
    ['Promise<void> in ~/a~b', 'Promise<void> in ~/a~b'],
    ['&lt; &#38;lt; `&lt;` &nope;', '< &lt; &lt; &nope;'],
    ['a&#27;[2Jb&#x202e;c', 'abc'],
  ])('%s reads %s', (text, expected) => {
    expect(show(text)).toEqual([expected]);
  });

  test('code keeps its blank lines and markup, and marks a wrapped line', () => {
    expect(show('````\n# a\n\n```\n- 123456789\n````', 10)).toEqual([
      '  # a',
      '',
      '  ```',
      '  - 123456',
      '↳ 789',
    ]);
  });

  test('a table aligns, then wraps, then becomes a list as the width shrinks', () => {
    expect(show(TABLE)).toEqual([
      'File  Change                 Lines',
      '────  ─────────────────────  ─────',
      'a.ts  Allows for clock skew      4',
    ]);
    expect(show(TABLE, 26).slice(2)).toEqual(['a.ts  Allows for         4', '      clock skew']);
    expect(show(TABLE, 20)).toEqual(['• File: a.ts', '  Change: Allows for', '  clock skew', '  Lines: 4']);
  });

  test('a table row keeps cells that its header has no column for', () => {
    expect(show('| Run | For |\n|---|---|\n| `ls | wc` | a |\n| b | c | d |').slice(2)).toEqual([
      'ls | wc  a',
      'b        c | d',
    ]);
  });

  test.each(['A', '*a ', '[a](', '> ', '- ', '- a\n', '|a', '`a``', '<a ', 'a@'])(
    '64 KiB of %j loses no end',
    (unit) => {
      expect(show(`${unit.repeat(65_536 / unit.length)} END`, 80).at(-1)).toMatch(/END$/);
    },
  );
});

describe('streaming text', () => {
  test('only ever grows', () => {
    const text = [
      '## What I found\n\nIt is **very *badly* wrong** in `a*b`, _really_, and ~~not~~ 2*3 in snake_case.',
      'See [the docs](https://a.example/b).\n- one\n- **two**\n  1. nested\n- [x] done',
      '```text\nlet a = `*`;\n\nb\n```',
      '| Name | Value |\n|---|---|\n| a | 1 |\n| b | 2 |',
      '> quoted\n> more\n\n---\n\nDone.',
    ].join('\n\n');
    let before = '';
    for (let length = 0; length <= text.length; length += 1) {
      const now = streaming(text.slice(0, length)).join('\n').trimEnd();
      // The bracket that closes a link's target moves along with it.
      expect(now.slice(0, before.length), text.slice(0, length)).toBe(before);
      before = now.replace(/\)$/, '');
    }
    expect(before).toBe(show(text, 80).join('\n'));
  });

  test('is bold before the closing stars arrive', () => {
    const { lines } = layoutMarkdown('It is **ver', { width: 40, streaming: true });
    expect(lines[0]?.at(-1)).toEqual({ text: 'ver', style: theme.strong });
  });

  test('keeps the rows of its finished blocks', () => {
    const layOut = (text: string) =>
      itemLines(make.text({ text, status: 'running' }), { width: 40, unfolded: false, cwd: '/' });
    const before = layOut('First.\n\n- one\n- tw');
    const after = layOut('First.\n\n- one\n- two');
    expect(after[0]).toBe(before[0]);
    expect(after[2]).toBe(before[2]);
  });

  test('is laid out as it would be from scratch, however it is cut into deltas', () => {
    fc.assert(
      fc.property(foreignText, fc.integer({ min: 1, max: 9 }), fc.nat(50), (text, step, width) => {
        const options = { width, streaming: true };
        let layout: MarkdownLayout | undefined;
        for (let length = 0; length < text.length; length += step) {
          layout = layoutMarkdown(text.slice(0, length), options, layout);
          expect(layout.lines).toEqual(layoutMarkdown(text.slice(0, length), options).lines);
        }
        expect(layoutMarkdown(text, { width, streaming: false }, layout).lines).toEqual(
          markdownLines(text, width),
        );
      }),
    );
  });
});

describe('highlighting', () => {
  const loaded = () => new Promise<void>((resolve) => onLanguageLoaded(resolve));

  test('arrives after the first layout, and moves nothing', async () => {
    const item = make.text({ text: `\`\`\`py\nreturn '<a>' & "b"\n\`\`\`` });
    const layOut = () => itemLines(item, { width: 40, unfolded: false, cwd: '/' });
    const plain = layOut();
    expect(plain.flat().filter(({ style }) => style)).toEqual([]);
    while (
      layOut()
        .flat()
        .every(({ style }) => !style)
    )
      await loaded();
    expect(layOut()[0]).toContainEqual({ text: 'return', style: theme.code });
    expect(rows(layOut())).toEqual(rows(plain));
  });

  test('stops at a long token', async () => {
    const layOut = () => markdownLines(`\`\`\`sh\nif true\nif "${'QUJD'.repeat(1250)}"\n\`\`\``, 6000);
    while (
      layOut()
        .flat()
        .every(({ style }) => !style)
    )
      await loaded();
    expect(layOut().map((line) => line.some(({ style }) => style))).toEqual([true, false]);
  });
});
