import { execFile } from 'node:child_process';
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';

const WAIT_MS = 5 * 60_000;

/** Another attempt would only wait as long again. */
export class Stalled extends Problem {
  constructor(message: string) {
    super('failed', message);
  }
}

export interface GitCall {
  cwd: string;
  env: Environment;
  input?: Buffer | string;
  /** The highest exit code that is an answer. */
  maxCode?: number;
  timeout?: number;
}

/** Bytes in and out, which `Checkout` does not offer. Throws a `Problem` with git's own words. */
export function runGit(args: string[], call: GitCall): Promise<{ output: Buffer; code: number }> {
  const { cwd, env, input, maxCode = 0, timeout = WAIT_MS } = call;
  const options = { cwd, env, encoding: 'buffer', maxBuffer: 2 ** 30, timeout } as const;
  return new Promise((resolve, reject) => {
    const child = execFile('git', args, options, (error, output, errors) => {
      const code = error ? error.code : 0;
      if (typeof code === 'number' && code <= maxCode) return resolve({ output, code });
      if (error?.killed && code === null)
        return reject(
          new Stalled(`git gave no answer in ${timeout / 1000} s. See whether \`git status\` does.`),
        );
      if (code === 'ENOENT') return reject(new Problem('failed', 'git is not on the PATH. Install it.'));
      const said = (errors.toString().trim() || error?.message || '').slice(-500).replace(/\.$/, '');
      reject(new Problem('failed', `git ${args.find((arg) => /^[a-z][a-z-]+$/.test(arg))} failed: ${said}.`));
    });
    // If git ends before it has read everything, its exit code tells.
    child.stdin?.on('error', () => {}).end(input);
  });
}
