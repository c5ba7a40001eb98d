/** Whichever process has a thread loaded holds a lock on a file that is named after it. */

import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { Problem } from '../../model/problem.ts';
import { sleep } from '../../system/clock.ts';
import { commandLineOf } from '../../system/process-table.ts';
import type { AgentHost } from '../contract.ts';
import type { Stored } from '../history.ts';
import { codexHome } from './config/home.ts';

const UNLOAD_WAIT_MS = 70_000;

export interface ThreadWriter {
  pid: number;
  commandLine: string;
}

export async function writerOf({ agentSessionId, environment }: Stored): Promise<ThreadWriter | null> {
  const lock = join(codexHome(environment), 'thread-writer-locks', `${agentSessionId}.lock`);
  if (!existsSync(lock)) return null;
  // A process that was killed leaves its file behind, so the file alone proves nothing.
  const pid = await (existsSync('/proc/locks') ? fromProc(lock) : fromLsof(lock));
  const commandLine = pid && commandLineOf(pid);
  return commandLine ? { pid, commandLine } : null;
}

/** The key of the server, if it is one of Reeve's. */
export function ownServerOf(writer: ThreadWriter | null, { sockets }: AgentHost): string | null {
  const [, socket = ''] = writer?.commandLine.split(`--listen unix://${sockets}/`) ?? [];
  return /^(codex-[\da-f]+)(_\w+)?\.sock/.exec(socket)?.[1] ?? null;
}

/** Waits until no server of Reeve's has the thread, other than the one `except`. */
export async function untilUnloaded(stored: Stored, host: AgentHost, except?: string): Promise<void> {
  const { clock } = host;
  const deadline = clock.now() + UNLOAD_WAIT_MS;
  while (![null, except].includes(ownServerOf(await writerOf(stored), host))) {
    if (clock.now() > deadline)
      throw new Problem('failed', 'Codex has not let go of the conversation. Try again in a minute.');
    await sleep(clock, 50);
  }
}

async function fromProc(lock: string): Promise<number | null> {
  const locked = await stat(lock, { bigint: true }).catch(() => null);
  if (!locked) return null;
  const { dev, ino } = locked;
  const table = await readFile('/proc/locks', 'utf8');
  // Some file systems have another device number there, so the open file itself is compared.
  for (const [, pid] of table.matchAll(new RegExp(`^\\d+: FLOCK .* (\\d+) \\w+:\\w+:${ino} `, 'gm'))) {
    for (const descriptor of await readdir(`/proc/${pid}/fd`).catch(() => [])) {
      const file = await stat(`/proc/${pid}/fd/${descriptor}`, { bigint: true }).catch(() => null);
      if (file?.dev === dev && file.ino === ino) return Number(pid);
    }
  }
  return null;
}

async function fromLsof(lock: string): Promise<number | null> {
  const { stdout = '' } = await execa('lsof', ['-t', '--', lock], {
    env: { PATH: '/usr/sbin:/usr/bin:/usr/local/sbin' },
    reject: false,
  });
  const [pid] = stdout.split('\n');
  return pid ? Number(pid) : null;
}
