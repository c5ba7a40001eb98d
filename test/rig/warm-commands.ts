/** Nearly all of a short command's work is its start, so the everyday ones run in a process that has run others. */
import { type ChildProcess, fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadHosts } from '../../src/config/hosts.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import { REEVE, ROOT } from './places.ts';

/** These only talk to a supervisor: they handle no signal, and hand their streams to no program. */
const EVERYDAY = new Set(
  `new send wait show ls inbox approve deny answer set stop resume interrupt rm
   compact review turns rewind usage ledger goal grant`.split(/\s+/),
);

/** About as long as a process takes, so that both kinds of command meet the same states, and a poll does not spin. */
const PAUSE_MS = { start: 130, end: 20 };

interface Command {
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

const idle: ChildProcess[] = [];

export function canRunWarm({ args, env, cwd }: Command): boolean {
  const needsOwnProcess =
    args.some((arg) => /^-$|^--host/.test(arg)) || 'NODE_OPTIONS' in env || !existsSync(cwd);
  return EVERYDAY.has(args[0]) && !needsOwnProcess && !hasHosts(env);
}

/** A process keeps the host that its command has chosen. */
function hasHosts(env: Command['env']): boolean {
  try {
    return loadHosts(resolvePaths(env)).length > 0;
  } catch {
    return true;
  }
}

export async function runWarm(command: Command) {
  await sleep(PAUSE_MS.start);
  const child = idle.pop() ?? startRunner();
  child.channel.ref();
  const result = await new Promise<{ stdout: string; stderr: string; exitCode: number }>(
    (resolve, reject) => {
      child.once('exit', (code, signal) =>
        reject(new Error(`reeve ${command.args.join(' ')} ended its process with ${signal ?? code}.`)),
      );
      child.once('message', resolve);
      child.send(command);
    },
  );
  child.removeAllListeners('exit');
  child.channel.unref();
  idle.push(child);
  await sleep(PAUSE_MS.end);
  return result;
}

function startRunner(): ChildProcess {
  const child = fork(
    join(ROOT, 'test', 'rig', 'command-runner.cjs'),
    [REEVE, join(ROOT, 'dist', 'main.cjs')],
    {
      cwd: '/',
      env: { LANG: 'C.UTF-8' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    },
  );
  child.unref();
  return child;
}
