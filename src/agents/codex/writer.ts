/** Whichever process has a thread loaded holds a lock on a file that is named after it. */

import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { commandLineOf } from '../../system/process-table.ts';
import type { Stored } from '../history.ts';

export interface Writer {
  pid: number;
  commandLine: string;
}

export async function writerOf({ agentSessionId, environment }: Stored): Promise<Writer | null> {
  const home = environment.CODEX_HOME || join(environment.HOME ?? homedir(), '.codex');
  const lock = resolve(home, 'thread-writer-locks', `${agentSessionId}.lock`);
  if (!existsSync(lock)) return null;
  // A process that was killed leaves its file behind, so the file alone proves nothing.
  const pid = await (existsSync('/proc/locks') ? fromProc(lock) : fromLsof(lock));
  const commandLine = pid && commandLineOf(pid);
  return commandLine ? { pid, commandLine } : null;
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
  const { stdout = '' } = await execa('/usr/sbin/lsof', ['-t', '--', lock], { reject: false });
  const [pid] = stdout.split('\n');
  return pid ? Number(pid) : null;
}
