import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { canUnfold, itemLines } from '../../src/dashboard/transcript/item-lines.ts';
import { itemText } from '../../src/dashboard/transcript/item-text.ts';
import { type Item, ItemStatus } from '../../src/model/item.ts';
import { plainText } from '../../src/terminal/styled.ts';
import { lineWidth } from '../../src/terminal/wrap.ts';
import { CONTROL, changedFile, ESCAPES, everyKind, foreignText, make, rows, WIDE } from './samples.ts';

const folded = (item: Item, width = 40) => rows(itemLines(item, { width, unfolded: false, cwd: '/shop' }));
const unfolded = (item: Item, width = 40) => rows(itemLines(item, { width, unfolded: true, cwd: '/shop' }));
const numbered = (count: number) =>
  Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('');
const FILE = changedFile('@@ -8,2 +8,3 @@\n keep\n-old\n+new\n+more\n');

function expectSafe(item: Item, width: number): void {
  const lines = [false, true].flatMap((unfolded) => itemLines(item, { width, unfolded, cwd: '/shop' }));
  expect(lines.filter((line) => lineWidth(line) > width).map(plainText)).toEqual([]);
  expect(lines.map(plainText).join('')).not.toMatch(CONTROL);
  expect(itemText(item).replace(/[\n\t]/g, '')).not.toMatch(CONTROL);
}

describe('messages', () => {
  test('a steer says that it was delivered, below its text if need be', () => {
    const steer = make.message({ text: 'Keep the **API**', mode: 'steer' });
    expect(folded(steer)).toEqual(['› Keep the **API**     steer · delivered']);
    expect(folded(steer, 20)).toEqual(['› Keep the **API**', '   steer · delivered']);
  });

  test('only a long one folds', () => {
    const long = make.message({ text: numbered(50) });
    expect([canUnfold(long), canUnfold(make.message({ text: 'Hello' }))]).toEqual([true, false]);
    expect(folded(long).slice(5)).toEqual(['  line 6', '  … 44 more lines ▸']);
    expect(unfolded(long)).toHaveLength(50);
  });
});

describe('commands', () => {
  test.each([
    [{ exitCode: 0, durationMs: 2130, output: numbered(14) }, '✓ $ npm test           2.1s · 14 lines ▸'],
    [{ status: 'failed', exitCode: 2, durationMs: 40 }, '✗ $ npm test                    exit 2 ▸'],
    [{ status: 'done', exitCode: 1 }, '✗ $ npm test                    exit 1 ▸'],
    [{ status: 'denied', exitCode: -1, durationMs: 0 }, '⊘ $ npm test                    denied ▸'],
    [{ status: 'interrupted', exitCode: 130 }, '■ $ npm test               interrupted ▸'],
  ] as const)('fold to one row that says how they ended (%#)', (part, row) => {
    expect(folded(make.command(part))).toEqual([row]);
  });

  test('a running one shows its newest output', () => {
    const [, ...output] = folded(make.command({ status: 'running', output: numbered(9) }));
    expect(output).toEqual(['  │ line 6', '  │ line 7', '  │ line 8', '  │ line 9']);
  });

  test('long output unfolds to its head and tail, and counts the rest', () => {
    const shown = unfolded(make.command({ output: numbered(100) }));
    expect([shown[1], shown[13], shown.at(-1)]).toEqual([
      '  │ line 1',
      '  │ … 68 lines left out',
      '  │ line 100',
    ]);
  });

  test('one of several lines is marked as cut, and unfolds whole', () => {
    const script = make.command({ text: `${numbered(59)}touch TAIL` });
    expect(folded(script)[0]).toContain('$ line 1 …');
    expect(unfolded(script).at(-1)).toBe('    touch TAIL');
  });

  test('a long token and a 5 MB line stay reachable', () => {
    const token = 'QUJD'.repeat(1250);
    const item = make.command({ text: `echo ${token}`, output: 'x'.repeat(5_000_000) });
    expect(unfolded(item).join('').replaceAll(' ', '')).toContain(token);
    expect(unfolded(item).length).toBeLessThan(200);
    expect(itemText(item)).toHaveLength('$ echo \n'.length + 5000 + 5_000_000);
  });
});

