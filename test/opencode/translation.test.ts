import { expect, test } from 'vitest';
import type { ToolPart } from '../../src/agents/opencode/protocol.ts';
import { permissionContent } from '../../src/agents/opencode/requests.ts';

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
