/** Qwen keeps a conversation under its directory's name, and resumes it only where its records say that it began. */
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { expandHome } from '../../../system/environment.ts';
import { namesIn } from '../../../system/files.ts';
import { parseJson } from '../../../system/json.ts';
import type { OpenOptions } from '../../contract.ts';

const Entry = z.looseObject({ cwd: z.string() });

/** Moves the conversation of a session that has gone to another directory. */
export function bringConversation({ agentSessionId, cwd, environment }: OpenOptions): void {
  if (!agentSessionId || !/^[\w-]+$/.test(agentSessionId)) return;
  const home = environment.QWEN_RUNTIME_DIR || environment.QWEN_HOME || '~/.qwen';
  const projects = join(expandHome(home, environment), 'projects');
  const fileIn = (project: string) => join(projects, project, 'chats', `${agentSessionId}.jsonl`);
  const here = fileIn(cwd.replace(/[^a-zA-Z0-9]/g, '-'));
  const there = existsSync(here) ? undefined : namesIn(projects).map(fileIn).find(existsSync);
  if (!there) return;

  const lines = readFileSync(there, 'utf8')
    .split('\n')
    .map((line) => {
      const entry = Entry.safeParse(parseJson(line)).data;
      return entry ? JSON.stringify({ ...entry, cwd }) : line;
    });
  mkdirSync(dirname(here), { recursive: true, mode: 0o700 });
  writeFileSync(here, lines.join('\n'), { mode: 0o600 });
  rmSync(there);
}
