/** Reads a conversation with `opencode export`. A server would first run the plugins of its directory. */

import { randomUUID } from 'node:crypto';
import { open, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { LIMITS } from '../../model/limits.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { lastLine } from '../../system/lines.ts';
import { asStdio } from '../../system/stdio.ts';
import type { Stored } from '../history.ts';
import { locate } from './installation.ts';
import { Message } from './protocol.ts';

const WAIT_MS = 120_000;

/** What the person has undone stays stored until the next prompt. */
export const Undone = z.object({ revert: z.object({ messageID: z.string() }).optional() });
const Export = z.object({ info: Undone, messages: z.array(Message) });

export async function exportMessages(stored: Stored, neutralDirectory: string): Promise<Message[]> {
  const executable = locate(stored);
  // OpenCode may exit before a pipe has taken all of a long output.
  const path = join(neutralDirectory, `opencode-export-${randomUUID()}.json`);
  const file = await open(path, 'wx', 0o600);
  try {
    const { failed, stderr } = await execa(executable, ['export', stored.agentSessionId], {
      cwd: neutralDirectory,
      env: { ...stored.environment, PWD: neutralDirectory, OPENCODE_PURE: '1', REEVE_AGENT: '1' },
      extendEnv: false,
      reject: false,
      timeout: WAIT_MS,
      stdin: 'ignore',
      stdout: asStdio(file.fd),
    });
    if (failed) throw new Error(lastLine(stderr));
    if ((await file.stat()).size > LIMITS.agentRecordBytes) throw new Error('it is too large');
    const { info, messages } = Export.parse(JSON.parse(await readFile(path, 'utf8')));
    const end = messages.findIndex((message) => message.info.id === info.revert?.messageID);
    return end < 0 ? messages : messages.slice(0, end);
  } catch (error) {
    throw new Problem(
      'failed',
      `OpenCode's conversation cannot be read (${describeError(error).slice(0, 300)}). Try \`opencode export ${stored.agentSessionId}\`.`,
    );
  } finally {
    await file.close();
    await rm(path, { force: true });
  }
}
