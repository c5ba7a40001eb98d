import { AsyncLocalStorage } from 'node:async_hooks';
import fs from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';

const WRITING = [
  'chmod',
  'link',
  'mkdir',
  'open',
  'rename',
  'rm',
  'rmdir',
  'symlink',
  'unlink',
  'writeFile',
] as const;

/** Runs the work up to one of its writes, which never happens, as after a kill. Resolves with whether it got that far. */
export async function killAtWrite(moment: number, work: () => Promise<unknown>): Promise<boolean> {
  const isVictim = new AsyncLocalStorage<boolean>();
  const real = Object.fromEntries(WRITING.map((name) => [name, fs[name]]));
  let writes = 0;
  try {
    return await new Promise((resolve, reject) => {
      for (const name of WRITING) {
        const write: (...args: never[]) => unknown = fs[name];
        const writeUntilKilled = (...args: never[]) =>
          isVictim.getStore() && writes++ >= moment ? new Promise(() => resolve(true)) : write(...args);
        Object.assign(fs, { [name]: writeUntilKilled });
      }
      syncBuiltinESMExports();
      isVictim.run(true, work).then(() => resolve(false), reject);
    });
  } finally {
    isVictim.disable();
    Object.assign(fs, real);
    syncBuiltinESMExports();
  }
}
