/** A record of each session's placeholders, by which those that a crash leaves are told from the person's files. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { looksVacant } from '../git/placeholders.ts';
import { namesIn, readJson, readText, statsOf } from '../system/files.ts';
import { writeAtOnce } from './git-excludes.ts';
import { clearHiddenPlaceholders } from './hidden-placeholders.ts';
import { SYSTEM_PATH } from './scripts.ts';

const FOLDER = 'placeholders';
const RECORD = 'vacant.json';
/** A path that ends in a slash stands for a folder. */
const Entries = z.array(z.string());

export class PlaceholderRecord {
  /** It goes with the record, and so does all else that is put there. */
  readonly folder: string;

  /** `files` is the folder of the agents' files. */
  constructor(files: string, session: string) {
    this.folder = join(files, FOLDER, session);
  }

  /** For before they are made. An earlier entry goes once a real file has its name. */
  note(entries: string[]): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const earlier = this.entries().filter((entry) => !statsOf(resolve(entry)) || isLeft(entry));
    writeAtOnce(join(this.folder, RECORD), JSON.stringify([...new Set([...earlier, ...entries])]));
  }

  /** For when none of the session's commands runs. */
  sweep(): void {
    const left = this.entries().filter(isLeft);
    // To remove one that another session's command has mounted over would let that command write there.
    const mounts = left.length > 0 ? mountPoints() : new Set();
    const held = [...new Set(left.map(dirname))].filter(isLocked);
    const free = left.filter((path) => !mounts.has(resolve(path)) && !held.includes(dirname(path)));
    for (const path of free.sort().reverse()) {
      try {
        if (path.endsWith('/')) rmdirSync(path);
        else rmSync(path);
      } catch {
        // It has been filled or removed meanwhile.
      }
    }
    if (free.length === left.length) rmSync(this.folder, { recursive: true, force: true });
  }

  private entries(): string[] {
    return readJson(join(this.folder, RECORD), Entries) ?? [];
  }
}

/** For the sessions that a crash has ended, and that may never be opened again. */
export function sweepLeftPlaceholders(files: string, openSessions: string[] = []): void {
  for (const session of namesIn(join(files, FOLDER)))
    if (!openSessions.includes(session)) new PlaceholderRecord(files, session).sweep();
  clearHiddenPlaceholders(files, openSessions);
}

function isLeft(entry: string): boolean {
  const path = resolve(entry);
  return entry.endsWith('/') === statsOf(path)?.isDirectory() && looksVacant(path);
}

function isLocked(folder: string): boolean {
  const args = ['--exclusive', '--nonblock', `${folder}/.`, 'true'];
  return spawnSync('flock', args, { env: { PATH: `${SYSTEM_PATH}:${process.env.PATH}` } }).status === 1;
}

/** Those of every process that can be seen. */
function mountPoints(): Set<string> {
  const lines = namesIn('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => readText(`/proc/${pid}/mountinfo`)?.split('\n') ?? []);
  const unescaped = (path: string) =>
    path.replace(/\\([0-7]{3})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 8)));
  return new Set(lines.map((line) => unescaped(line.split(' ')[4] ?? '')));
}
