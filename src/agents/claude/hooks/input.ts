/** What Claude Code gives a hook, and the file in which each running one says how it stands. */

import { join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../../system/environment.ts';
import { readJson } from '../../../system/files.ts';
import { configDirectory } from '../formats/home.ts';

export const HookInput = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  transcript_path: z.string(),
  cwd: z.string(),
  source: z.string().optional(),
  session_title: z.string().optional(),
  prompt: z.string().optional(),
  permission_mode: z.string().optional(),
  model: z.string().optional(),
  effort: z.object({ level: z.string() }).optional(),
  context_window: z.object({ context_window_size: z.number() }).optional(),
  agent_id: z.string().optional(),
  tool_name: z.string().optional(),
  tool_input: z.record(z.string(), z.unknown()).catch({}),
});
export type HookInput = z.infer<typeof HookInput>;

const ProcessRecord = z.object({
  sessionId: z.string(),
  startedAt: z.number(),
  /** `waiting` while a dialog is open. It is `idle` only once the sub-agents are done too. */
  status: z.string().default('idle'),
  statusUpdatedAt: z.number().default(0),
});
export type ProcessRecord = z.infer<typeof ProcessRecord>;

export function readProcessRecord(pid: number, environment: Environment): ProcessRecord | undefined {
  const file = join(configDirectory(environment), 'sessions', `${pid}.json`);
  return readJson(file, ProcessRecord);
}
