/** Claude Code's tool calls as items. */

import { z } from 'zod';
import { describeFiles } from '../../../model/file-change.ts';
import type { ItemContent, ItemStatus } from '../../../model/item.ts';
import { shellRetrievals } from '../../shell-retrievals.ts';
import { toJson } from '../../to-json.ts';
import { appliedChange, proposedChange } from './edits.ts';
import type { ToolResult, ToolUse } from './protocol.ts';
import { toolWords } from './tool-words.ts';

export interface Call {
  tool: string;
  input: Record<string, unknown>;
  /** Where the shell is now, which a `cd` may have changed. */
  cwd: string;
  /** Where a command would run, if Reeve has the session confined. */
  sandbox?: 'inside' | 'outside';
}

export const SHELL_TOOLS = new Set(['Bash', 'PowerShell', 'Monitor']);
export const EDITING_TOOLS = new Set(['Edit', 'Write', 'NotebookEdit']);
export const READING_TOOLS = new Set(['Read', 'Glob', 'Grep', 'LSP']);
/** They read no file and change nothing outside the conversation, or are requests already. */
export const HARMLESS_TOOLS = new Set([
  ...['ToolSearch', 'Skill', 'ListMcpResourcesTool', 'ReadMcpResourceTool'],
  ...['Agent', 'ListAgents', 'TaskOutput', 'TaskStop', 'ReportFindings', 'StructuredOutput'],
  ...['TodoWrite', 'TaskCreate', 'TaskUpdate', 'TaskGet', 'TaskList'],
  ...['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode'],
]);
/** Work in a worktree of its own would be in no diff, and a goal of its own could not be paused. */
export const WITHHELD_TOOLS = ['EnterWorktree', 'ExitWorktree', 'SetGoal', 'ProposeGoal'];

/** The shell line that a call runs. A monitor may watch a socket instead. */
export function commandOf({ tool, input }: Omit<Call, 'cwd'>): string | null {
  return SHELL_TOOLS.has(tool) && typeof input.command === 'string' ? input.command : null;
}

/** What the model is told, and so how a denial is known in a result. */
export const DENIED = 'The user denied this request.';
const REFUSED = /^Permission (to use .* has been|for this action (has been|was)) denied/s;
const INTERRUPTED = /^(The user doesn't want to|\[Request interrupted|\[Tool call interrupted)/;
const EXIT_CODE = /^Exit code (\d+)\n?/;
/** Claude Code saves what an MCP tool returns in binary, and names the file in a note. */
const SAVED_FILE = /(?:\[Image:? source: |\) saved to )(\/[^\n\],]+)/g;

const BashResult = z.object({
  stdout: z.string(),
  stderr: z.string(),
  interrupted: z.boolean(),
  backgroundTaskId: z.string().optional(),
  returnCodeInterpretation: z.string().optional(),
});

const MonitorResult = z.object({ taskId: z.string() });

/** `mcp__ops__deploy` is `ops.deploy`, as on other agents. */
export function toolTitle(name: string): string {
  return name.replace(/^mcp__(.+?)__/, '$1.');
}

export function startedItem({ id, name, input }: ToolUse, subagent: string | null, cwd: string): ItemContent {
  const common = { id, subagent, status: 'running' } as const;
  const command = commandOf({ tool: name, input });
  if (command !== null) {
    const words = name === 'Bash' ? shellRetrievals(command, cwd) : {};
    return {
      ...common,
      ...words,
      kind: 'command',
      text: command,
      output: '',
      exitCode: null,
      durationMs: null,
    };
  }
  if (name === 'StructuredOutput') return { ...common, kind: 'text', text: JSON.stringify(input) };
  if (name === 'ExitPlanMode') {
    return { ...common, kind: 'plan', text: typeof input.plan === 'string' ? input.plan : '', steps: [] };
  }
  const change = proposedChange(name, input, cwd);
  if (change) return { ...common, kind: 'edit', text: describeFiles([change]), files: [change] };
  const words = toolWords(name, input, cwd);
  return { ...common, ...words, kind: 'tool', text: toolTitle(name), input: toJson(input), output: '' };
}

/** `details` is the tool's own structured result. A command that went to the background stays running. */
export function finishedItem(item: ItemContent, result: ToolResult, details: unknown): ItemContent {
  const output = textOf(result);
  const status = statusOf(result, output);
  switch (item.kind) {
    case 'command':
      return { ...item, status, ...commandResult(status, output, details) };
    case 'edit': {
      const change = appliedChange(details);
      return { ...item, status, files: change ? [change] : item.files };
    }
    case 'tool': {
      const paths = [...output.matchAll(SAVED_FILE)].flatMap(([, path]) => path ?? []);
      return { ...item, status, output, paths: item.text === 'Read' ? [] : paths };
    }
    default:
      return { ...item, status };
  }
}

function commandResult(status: ItemStatus, text: string, details: unknown) {
  if (status === 'denied' || status === 'interrupted') return {};
  if (status === 'failed') {
    const code = EXIT_CODE.exec(text)?.[1];
    return { output: text.replace(EXIT_CODE, ''), exitCode: code ? Number(code) : null };
  }
  if (MonitorResult.safeParse(details).success) return { status: 'running' } as const;
  const bash = BashResult.safeParse(details).data;
  if (!bash) return { output: text };
  if (bash.backgroundTaskId) return { status: 'running' } as const;
  const output = [bash.stdout, bash.stderr].filter(Boolean).join('\n');
  if (bash.interrupted) return { output, status: 'interrupted' } as const;
  // Some other codes pass for success, as 1 does from grep, and Claude Code does not say which it was.
  return { output, exitCode: bash.returnCodeInterpretation ? null : 0 };
}

function statusOf({ is_error }: ToolResult, text: string): ItemStatus {
  if (!is_error) return 'done';
  if (EXIT_CODE.test(text)) return text.includes('[Request interrupted') ? 'interrupted' : 'failed';
  if (text.includes(DENIED) || REFUSED.test(text)) return 'denied';
  return INTERRUPTED.test(text) ? 'interrupted' : 'failed';
}

function textOf({ content }: ToolResult): string {
  const text =
    typeof content === 'string' ? content : content.map((part) => part.text ?? `[${part.type}]`).join('\n');
  return text.replace(/^<tool_use_error>(.*)<\/tool_use_error>$/s, '$1');
}
