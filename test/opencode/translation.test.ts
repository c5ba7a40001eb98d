import { expect, test } from 'vitest';
import { configContent } from '../../src/agents/opencode/config.ts';
import type { Persona, Rule, ToolPart } from '../../src/agents/opencode/protocol.ts';
import { permissionContent } from '../../src/agents/opencode/requests.ts';
import { allowsUnasked, neededRules } from '../../src/agents/opencode/rules.ts';
import { GUARD_COMMAND } from '../../src/agents/opencode/shell-guard.ts';

const config = { mcp: {}, agent: {} };

function persona(name: string, ...rules: [string, string, Rule['action']][]): Persona {
  const permission = rules.map(([permission, pattern, action]) => ({ permission, pattern, action }));
  return { name, mode: 'all', permission };
}

test('an exception to a denial becomes a question, and keeps its place', () => {
  const own = persona(
    'a',
    ['*', '*', 'allow'],
    ['bash', '*', 'deny'],
    ['bash', 'git *', 'allow'],
    ['bash', 'git push *', 'deny'],
  );
  expect(Object.entries(neededRules([own], config, {}).a['bash *'])).toEqual([
    ['*', 'deny'],
    ['git *', 'ask'],
    ['git push *', 'deny'],
    [GUARD_COMMAND, 'ask'],
  ]);
});

test("a rule that is merged in after Reeve's, and allows something, is noticed", () => {
  const asking = (permission: string) => persona('a', [permission, '*', 'allow'], ['bash *', '*', 'ask']);
  expect(allowsUnasked(asking('bash'), config)).toBe(false);
  expect(allowsUnasked(persona('a', ['bash *', '*', 'ask'], ['bash', 'ls', 'allow']), config)).toBe(true);
});

test('rules for a persona that the person has removed are dropped', () => {
  const leftOver = { mcp: {}, agent: { gone: { options: {}, permission: { 'bash *': { '*': 'ask' } } } } };
  expect(neededRules([persona('gone', ['*', '*', 'allow'])], leftOver, {})).toEqual({});
});

test("the person's inline config is kept, and an unreadable one is not dropped in silence", () => {
  const own =
    '{ "instructions": ["https://a//b,]"], /* mine */ "agent": { "a": { "permission": "deny" } }, }';
  const merged = configContent(
    own,
    { a: { 'bash *': { '*': 'deny' } } },
    { instructions: 'x' },
    '/ours.md',
    'guard',
  );
  expect(JSON.parse(merged)).toMatchObject({
    instructions: ['https://a//b,]', '/ours.md'],
    agent: { a: { permission: { '*': 'deny', 'bash *': { '*': 'deny' } } } },
  });
  expect(() => configContent('{', {}, {}, '', 'guard')).toThrow(
    'OPENCODE_CONFIG_CONTENT is not a JSON object',
  );
});

const asked = {
  id: 'p',
  sessionID: 's',
  permission: 'bash',
  patterns: ['ls'],
  tool: { messageID: 'm', callID: 'c' },
};
const state = { status: 'running' as const, input: { workdir: 'sub' }, metadata: {}, attachments: [] };
const call: ToolPart = { ...asked.tool, id: 'part', sessionID: 's', type: 'tool', tool: 'bash', state };

test('a command is shown with the directory that it runs in, and with fields that Reeve does not know', () => {
  expect(
    permissionContent({ ...asked, metadata: { command: 'ls', asRoot: true }, scope: 'all' }, call, '/p'),
  ).toEqual({
    kind: 'command',
    command: 'ls',
    cwd: '/p/sub',
    reason: null,
    extras: ['scope: "all"', 'asRoot: true'],
  });
});

test('a request that cannot be shown in full can only be denied', () => {
  expect(permissionContent({ ...asked, metadata: { command: 'ls' } }, undefined, '/p').kind).toBe('unknown');
  expect(permissionContent({ ...asked, permission: 'edit', metadata: {} }, call, '/p').kind).toBe('unknown');
});

test('a patch is shown file by file, with where each is moved', () => {
  const files = [
    { filePath: '/p/a', movePath: '/q/b', type: 'move', patch: '--- a\n+++ a\n@@ -1 +1 @@\n-x\n+y\n' },
  ];
  const metadata = { filepath: 'a', diff: '', files };
  expect(permissionContent({ ...asked, permission: 'edit', metadata }, call, '/p')).toMatchObject({
    files: [{ path: '/p/a', movedTo: '/q/b', change: 'update', added: 1, removed: 1 }],
  });
});
