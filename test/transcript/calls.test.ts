import { describe, expect, test } from 'vitest';
import { ToolCall } from '../../src/agents/acp/tool-call.ts';
import { translateToolRequest } from '../../src/agents/claude/formats/requests.ts';
import { startedItem } from '../../src/agents/claude/formats/tools.ts';
import { toGenericItem } from '../../src/agents/codex/items.ts';
import { shellRetrievals } from '../../src/agents/shell-retrievals.ts';
import { requestText } from '../../src/cli/core/request-text.ts';
import { itemLines } from '../../src/dashboard/transcript/item-lines.ts';
import { itemText } from '../../src/dashboard/transcript/item-text.ts';
import { toMarkdown } from '../../src/model/export.ts';
import { elide, type ItemContent } from '../../src/model/item.ts';
import { readableJson } from '../../src/model/readable-json.ts';
import { describeRetrievals } from '../../src/model/retrieval.ts';
import { record, request } from '../dashboard/rig/samples.ts';
import { make, rows } from './samples.ts';

function shown(content: ItemContent, unfolded = false): string[] {
  const item = { ...content, session: 'shop', seq: 1, at: 0 };
  return rows(itemLines(item, { width: 90, unfolded, cwd: '/shop' })).map((row) =>
    row.replace(/ +[▸▾]$/, ''),
  );
}

describe('a command line', () => {
  test.each([
    [`/bin/bash -lc "sed -n '1,200p' src/a.ts"`, 'Read src/a.ts'],
    ['nl -ba a.ts | sed -n 10,20p', 'Read a.ts'],
    ['head -20 a.ts /etc/hosts', 'Read a.ts, /etc/hosts'],
    [`rg -n -g '*.ts' -A3 "foo bar" packages/app/src | head -n 50`, 'Searched "foo bar" in packages/app/src'],
    ['cd src && grep -rn "a\\|b" . --include="*.ts" 2>/dev/null || true', 'Searched "a\\|b" in src'],
    [`find src -type f -name '*.ts' | sort`, 'Searched "*.ts" in src'],
    ['cat a | grep -r key', 'Read a, searched "key"'],
    ['pwd && ls -la; rg --files src | wc -l', 'Listed this folder, listed src'],
  ])('%s only reads', (command, words) => {
    expect(describeRetrievals(shellRetrievals(command, '/shop').retrievals ?? [], 'done', '/shop')).toBe(
      words,
    );
  });

  test.each([
    ...['cat a > b', 'cat a | tee b', 'cat a && touch b', 'cat a | sh', 'cat $(touch b)', 'cat "`touch b`"'],
    ...['find . -name a -delete', 'find . -exec touch b +', 'find . -fprint b', 'rg -l a | xargs touch'],
    ...['sed -i 1p a', `sed -n '1p;w b' a`, `sed -n 1p -e 'w b' a`, 'rg --pre ./x a', 'cat a | sort -o b'],
    ...['cat a | uniq - b', 'ls | uniq a b', './cat a', 'LD_PRELOAD=x cat a', 'cat a &', 'tail -f a', 'pwd'],
    ...[
      'PATH=. true; ls',
      `/bin/sh -c 'cat a' >b`,
      'ls; pwd >b',
      'sed -n 1p *',
      'ls | sort --o=b',
      'rg -z a',
    ],
    String.raw`grep "a\"" b; touch "c"`,
  ])('%s does more, and stays a command', (command) => {
    expect(shellRetrievals(command, '/shop')).toEqual({});
  });

  test('a search without a match has not failed, and a denied read is not told as done', () => {
    const search = { text: 'rg foo', ...shellRetrievals('rg foo', '/shop'), status: 'failed' } as const;
    expect(shown(make.command({ ...search, exitCode: 1 }))[0]).toMatch(/^✓ Searched "foo" +no match$/);
    expect(shown(make.command({ ...search, exitCode: 2 }))[0]).toMatch(/^✗ Search "foo" +failed$/);
    expect(shown(make.command({ ...search, status: 'denied' }), true)).toEqual([
      expect.stringMatching(/^⊘ Search "foo" +denied$/),
      '  $ rg foo',
    ]);
  });
});

