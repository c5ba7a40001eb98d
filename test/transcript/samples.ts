import fc from 'fast-check';
import { fileChange } from '../../src/model/file-change.ts';
import type { Item } from '../../src/model/item.ts';
import { type Line, plainText } from '../../src/terminal/styled.ts';

export const WIDE = '\u3164\u3164✅漢字👩‍💻🇯🇵e\u0301';
export const ESCAPES = ['\x1b[2J', '\x1b]0;x\x07', '\x1b]52;c;eA==\x07', '\x1b[8mhidden', 'a\rb', '\u202e'];
export const CONTROL = /[\p{Cc}\p{Bidi_Control}]/u;

const MARKUP = [
  ...['word', 'a', ' ', '  ', '\t', '\n', '\n', '\n\n', '**', '*', '_', '`', '~~', '\\', '<b>', '<br>'],
  ...['# ', '- ', '1. ', '- [x] ', '> ', '---', '```', '\n```ts\n', '[', '](', ')', 'https://a.example/b'],
  ...[
    '|',
    '\n| a | b |\n|---|--:|\n',
    '\n@@ -1 +1 @@\n',
    '\n+',
    '&#27;',
    '&#x202e;',
    '&#10;',
    '&#13;',
    '&amp;',
  ],
];

/** Markdown, diff syntax, wide characters and escape sequences, in any order. */
export const foreignText = fc.string({
  unit: fc.constantFrom(...MARKUP, WIDE, ...ESCAPES),
  maxLength: 50,
  size: 'max',
});

export const rows = (lines: readonly Line[]) => lines.map((line) => plainText(line).trimEnd());

export const changedFile = (diff: string, path = '/shop/src/token.ts') =>
  fileChange({ path, change: 'update', movedTo: null, diff });

const COMMON = {
  id: 'item',
  session: 'shop',
  subagent: null,
  status: 'done',
  seq: 1,
  at: 0,
  text: '',
} as const;

type Of<Kind> = Extract<Item, { kind: Kind }>;

export const make = {
  message: (part: Partial<Of<'message'>>): Item => ({
    ...COMMON,
    kind: 'message',
    mode: 'follow-up',
    ...part,
  }),
  text: (part: Partial<Of<'text'>>): Item => ({ ...COMMON, kind: 'text', ...part }),
  reasoning: (part: Partial<Of<'reasoning'>>): Item => ({ ...COMMON, kind: 'reasoning', ...part }),
  command: (part: Partial<Of<'command'>>): Item => ({
    ...COMMON,
    kind: 'command',
    text: 'npm test',
    output: '',
    exitCode: null,
    durationMs: null,
    ...part,
  }),
  edit: (part: Partial<Of<'edit'>>): Item => ({ ...COMMON, kind: 'edit', files: [], ...part }),
  tool: (part: Partial<Of<'tool'>>): Item => ({ ...COMMON, kind: 'tool', input: '', output: '', ...part }),
  plan: (part: Partial<Of<'plan'>>): Item => ({ ...COMMON, kind: 'plan', steps: [], ...part }),
  subagent: (part: Partial<Of<'subagent'>>): Item => ({ ...COMMON, kind: 'subagent', ...part }),
  notice: (part: Partial<Of<'notice'>>): Item => ({ ...COMMON, kind: 'notice', level: 'info', ...part }),
};

/** One item of each kind, with `text` in every place that an agent can write to. */
export function everyKind(text: string, status: Item['status'] = 'done'): Item[] {
  return [
    make.message({ text, status, mode: 'steer' }),
    make.text({ text, status }),
    make.reasoning({ text, status }),
    make.command({ text, status, output: text, durationMs: 2100 }),
    make.edit({ text, status, files: [{ ...changedFile(`@@ -1 +1 @@\n+${text}`, text), movedTo: text }] }),
    make.tool({ text, status, input: text, output: text }),
    make.tool({ text, status, title: text, input: JSON.stringify({ [text]: [text] }) }),
    make.command({ text, status, retrievals: [{ type: 'search', targets: [text], query: text }] }),
    make.plan({ text, status, steps: [{ text, status: 'running' }] }),
    make.subagent({ text, status }),
    make.notice({ text, status }),
  ];
}
