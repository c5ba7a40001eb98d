import childProcess from 'node:child_process';
import { readdirSync } from 'node:fs';
import files from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { PassThrough } from 'node:stream';

/**
 * Takes away what would finish at a time that no seed decides: git fails at once, as it does
 * outside a repository, and a directory is listed at once. Returns the way back.
 */
export function seal(): () => void {
  const [{ spawn }, { readdir }] = [childProcess, files];
  childProcess.spawn = failAtOnce;
  files.readdir = async (path, options) => readdirSync(path, options);
  syncBuiltinESMExports();
  return () => {
    childProcess.spawn = spawn;
    files.readdir = readdir;
    syncBuiltinESMExports();
  };
}

function failAtOnce(): childProcess.ChildProcess {
  const stdio = [new PassThrough().resume(), new PassThrough().end(), new PassThrough().end()];
  const [stdin, stdout, stderr] = stdio;
  const child = Object.assign(new childProcess.ChildProcess(), { stdio, stdin, stdout, stderr });
  process.nextTick(() => {
    child.emit('spawn');
    child.emit('exit', 128, null);
  });
  return child;
}
