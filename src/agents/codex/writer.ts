/** Whichever process has a thread loaded holds a lock on a file that is named after it. */
import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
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
  return existsSync('/proc/locks') ? fromProc(lock).catch(unlessGone) : fromLsof(lock);
}

async function fromProc(lock: string): Promise<Writer | null> {
  const { dev, ino } = await stat(lock, { bigint: true });
  const table = await readFile('/proc/locks', 'utf8');
  // Some file systems have another device number there, so the open file itself is compared.
  for (const [, pid] of table.matchAll(new RegExp(`^\\d+: FLOCK .* (\\d+) \\w+:\\w+:${ino} `, 'gm'))) {
    for (const descriptor of await readdir(`/proc/${pid}/fd`).catch(() => [])) {
      const file = await stat(`/proc/${pid}/fd/${descriptor}`, { bigint: true }).catch(() => null);
      if (file?.dev !== dev || file.ino !== ino) continue;
      const commandLine = (await readFile(`/proc/${pid}/cmdline`, 'utf8')).replaceAll('\0', ' ');
      return { pid: Number(pid), commandLine };
    }
  }
  return null;
}

async function fromLsof(lock: string): Promise<Writer | null> {
  const { stdout = '' } = await execa('/usr/sbin/lsof', ['-t', '--', lock], { reject: false });
  const [pid] = stdout.split('\n');
  if (!pid) return null;
  const listed = await execa('/bin/ps', ['-ww', '-o', 'command=', '-p', pid], { reject: false });
  return listed.failed ? null : { pid: Number(pid), commandLine: listed.stdout };
}

/** The file or its holder went away while they were looked at. */
function unlessGone(error: unknown): null {
  if (error instanceof Error && 'code' in error && ['ENOENT', 'ESRCH'].includes(String(error.code)))
    return null;
  throw error;
}
