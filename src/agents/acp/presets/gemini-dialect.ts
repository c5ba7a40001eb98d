/** Gemini CLI sends no input with a tool call. What Reeve needs of that is in the title and the first text. */
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { readText } from '../../../system/files.ts';
import { parseJson } from '../../../system/json.ts';
import { withoutJson } from '../../failure-words.ts';
import type { Preset } from './preset.ts';

const SHELL_DETAILS =
  /^\[(?:in (?<cwd>.*?)|current working directory .*?)\](?: \((?<description>.*)\))?(?: \[background\])?$/s;
const SEARCH = /^'(?<pattern>.*)'(?: in .*?)?(?: within (?<path>.*)| across .*)?$/s;
const WEB_SEARCH = /^Searching the web for: "(.*)"$/s;
const PLAN_APPROVAL = /^Requesting plan approval for: (.*\.md)$/;
const PLAN_FILE = /\/\.gemini\/tmp\/([\w-]+\/){1,2}plans\/[\w-]+\.md$/;

const Mcp = z.object({
  'gemini-cli': z.object({ mcp: z.object({ server_name: z.string(), tool_name: z.string() }) }),
});

export const GEMINI_DIALECT: Preset['dialect'] = {
  agentName: /^gemini-cli$/,
  askingMode: 'default',
  forgetsCancelledTurn: true,
  call,
  update,
};

function call({ kind, title, status, content, locations, _meta }: ToolCallUpdate): Partial<ToolCallUpdate> {
  const [text = ''] = (content ?? []).flatMap((entry) =>
    entry.type === 'content' && entry.content.type === 'text' ? entry.content.text : [],
  );
  if (!title) return {};
  if (kind === 'execute') return status === 'completed' ? {} : commandStart(title, text);
  if (kind === 'search') return search(title);
  if (kind === 'fetch') return fetch(title);
  // Plan mode writes these unasked, and they are no part of the work.
  if (kind === 'edit' && status !== 'pending' && locations?.some(({ path }) => PLAN_FILE.test(path)))
    return { kind: 'think', title: 'Write the plan', name: 'write the plan', content: [] };

  const mcp = Mcp.safeParse(_meta).data?.['gemini-cli'].mcp;
  if (mcp) return { name: `mcp__${mcp.server_name}__${mcp.tool_name}`, rawInput: parseJson(text) ?? title };
  const planFile = kind === 'other' && PLAN_APPROVAL.exec(title)?.[1];
  return planFile ? { kind: 'switch_mode', rawInput: { plan: readText(planFile) ?? title } } : {};
}

/** A command whose directory cannot be read is left unread as a whole. */
function commandStart(command: string, details: string): Partial<ToolCallUpdate> {
  const found = SHELL_DETAILS.exec(details)?.groups;
  return found ? { rawInput: { command, ...found }, content: [] } : {};
}

function search(title: string): Partial<ToolCallUpdate> {
  const query = WEB_SEARCH.exec(title)?.[1];
  if (query) return { kind: 'fetch', rawInput: { query } };
  return { rawInput: { ...(SEARCH.exec(title)?.groups ?? { path: title }) } };
}

/** The title has a prompt with any number of addresses, and cuts a long one short. */
function fetch(title: string): Partial<ToolCallUpdate> {
  const [url, ...others] = title.match(/https?:\/\/[^\s"]+/g) ?? [];
  return url && others.length === 0 && !title.endsWith('..."') ? { rawInput: { url } } : {};
}

/** It tells of a change of mode as speech, and of a retry as a thought. */
function update(sent: SessionUpdate): SessionUpdate {
  const isChunk =
    sent.sessionUpdate === 'agent_message_chunk' || sent.sessionUpdate === 'agent_thought_chunk';
  if (!isChunk || sent.content.type !== 'text') return sent;
  const { text } = sent.content;
  const currentModeId = /^\[MODE_UPDATE\] (\w+)$/.exec(text)?.[1];
  if (currentModeId) return { sessionUpdate: 'current_mode_update', currentModeId };
  if (sent.sessionUpdate === 'agent_message_chunk') return sent;
  if (/^\[Retry \d+\/\d+\] /.test(text))
    return { sessionUpdate: 'notice', severity: 'warning', title: withoutJson(text) };
  // A thought has its subject in bold, also if that is empty.
  return { ...sent, content: { type: 'text', text: text.replace(/^\*{4}\n/, '') } };
}