describe('a tool', () => {
  const claude = (name: string, input: Record<string, unknown>) =>
    startedItem({ type: 'tool_use', id: 'a', name, input }, null, '/shop');
  const codex = (fields: { type: string }) =>
    toGenericItem({ id: 'a', ...fields }, { subagent: null, status: 'done' });
  function acp(kind, rawInput) {
    const call = new ToolCall('/shop', 0);
    call.update({ toolCallId: 'a', title: 'it', kind, rawInput });
    return call.toItem(null);
  }

  test.each([
    [claude('Glob', { pattern: '**/*.ts', path: '/shop/src' }), '● Searching "**/*.ts" in src'],
    [claude('WebSearch', { query: 'jwt skew' }), '● Searching the web for "jwt skew"'],
    [claude('Skill', { skill: 'pdf' }), '● Skill: pdf'],
    [claude('EnterPlanMode', {}), '● Enter plan mode'],
    [claude('AskUserQuestion', { questions: [{ question: 'Which?', options: [] }] }), '● Question: Which?'],
    [
      claude('mcp__ops__deploy', { to: 'prod', files: ['/shop/a', 'b'] }),
      '● ops.deploy to: prod, files: a, b',
    ],
    [codex({ type: 'webSearch', query: 'jwt', action: null }), '✓ Searched the web for "jwt"'],
    [codex({ type: 'webSearch', action: { url: 'https://example.com/x' } }), '✓ Fetched example.com/x'],
    [codex({ type: 'imageView', path: '/shop/a.png' }), '✓ Read a.png'],
    [codex({ type: 'hologram', size: { x: 1 }, hue: null }), '✓ hologram size: x: 1'],
    [acp('fetch', { query: 'jwt' }), '● Searching the web for "jwt"'],
    [acp('fetch', { url: 'a.example', method: 'POST' }), '● fetch it url: a.example, method: POST'],
    // As version 0.1.0 stored it.
    [make.tool({ text: 'Read', input: '{\n  "file_path": "/shop/a.ts"\n}' }), '✓ Read file_path: a.ts'],
  ])('is one plain line, and no JSON when unfolded or copied (%#)', (item, row) => {
    expect(shown(item)).toEqual([row]);
    expect([...shown(item, true), itemText(item)].join('\n')).not.toMatch(/[{}]|":/);
  });

  test('its result is readable too, but a file that holds JSON stays as it is', () => {
    const output = '{"ok":true}';
    expect(shown(make.tool({ text: 'ops.deploy', output }), true).at(-1)).toBe('  │ ok: true');
    expect(shown({ ...claude('Read', { file_path: 'a.json' }), output }, true).at(-1)).toBe(`  │ ${output}`);
  });

  test('an export has the same words', () => {
    const { session } = record('one', { cwd: '/shop' });
    const item = { ...make.tool({}), ...claude('Read', { file_path: '/shop/__init__.py' }), status: 'done' };
    expect(toMarkdown(session, [item])).toContain('`Read __init__.py`:');
  });
});

describe('arguments', () => {
  test('keep every name and value, and no text passes for another', () => {
    const input = {
      sql: 'a\nforce: no',
      force: 'true',
      n: 1,
      '': ' ',
      'a: b': null,
      to: [{ x: [], y: 2 }, 'k: v'],
    };
    expect(readableJson(JSON.stringify(input)).split('\n')).toEqual([
      ...['sql:', '  │ a', '  │ force: no', 'force: "true"', 'n: 1', '"": " "', '"a: b": null'],
      ...['to:', '  - x: []', '    y: 2', '  - "k: v"'],
    ]);
    expect(readableJson('{"id":12345678901234567891}')).toContain('12345678901234567891');
  });

  test('are readable when their middle was left out', () => {
    const input = elide(JSON.stringify({ to: 'prod', body: 'x'.repeat(500), dry: true }, null, 2), 100);
    expect(readableJson(input)).toMatch(/^to: prod\nbody: x+\n.*left out.*\nx+\ndry: true$/);
  });

  test("`reeve inbox` shows them, and an option's preview", () => {
    const text = (tool: string, input: Record<string, unknown>) =>
      requestText(request('r', translateToolRequest({ tool, input, cwd: '/', grounds: {} }).content), 'one');
    expect(text('mcp__ops__deploy', { to: 'prod' })).toContain('│ to: prod');
    const options = [{ label: 'Grid', description: '', preview: '[a] [b]\n[c]' }];
    expect(text('AskUserQuestion', { questions: [{ question: 'Which?', options }] })).toMatch(
      /1\. Grid\n.*│ \[a\] \[b\]\n.*│ \[c\]/,
    );
  });
});
