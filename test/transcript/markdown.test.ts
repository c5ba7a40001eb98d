import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { onLanguageLoaded } from '../../src/dashboard/transcript/highlight.ts';
import { itemLines } from '../../src/dashboard/transcript/item-lines.ts';
import { layoutMarkdown, type MarkdownLayout } from '../../src/dashboard/transcript/markdown.ts';
import { theme } from '../../src/dashboard/widgets/theme.ts';
import { lastWordsOf } from '../../src/model/last-words.ts';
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

  test.each(['A', '*a ', '[a](', '> ', '- ', '- a\n', '|a', '`a``', '<a ', 'a@', '::a-b{c="', '【', '\\'])(
    '64 KiB of %j loses no end',
    (unit) => {
      expect(show(`${unit.repeat(65_536 / unit.length)} END`, 80).at(-1)).toMatch(/END$/);
    },
  );
});

describe('what models write', () => {
  const bold = (text: string) =>
    markdownLines(text, 200).flatMap((line) =>
      line.filter(({ style }) => style?.bold).map(({ text }) => text),
    );
  const CODE = [
    'See pkg/__init__.py and __main__.py, or call __init__ and obj.__dict__ there',
    'Match **/*.ts and **/*.tsx but not src/**/a.js or lib/**/b.js here',
    'Ignore **/node_modules/** and dist/**, build/** too',
    'Both *.ts and *.js, test_* and *_test.go match',
    'So a*b*c is 2**3 + 4**5, and f(*args, **kwargs) or g(**kwargs) works',
    String.raw`Open C:\Users\_me\.config\*.json or \\server\share or .\_build or src\__init__.py now`,
    String.raw`The pattern ^\d+\.\d+\*$ and foo\.bar match`,
    'Take List<T> and <T> or Vec<std::string::String> here',
    'Copy ~/x to ~/y in ~5 s',
    'Call handlers[name](event) in app/[id]/page.tsx now',
    'Edit _private_.py and /_next_/ or _id and _rev now',
    'The rule a::before{content:"x"} and std::max{} and 【注意】 stay',
  ];

  test.each(CODE)('keeps every character of %s', (text) => {
    expect(show(text, 200)).toEqual([text]);
    expect(show(`| A |\n|---|\n| ${text} |`, 200).at(-1)).toBe(text);
    expect(streaming(`${text} and then some more words follow it`).join(' ')).toContain(text);
  });

  test.each([
    ['**注意：**请先备份。', ['注意：']],
    ['これは**「重要」**です', ['「重要」']],
    ['**결과(요약)**는', ['결과(요약)']],
    ['**Note:**it is **src/** and **a**/**b**', ['Note:', 'src/', 'a', 'b']],
    [
      '**pkg/__init__.py** or **src/**/*.ts** or **/etc/hosts**',
      ['pkg/__init__.py', 'src/**/*.ts', '/etc/hosts'],
    ],
    ['**`a`**, __two words__ and ***both*** (**.env**)', ['a', 'two words', 'both', '.env']],
  ])('%s is bold', (text, expected) => {
    expect(bold(text)).toEqual(expected);
  });

  test('an escape is still one', () => {
    expect(show(String.raw`snake\_case \*a\* 1\.`)).toEqual(['snake_case *a* 1.']);
  });

  const MARKED = [
    ['It is so. \ue200cite\ue202turn0search1\ue201 Yes.', 'It is so. Yes.'],
    ['In \ue200entity\ue202["city","Paris",0]\ue201 now.', 'In Paris now.'],
    ['Fixed.【F:src/a.ts†L1-L5】【4:0†source】', 'Fixed. (src/a.ts:1-5)'],
    ['Pushed.\n\n::git-push{cwd="/shop" branch="main"}', 'Pushed.'],
    [
      '::code-comment{title="Leak" body="Close \\"it}\\"." file="a.ts" start=3}',
      'Leak (a.ts:3): Close "it}".',
    ],
    ['See :codex-file-citation{path="a.pdf"}.', 'See a.pdf.'],
    ['Done.\n<oai-mem-citation>\n<rollout_ids>\n1\n</rollout_ids>\n</oai-mem-citation>', 'Done.'],
  ];

  test.each(MARKED)('a private mark is never shown, even in part (%#)', (text, expected) => {
    expect(show(text, 80)).toEqual([expected]);
    expect(lastWordsOf(text).activity).not.toMatch(/[†\ue200]|\{|<oai/);
    for (let length = 0; length <= text.length; length += 1) {
      const now = streaming(text.slice(0, length)).join('\n');
      expect(expected.slice(0, now.length)).toBe(now);
    }
  });

  test('a mark that is quoted as code stays', () => {
    expect(show('`::git-push{a="b"}`\n```\n【F:a†L1】\n```')).toEqual([
      '::git-push{a="b"}',
      '',
      '  【F:a†L1】',
    ]);
  });

  test("a thought's line and a session's row keep their globs", () => {
    const text = '**Checking** src/**/*.ts and __init__.py';
    const thought = itemLines(make.reasoning({ text }), { width: 60, unfolded: false, cwd: '/' });
    expect(rows(thought)[0]).toContain('∴ Checking src/**/*.ts and __init__.py');
    expect(lastWordsOf(text).activity).toBe('Checking src/**/*.ts and __init__.py');
  });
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
