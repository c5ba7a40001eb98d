import { execa } from 'execa';
import type { Environment } from '../system/environment.ts';

const WAIT_MS = 20_000;

export type Git = ReturnType<typeof gitIn>;

/** Runs the real git in a directory. A failure is in the result, never thrown. */
export function gitIn(cwd: string, env: Environment) {
  // A repository's config could otherwise name a program for git to run.
  return (...args: string[]) =>
    execa('git', ['-c', 'core.fsmonitor=false', ...args], {
      cwd,
      env: { ...env, GIT_OPTIONAL_LOCKS: '0' },
      extendEnv: false,
      stdin: 'ignore',
      timeout: WAIT_MS,
      reject: false,
    });
}
