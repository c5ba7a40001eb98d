import childProcess from 'node:child_process';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import files from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { PassThrough } from 'node:stream';
import { Checkout } from '../../src/git/git.ts';

/**
 * Takes away what would finish at a time that no seed decides: git fails at once, as it does
 * outside a repository, and files and directories are read at once. Returns the way back.
 */
export function seal(): () => void {
  const [{ spawn }, { readdir, lstat, readFile }] = [childProcess, files];
  const { run } = Checkout.prototype;
  Checkout.prototype.run = async () => ({ failed: true, exitCode: 128, stdout: '', stderr: '' });
  childProcess.spawn = failAtOnce;
  files.readdir = async (path, options) => readdirSync(path, options);
  files.lstat = async (path, options) => lstatSync(path, options);
  files.readFile = async (path, options) => readFileSync(path, options);
  syncBuiltinESMExports();
  return () => {
    Checkout.prototype.run = run;
    childProcess.spawn = spawn;
    Object.assign(files, { readdir, lstat, readFile });
    syncBuiltinESMExports();
  };
}

function failAtOnce(): childProcess.ChildProcess {
  const stdio = [new PassThrough().resume(), new PassThrough().end(), new PassThrough().end()];
  const [stdin, stdout, stderr] = stdio;
  // With no process behind it, Node's own `kill` could signal the whole group.
  const child = Object.assign(new childProcess.ChildProcess(), {
    stdio,
    stdin,
    stdout,
    stderr,
    kill: () => false,
  });
  process.nextTick(() => {
    child.emit('spawn');
    stdin?.end();
    child.emit('exit', 128, null);
  });
  return child;
}
