/** Each running Claude Code keeps a file that names its conversation. One that was killed leaves it behind. */

import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { readJson } from '../../system/files.ts';
import { findProcess, hasVariable, isOffspring } from '../../system/process-table.ts';
import type { AgentHost } from '../contract.ts';
import type { Driver, Stored } from '../history.ts';
import { configDirectory } from './formats/home.ts';
import { STARTED_BY } from './process.ts';

const Live = z.object({ pid: z.number(), sessionId: z.string(), procStart: z.string().optional() });

export async function findDriver(stored: Stored, { files }: AgentHost): Promise<Driver | null> {
  const directory = join(configDirectory(stored.environment), 'sessions');
  for (const name of await readdir(directory).catch(() => [])) {
    const live = name.endsWith('.json') && readJson(join(directory, name), Live);
    if (!live || live.sessionId !== stored.agentSessionId || !stillRuns(live)) continue;
    const isOwn = isOffspring(live.pid) || hasVariable(live.pid, `${STARTED_BY}=${files}`);
    if (!isOwn) return { where: `claude, pid ${live.pid}`, isCertain: true };
  }
  return null;
}

/** Claude Code notes the start as /proc or `ps` gives it. */
function stillRuns({ pid, procStart }: z.infer<typeof Live>): boolean {
  const startTime = findProcess(pid)?.startTime;
  if (!startTime || !procStart) return Boolean(startTime);
  return startTime.endsWith(`:${procStart}`) || startTime === procStart.trim().replace(/\s+/g, ' ');
}