describe('edits', () => {
  test('fold to path and counts, and unfold to a numbered diff', () => {
    const edit = make.edit({ files: [FILE] });
    expect(folded(edit)).toEqual(['✎ src/token.ts                   +2 −1 ▸']);
    expect(unfolded(edit).slice(1)).toEqual(['    8   keep', '    9 − old', '    9 + new', '   10 + more']);
  });

  test.each([
    ['running', 'pending'],
    ['denied', 'denied'],
    ['failed', 'failed'],
    ['interrupted', 'interrupted'],
  ] as const)('a %s one reads as %s even in a narrow pane', (status, word) => {
    expect(folded(make.edit({ status, files: [FILE] }), 20)[0]).toContain(word);
  });

  test('a long path keeps the name of its file', () => {
    const edit = make.edit({ files: [changedFile('+a', '/shop/packages/server/src/auth/session/token.ts')] });
    expect(folded(edit)[0]).toMatch(/^✎ ….*session\/token\.ts +\+1 ▸$/);
  });

  test('many files fold to a few rows', () => {
    const shown = folded(make.edit({ files: Array(10).fill(FILE) }));
    expect(shown.slice(4)).toEqual(['✎ 6 more files                  +12 −6 ▸']);
  });
});

describe('other items', () => {
  test('reasoning folds to its first line', () => {
    const thought = make.reasoning({ text: '**Reading the test**\n\nIt expires.' });
    expect(folded(thought, 22)).toEqual(['∴ Reading the test   ▸']);
    expect(unfolded(thought)).toEqual(['∴ Reading the test', '', '  It expires.']);
  });

  test('reasoning with no text shows only while it runs', () => {
    expect(folded(make.reasoning({ status: 'running' }))).toEqual(['∴ Thinking']);
    expect(folded(make.reasoning({}))).toEqual([]);
  });

  test('a tool unfolds to its input and output', () => {
    const tool = make.tool({ text: 'search', input: '{"q":"jwt"}', output: 'None' });
    expect(folded(tool)).toEqual(['✓ search q: jwt                 1 line ▸']);
    expect(unfolded(tool).slice(1)).toEqual(['  q: jwt', '  │ None']);
  });

  test('a plan is a checklist', () => {
    const steps = (['done', 'running', 'pending'] as const).map((status) => ({ text: status, status }));
    expect(folded(make.plan({ steps }))).toEqual([
      '≡ Plan · 1 of 3 done',
      '  ✓ done',
      '  ● running',
      '  ○ pending',
    ]);
  });

  test('sub-agents and notices need no colour to be told apart', () => {
    const notices = (['info', 'warning', 'error'] as const).map((level) =>
      make.notice({ level, text: level }),
    );
    expect(notices.flatMap((notice) => folded(notice))).toEqual(['· info', '! warning', '✗ error']);
    expect(folded(make.subagent({ text: 'scout', status: 'running' }), 26)).toEqual([
      '● sub-agent scout  working',
    ]);
  });
});

describe('every kind of item', () => {
  test('is laid out once for a width', () => {
    const options = { width: 40, unfolded: false, cwd: '/shop' };
    for (const item of everyKind('Hello'))
      expect(itemLines(item, options)).toBe(itemLines(item, { ...options }));
  });

  test.each([40, 41])('keeps wide characters whole and inside %i columns', (width) => {
    for (const item of everyKind(WIDE.repeat(30))) {
      expectSafe(item, width);
      expect(
        unfolded(item, width)
          .join('\n')
          .replace(/👩‍💻|🇯🇵|e\u0301/gu, ''),
      ).not.toMatch(/👩|💻|🇯|🇵|\u0301/u);
    }
  });

  test.each(ESCAPES)('drops %j, also when only half of it has arrived', (sequence) => {
    for (let length = 1; length <= sequence.length; length += 1) {
      for (const item of everyKind(`before ${sequence.slice(0, length)}`, 'running')) expectSafe(item, 40);
    }
  });

  test('fits and is clean, whatever it holds', () => {
    fc.assert(
      fc.property(foreignText, fc.constantFrom(...ItemStatus.options), fc.nat(60), (text, status, width) => {
        for (const item of everyKind(text, status)) expectSafe(item, width);
      }),
    );
  });
});

test('text for the pager and the clipboard keeps its tabs', () => {
  expect(
    itemText({ kind: 'text', id: 'a', subagent: null, status: 'done', text: 'all:\n\tmake\x1b[2J' }),
  ).toBe('all:\n\tmake');
});
