/** A tool call as the request that it would be, had Codex asked. */
import { resolve } from 'node:path';
import { type FileChange, fileChange } from '../../model/file-change.ts';
import type { RequestContent } from '../../model/request.ts';
import { toJson } from '../to-json.ts';
import { commandOf, type GateCall } from './gate-calls.ts';

const PATCH_HEADER = /^\s*\*\*\* (Add|Update|Delete) File: (.+)(?:\n\s*\*\*\* Move to: (.+))?/gm;

/** `servers` are the names of the MCP servers, which a tool's name holds only with `_` for other characters. */
export function contentOf(call: GateCall, servers: string[]): RequestContent {
  const common = { reason: null, extras: [] };
  if (call.tool_name === 'Bash')
    return { ...common, kind: 'command', command: commandOf(call), cwd: call.cwd };
  if (call.tool_name === 'apply_patch') return { ...common, kind: 'edit', files: filesOf(call) };
  const prefixOf = (server: string) => `mcp__${server.replace(/\W/g, '_')}__`;
  const server = servers.find((name) => call.tool_name.startsWith(prefixOf(name)));
  const tool = server
    ? `${server}.${call.tool_name.slice(prefixOf(server).length)}`
    : call.tool_name.replace(/^mcp__(.+?)__/, '$1.');
  return { ...common, kind: 'tool', tool, input: toJson(call.tool_input) };
}

function filesOf(call: GateCall): FileChange[] {
  return [...commandOf(call).matchAll(PATCH_HEADER)].map(([, verb, path = '', movedTo]) =>
    fileChange({
      path: resolve(call.cwd, path.trim()),
      change: verb === 'Add' ? 'add' : verb === 'Delete' ? 'delete' : 'update',
      movedTo: movedTo ? resolve(call.cwd, movedTo.trim()) : null,
      diff: '',
    }),
  );
}
