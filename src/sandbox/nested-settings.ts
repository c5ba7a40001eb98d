/** Finds agents' settings and git's hooks and config in subfolders, where no mount can guard those yet to be made. */
import { lstat } from 'node:fs/promises';
import { execa } from 'execa';
import { isPlaceholderFile } from '../git/placeholders.ts';
import { SANDBOX_GUARDED, SANDBOX_WATCHED } from '../model/settings-names.ts';
import { SYSTEM_PATH } from './scripts.ts';

const SEARCH_MS = 60_000;
const MOST_BYTES = 4 * 1024 * 1024;

export interface NestedSettings {
  /** Files and links, each with the time of its last change, which no command can set back. */
  changedAt: Map<string, number>;
  /** False if the tree was too large to get through. */
  isComplete: boolean;
}

/** In a process of its own, whatever git ignores. Only `node_modules` is left out, where no one starts an agent. */
export async function findNestedSettings(root: string): Promise<NestedSettings> {
  const anyOf = (test: string, values: string[]) => [
    '(',
    ...values.flatMap((value, index) => [...(index > 0 ? ['-o'] : []), test, value]),
    ')',
  ];
  const inGit = ['config', 'config.worktree', 'commondir', 'hooks', 'hooks/*'];
  const wanted = [
    ...SANDBOX_GUARDED.flatMap((name) => [`./*/${name}`, `./*/${name}/*`]),
    ...SANDBOX_WATCHED.flatMap((name) => [`*/${name}`, `*/${name}/*`]),
    './*/.git',
    ...inGit.map((name) => `./*/.git/${name}`),
  ];
  const skipped = [
    ...['.git', ...SANDBOX_GUARDED].map((name) => `./${name}`),
    '*/node_modules',
    '*/.git/objects',
  ];
  const withoutDot = [...SANDBOX_GUARDED, ...SANDBOX_WATCHED].filter((name) => name[0] !== '.');
  const args = [
    ...['.', ...anyOf('-path', skipped), '-prune', '-o', '!', '-type', 'd'],
    // Rules out most files at a fraction of the cost.
    ...anyOf('-path', ['*/.*', ...withoutDot.map((name) => `*/${name}*`)]),
    ...[...anyOf('-path', wanted), '!', '-path', '*/.git/hooks/*.sample', '-print0'],
  ];
  const { stdout, timedOut, isMaxBuffer } = await execa('find', args, {
    cwd: root,
    env: { PATH: `${SYSTEM_PATH}:${process.env.PATH}`, LC_ALL: 'C' },
    extendEnv: false,
    stdin: 'ignore',
    stderr: 'ignore',
    timeout: SEARCH_MS,
    maxBuffer: MOST_BYTES,
    reject: false,
  });
  const changedAt = new Map<string, number>();
  for (const name of (stdout ?? '').split('\0').filter(Boolean)) {
    const path = root + name.slice(1);
    const stats = await lstat(path).catch(() => null);
    if (stats && stats.size > 0 && !isPlaceholderFile(path)) changedAt.set(path, stats.ctimeMs);
  }
  return { changedAt, isComplete: !timedOut && !isMaxBuffer };
}

/** The first search may come after the first command, and a file in a folder that was moved keeps its time. */
export function appearedSince(time: number, before: NestedSettings, after: NestedSettings): string[] {
  return [...after.changedAt]
    .filter(([path, changedAt]) => changedAt >= time || (before.isComplete && !before.changedAt.has(path)))
    .map(([path]) => path)
    .sort();
}
